"""Definitions, rules, decisions and checks."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.datasets import SURVEY
from orangecontrib.textclustering.legacy.version_3 import with_exact_keys
from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.text.documents import keys_of
from tests.samples import LABELS, TEXTS, posts
from tests.test_small_survey import ANSWERS

SUBJECTS = ["hockey", "space", "Middle East"]


@pytest.fixture(scope="module")
def known():
    return cluster_documents(posts(each=100)[0], 3, known=dict.fromkeys(SUBJECTS, ()))


@pytest.fixture(scope="module")
def truth():
    return posts(each=100)[1][:, None] == np.arange(3)


def answers(rows, truth):
    return {row: np.flatnonzero(truth[row]).tolist() for row in rows.tolist()}


def test_checks_teach_the_documents_that_were_not_checked(known, truth):
    is_offered, result = np.arange(300) % 2 == 0, known
    for _ in range(3):
        rows = result.to_check(20, is_offered)
        assert is_offered[rows].all()
        assert not result.decided()[rows].any()
        result = result.check(answers(rows, truth))
    before, after = (
        (r.memberships == truth)[~is_offered].all(axis=1).mean() for r in (known, result)
    )
    assert after > max(before + 0.1, 0.75)
    assert np.array_equal(result.memberships[result.decided()], truth[result.decided()])


def test_confirming_one_document_moves_few_others(known):
    confirmed = known.confirm(known.to_check(1))
    assert (confirmed.memberships != known.memberships).sum() <= 0.02 * known.memberships.size


def test_identical_texts_are_offered_once_and_share_their_decision():
    result = cluster_documents(TEXTS * 2, 3)
    assert sorted(result.to_check(100) % 30) == list(range(30))
    assert not result.check({0: []}).memberships[30].any()


@pytest.mark.parametrize(
    "edit",
    [
        lambda r: r.remove(np.flatnonzero(r.members("space"))[:9], "space"),
        lambda r: r.add(range(9), "space"),
        lambda r: r.with_strictness("space", -1),
        lambda r: r.with_rule("space", "game"),
        lambda r: r.define("space", keywords=["goal", "Israel"]),
    ],
    ids=["remove", "add", "strictness", "rule", "definition"],
)
def test_an_edit_of_one_cluster_changes_no_other(known, truth, edit):
    for start in (known, known.check(answers(np.arange(0, 300, 10), truth))):
        changed = (edit(start).memberships != start.memberships).any(axis=0)
        assert changed.tolist() == [False, True, False]


def test_locked_clusters_move_only_the_documents_decided(known, truth):
    rows = np.arange(0, 300, 5)
    checked = known.locked().check(answers(rows, truth))
    moved = np.flatnonzero((checked.memberships != known.memberships).any(axis=1))
    assert len(moved)
    assert set(moved) <= set(rows)


def test_a_decision_beats_the_rule_and_the_rule_beats_the_model(tmp_path):
    result = cluster_documents(ANSWERS, 3, known={"Parking": []}).locked()
    result = result.with_rule("Parking", "password OR salty").remove([21], "Parking")
    assert np.flatnonzero(result.members("Parking")[12:]).tolist() == [29 - 12]
    result.save(tmp_path / "saved")
    assert load_clusters(tmp_path / "saved").predict(["I lost my password"])[0, 0]
    with pytest.raises(InputError, match="searches by words"):
        result.with_rule("Parking", "~cars")


def test_a_definition_can_be_read_changed_and_saved(tmp_path):
    example = "The wifi drops when it rains hard"
    result = cluster_documents(ANSWERS, 1, known={"Mine": ["canteen", example]})
    definition = result.cluster("Mine").definition
    assert (definition.keywords, definition.examples) == (("canteen",), (example,))
    result.define("Mine", "parking", [], []).save(tmp_path / "saved")
    loaded = load_clusters(tmp_path / "saved").on(ANSWERS)
    assert loaded.cluster("Mine").definition.texts == ["parking"]
    assert 10 <= loaded.sizes[0] == loaded.members("Mine")[:12].sum()


def test_a_complaint_does_not_take_the_praise_of_the_same_thing():
    people, places = ("staff", "nurses", "doctors"), ("on the ward", "at the desk", "today", "here")
    praise = [
        f"The {who} {where} were {how}"
        for who, where, how in product(people, places, ("polite", "friendly", "helpful", "kind"))
    ]
    rude = ["Rude staff", "The nurse was rude to me", "They were dismissive", "Unhelpful people"]
    known = {"Rude staff": ["rude", "unhelpful", "dismissive"]}
    found = cluster_documents([*rude, *praise, *ANSWERS], 1, meaning=True, known=known)
    assert found.memberships[:4].all()
    assert found.sizes[0] <= 6


@pytest.mark.parametrize("meaning", [False, True])
def test_a_text_is_in_known_and_found_clusters_at_once(meaning):
    both = "Parking is too expensive, and the food was cold"
    found = cluster_documents([*ANSWERS, both], 3, meaning=meaning, known={"Parking": []})
    assert np.array_equal(found.memberships[36], found.memberships[0] | found.memberships[12])


def test_a_cluster_called_no_answer_takes_the_non_answers():
    found = cluster_documents([*ANSWERS, "n/a", "No comment"], 1, known={"No answer": []})
    assert np.flatnonzero(found.memberships).tolist() == [36, 37]


def test_an_empty_cluster_stays_empty_one_notch_looser():
    result = cluster_documents(ANSWERS, 3, meaning=True).add_known({"Knitting": []})
    assert result.with_strictness("Knitting", -0.1).sizes.tolist() == [12, 12, 12, 0]


def test_what_the_sliders_show_holds_after_ungrouping():
    result = cluster_documents(TEXTS, 1).split(0, 3)
    parts = result.with_strictness(0, 1).ungroup(0)
    assert [cluster.strictness for cluster in parts.placement.model.clusters] == [1, 1, 1]
    for id_ in parts.ids:
        parts = parts.with_strictness(id_, 0)
    assert np.array_equal(parts.memberships, result.ungroup(0).memberships)


def test_a_group_keeps_its_name_and_note_when_its_children_leave():
    result = cluster_documents(TEXTS, 3).group([0, 1]).rename(3, "Mine").annotate(3, "Why")
    assert result.move_under([0, 1], None).cluster("Mine").note == "Why"


def test_decisions_stay_with_texts_that_were_read_with_excels_escapes():
    escaped = [text.replace(" ", "_x000D_\n", 1) for text in TEXTS]
    result = ClusteredDocuments(
        replace(cluster_documents(escaped, 3).placement, keys=keys_of(escaped))
    )
    result = result.locked().check({0: [], 12: [], 25: []})
    as_in_version_2 = with_exact_keys(result.placement.model)
    placed = ClusteredDocuments(result.placement.with_model(as_in_version_2)).on(
        text.replace(" ", "\n", 1) for text in TEXTS
    )
    assert np.flatnonzero(placed.decided()).tolist() == [0, 12, 25]
    assert not placed.memberships[[0, 12, 25]].any()


def test_a_cluster_that_has_lost_its_typical_documents_is_asked_about_three_times():
    found = cluster_documents(pd.read_csv(SURVEY, keep_default_na=False).answer, 6)
    members = np.flatnonzero(found.memberships[:, 0])
    members = members[np.argsort(found.strengths[members, 0])]
    taught = (found.check({row: [] for row in members[:n].tolist()}) for n in range(20, 55, 5))
    result = next(each for each in taught if not each.memberships[members[-1], 0])
    assert result.to_check(1).tolist() == [members[-1]]
    assert result.check({members[-1]: [0]}).sizes[0] > result.sizes[0] + 1
    refused = result.check({row: [] for row in members[-5:].tolist()})
    assert refused.to_check(1).tolist() != [members[-6]]


def test_saved_clusters_go_on_learning_on_the_next_batch(tmp_path, truth):
    texts = posts(each=100)[0]
    first = cluster_documents(texts[::2], 3, known=dict.fromkeys(SUBJECTS, ()))
    first.check(answers(first.to_check(15), truth[::2])).save(tmp_path / "saved")
    loaded = load_clusters(tmp_path / "saved").on(texts[1::2])
    taught = loaded.check(answers(np.arange(0, 150, 2), truth[1::2]))
    before, after = ((r.memberships == truth[1::2])[1::2].mean() for r in (loaded, taught))
    assert after > before


@settings(max_examples=6)
@given(st.integers(0, 1000), st.permutations(range(5)))
def test_the_shares_in_the_half_that_was_not_seen_are_the_same(tmp_path, seed, order):
    texts, labels = posts(each=100)
    seen, other = np.split(np.random.default_rng(seed).permutation(300), 2)
    result = cluster_documents([texts[row] for row in seen], 3, known={"hockey": []})
    edits = (
        lambda r: r.add_from(np.flatnonzero(r.search("orbit"))[:8], "Orbits"),
        lambda r: r.add_known({"Peace": ["treaty"]}),
        lambda r: r.with_strictness("hockey", -0.5),
        lambda r: r.remove(r.doubtful("hockey")[:5], "hockey"),
        lambda r: r.add(np.flatnonzero(labels[seen] == 0)[:10], "hockey"),
    )
    for place in order:
        result = edits[place](result)
    result.save(tmp_path / "saved")
    own = result.memberships[~result.decided()]
    later = load_clusters(tmp_path / "saved").predict([texts[row] for row in other])
    for first, second in zip(own.T, later.T, strict=True):
        counts = [[half.sum(), (~half).sum()] for half in (first, second)]
        assert fisher_exact(counts).pvalue > 0.001


def test_codes_that_say_nothing_themselves_are_learnt_from_their_rows():
    codes = {row: [f"Q{LABELS[row]}"] for row in range(0, 30, 2)}
    found = cluster_documents(TEXTS, codes=codes, meaning=True)
    assert found.names == ["Q0", "Q1", "Q2"]
    assert (found.strongest == LABELS).mean() > 0.9


def test_the_command_line_codes_the_other_rows(capsys, tmp_path):
    written = {0: "Cars", 3: "cars ", 13: "Meals", 16: "Meals", 19: "Meals", 25: "Net", 28: "Net"}
    written |= {6: "Cars", 31: "Net", 36: "Cars, Meals"}
    texts = [*ANSWERS, "Parking is dear and the food is cold"]
    lines = [f'"{text}","{written.get(row, "")}"' for row, text in enumerate(texts)]
    (tmp_path / "a.csv").write_text("\n".join(["answer,Theme", *lines]), encoding="utf-8")
    assert main([str(tmp_path / "a.csv"), "--codes", "theme", "--meaning", "--json"]) == 0
    found = {
        c["name"]: set(c["documents"]) for c in json.loads(capsys.readouterr().out)["clusters"]
    }
    assert list(found) == ["Cars", "Meals", "Net"]
    for first, members in zip((0, 12, 24), found.values(), strict=True):
        assert members - {36} <= set(range(first, first + 12))
        assert len(members) >= 10
    assert 36 in found["Cars"] & found["Meals"]
    assert main([str(tmp_path / "a.csv"), "--codes", "topic"]) == 1
