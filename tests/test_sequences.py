"""Random sequences of all kinds of edit, on a study with two questions."""

import pickle
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.datasets import SURVEY
from tests.chat.stand_ins import as_reply, parts_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.textclustering.DataNotice")

ANSWERS = pd.read_csv(SURVEY, keep_default_na=False)[["answer", "suggestion"]][:90]
WORDS = ["pool", "staff", "park", "price", "class", "shower", "gym", "locker", "weekend"]
ROWS = range(ANSWERS.size)


class User:
    """Edits at random, and remembers what they have said of each document."""

    def __init__(self, seed, overlap):
        self.draw = random.Random(seed)
        self.result = cluster_documents(ANSWERS, 5, overlap=overlap).with_tones(meaning=False)
        self.keys = self.result.placement.keys
        #: By a document's key and a cluster's id: whether it belongs, and its tone.
        self.said = {}
        self.tones = {}

    @property
    def model(self):
        return self.result.placement.model

    def any_cluster(self):
        return self.draw.choice(self.model.clusters).id

    def new_name(self):
        return f"Name {self.draw.getrandbits(30)}"

    def say(self, row, id_, belongs):
        """What is said of a cluster overrules what was said of those above and below it."""
        key = self.keys[row]
        for other in self.model.clusters:
            if id_ in self.branch(other.id) or other.id in self.branch(id_):
                self.said.pop((key, other.id), None)
        self.said[key, id_] = belongs

    def branch(self, id_):
        return [each.id for each in self.model.branch(id_)]

    def forget_parents(self):
        """Call this before an edit that changes what some parents hold."""
        for facts in (self.said, self.tones):
            for key, id_ in list(facts):
                if self.model.children(id_):
                    del facts[key, id_]

    def ask(self, prompt):
        items = [
            {
                "name": self.new_name(),
                "summary": "People talk of it.",
                "keywords": self.draw.sample(WORDS, 2),
                "themes": self.draw.sample([1, 2], self.draw.randrange(3)),
            }
            for _ in range(3 if "codebook for" in prompt else len(parts_of(prompt)[1]))
        ]
        return as_reply(prompt, items)

    def answer(self, rows, measure):
        answers = {row: self.draw.sample(self.result.ids, self.draw.randrange(2)) for row in rows}
        self.result = self.result.check(answers, measure)
        for row, own in answers.items():
            for id_ in self.result.ids:
                self.say(row, id_, id_ in own)

    def do_check(self):
        self.answer(self.draw.sample(ROWS, 4), False)

    def do_measure(self):
        self.answer(self.result.to_measure(25), True)

    def do_add_or_remove(self):
        row, id_, belongs = self.draw.choice(ROWS), self.any_cluster(), self.draw.random() < 0.5
        self.result = (self.result.add if belongs else self.result.remove)([row], id_)
        self.say(row, id_, belongs)

    def do_tone(self):
        id_, tone = self.any_cluster(), self.draw.choice([-1, 0, 1])
        rows = np.flatnonzero(self.result.members(id_))
        if len(rows) and ": " not in self.model[id_].name:
            row = self.draw.choice(rows)
            self.result = self.result.correct_tone([row], id_, tone)
            self.tones = {at: own for at, own in self.tones.items() if at[0] != self.keys[row]}
            self.tones[self.keys[row], id_] = tone
            self.said = {at: own for at, own in self.said.items() if at[0] != self.keys[row]}

    def do_merge(self):
        if len(self.result.ids) > 2:
            first, second = self.draw.sample(self.result.ids, 2)
            self.result = self.result.merge([first, second])
            said = {at: own for at, own in self.said.items() if at[1] not in (first, second)}
            for (key, id_), belongs in self.said.items():
                if belongs and id_ in (first, second):
                    said[key, first] = True
            self.said = said
            self.tones = {at: own for at, own in self.tones.items() if at[1] != first}

    def do_split(self):
        self.result = self.result.split(self.any_cluster(), 2)

    def do_split_by_tone(self):
        self.result = self.result.split_by_tone(self.any_cluster())

    def do_group(self):
        self.result = self.result.group(self.draw.sample(self.result.ids, len(self.result.ids))[:2])

    def do_ungroup(self):
        id_ = self.any_cluster()
        for (key, own), tone in list(self.tones.items()):
            if own == id_:
                self.tones |= {(key, child.id): tone for child in self.model.children(id_)}
        self.result = self.result.ungroup(id_)

    def do_rule(self):
        self.result = self.result.with_rule(self.any_cluster(), self.draw.choice(WORDS))

    def do_define(self):
        self.result = self.result.define(self.any_cluster(), keywords=self.draw.sample(WORDS, 2))

    def do_strictness(self):
        self.result = self.result.with_strictness(self.any_cluster(), self.draw.uniform(-1, 1))

    def do_add_known(self):
        self.result = self.result.add_known({self.new_name(): self.draw.sample(WORDS, 1)})

    def do_lock(self):
        self.result = self.result.locked(not self.model.is_locked)

    def do_learn_from_sample(self):
        self.result = self.result.learn_from_sample()

    def do_codebook(self):
        table = self.result.codebook()
        assert np.array_equal(self.result.with_codebook(table).memberships, self.result.memberships)
        table.loc[self.draw.randrange(len(table)), "Name"] = self.new_name()
        table.loc[len(table) - 1, "Parent"] = self.new_name()
        self.forget_parents()
        self.result = self.result.with_codebook(table)

    def do_draft(self):
        self.result = self.result.drafted_by(self.ask)
        kept = {each.id for each in self.model.clusters}
        assert {id_ for (_, id_), belongs in self.said.items() if belongs} <= kept

    def do_model_checks(self):
        self.result = self.result.checked_by(self.ask, 20)

    def do_without_model_checks(self):
        self.result = self.result.without_model_checks()

    def do_model_names(self):
        named = self.result.named_by(self.ask)
        assert np.array_equal(named.memberships, self.result.memberships)
        self.result = named

    def edit(self):
        name = self.draw.choice([name for name in vars(User) if name.startswith("do_")])
        print(name)
        with suppress(InputError):
            getattr(self, name)()
        kept = {each.id for each in self.model.clusters}
        self.said = {at: own for at, own in self.said.items() if at[1] in kept}
        self.tones = {at: own for at, own in self.tones.items() if at[1] in kept}

    def verify(self):
        result = self.result
        for (key, id_), belongs in self.said.items():
            assert (result.members(id_)[self.keys == key] == belongs).all()
        for (key, id_), tone in self.tones.items():
            own = result.tones_of([id_])[(self.keys == key) & result.members(id_)]
            assert (own == tone).all()
        names = [each.name.casefold() for each in self.model.clusters]
        assert all(names)
        assert len(set(names)) == len(names)
        if not self.model.overlap:
            assert (result.memberships[~result.decided()].sum(axis=1) <= 1).all()
        by_person = result.memberships.reshape(len(ANSWERS), 2, -1)
        weights = 1 + np.arange(len(ANSWERS)) % 3
        for question, members in [("", by_person.any(axis=1)), ("suggestion", by_person[:, 1])]:
            table = result.shares(weights.repeat(2), question=question)
            assert table["count"].tolist() == members.sum(axis=0).tolist()
            assert np.allclose(table.share, np.average(members, 0, weights))


@pytest.mark.parametrize("seed", range(6))
def test_decisions_counts_and_saving_hold_through_any_edits(seed, tmp_path):
    user = User(seed, overlap=0.5 if seed % 3 else 0)
    for _ in range(25):
        user.edit()
        user.verify()
    result = user.result
    result.save(tmp_path / "a.clusters")
    leaves = result.subclusters.memberships
    for stored in (load_clusters(tmp_path / "a.clusters"), pickle.loads(pickle.dumps(result))):
        again = stored.on(ANSWERS)
        assert np.array_equal(again.subclusters.memberships, leaves)
        assert np.allclose(again.tones, result.tones, atol=1e-3, equal_nan=True)
        assert again.shares(question="answer").equals(result.shares(question="answer"))
        swapped = stored.on(ANSWERS[["suggestion", "answer"]]).subclusters.memberships
        assert np.array_equal(swapped[::2], leaves[1::2])
        alone = stored.on(ANSWERS[["suggestion"]])
        assert np.array_equal(alone.subclusters.memberships, leaves[1::2])
