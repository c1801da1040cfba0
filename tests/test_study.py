"""Several questions that share one set of clusters."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.tables.study import read_questions
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.study import Questions

from .samples import BAKING, FOOTBALL, SPACE

LIKED, BETTER = "What did you like?", "What could be better?"
KNOWN = {"Football": ["football", "goal"], "Cake": ["bake", "flour"], "Space": ["rocket", "orbit"]}


def study(*people):
    texts = [answer for person in people for answer in person]
    return Documents(texts, questions=Questions.of([LIKED, BETTER], len(people)))


PEOPLE = [
    ("Nothing", "Nothing"),
    *zip(FOOTBALL, FOOTBALL[::-1], strict=True),
    *zip(BAKING, SPACE, strict=True),
]


@pytest.fixture(scope="module")
def result():
    return cluster_documents(study(*PEOPLE), 3, known=KNOWN)


def test_a_question_has_its_own_respondents_as_its_base(result):
    for place, question in enumerate([LIKED, BETTER]):
        shares = result.shares(question=question)
        own = result.memberships[place::2]
        assert list(shares["count"]) == list(own.sum(axis=0))
        assert list(shares.share) == pytest.approx(own.mean(axis=0))
        assert shares.attrs["base"] == f'Base: 21 respondents to "{question}".'


def test_all_questions_count_a_person_once(result):
    people = result.memberships.reshape(21, 2, 3).any(axis=1)
    assert people.sum() < result.memberships.sum()
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert list(each.shares()["count"]) == list(people.sum(axis=0))
        assert list(each.shares().share) == pytest.approx(people.mean(axis=0))


def test_an_unknown_question_is_refused(result):
    with pytest.raises(InputError, match="What did you like"):
        result.shares(question="Why?")
    with pytest.raises(InputError, match="only one"):
        result.on(FOOTBALL).shares(question=LIKED)


def test_a_decision_belongs_to_the_question_and_the_text(result, tmp_path):
    edited = result.add([1], "Cake")
    edited.save(tmp_path / "study.clusters")
    later = load_clusters(tmp_path / "study.clusters").on(study(("nothing", "NOTHING"), *PEOPLE))
    assert list(edited.members("Cake")[:2]) == [False, True]
    assert list(later.members("Cake")[:4]) == [False, True, False, True]


def test_a_corrected_tone_stays_with_its_question(result):
    toned = result.with_tones(meaning=False)
    liked, better = 2, 21
    assert toned.placement.texts.texts[liked] == toned.placement.texts.texts[better]
    corrected = toned.correct_tone([liked], "Football", 1)
    assert corrected.tones[liked, 0] == 1
    assert np.array_equal(corrected.tones[1::2], toned.tones[1::2], equal_nan=True)


def test_a_sample_measures_each_question_from_its_own_draws():
    people = [
        (f"{FOOTBALL[n % 10]} Seat {n}.", f"{(BAKING + SPACE)[n % 20]} Row {n}.")
        for n in range(200)
    ]
    result = cluster_documents(study(*people), 3, known=KNOWN)
    rows = result.to_measure(120)
    truth = {
        row: ["Football" if row % 2 == 0 else ["Cake", "Space"][row // 20 % 2]] for row in rows
    }
    measured = result.check(truth, measure=True)
    liked = measured.shares(question=LIKED)
    assert f"sample of {np.count_nonzero(rows % 2 == 0)} documents" in liked.attrs["status"]
    assert liked.low["Football"] <= 1 <= liked.high["Football"]
    better = measured.shares(question=BETTER)
    assert better.low["Cake"] <= 0.5 <= better.high["Cake"]
    assert "low" not in measured.shares()


@given(st.integers(1, 12), st.integers(2, 4), st.integers(0, 99))
def test_the_base_of_all_questions_is_the_people_who_answered_any(n_people, n_questions, seed):
    random = np.random.default_rng(seed)
    questions = Questions.of(list("abcd"[:n_questions]), n_people)
    members, is_blank = random.random((2, n_people, n_questions)) < 0.4
    is_blank[0, 0] = False
    weights = random.uniform(1, 3, n_people)
    base = Base.of(members.size, weights.repeat(n_questions), is_blank.ravel(), questions)
    has_answered = ~is_blank.all(axis=1)
    is_member = (members & ~is_blank).any(axis=1)
    assert base.size == has_answered.sum()
    assert base.shares(members.reshape(-1, 1))[0] == pytest.approx(
        weights @ is_member / (weights @ has_answered)
    )


def mixed(sentences, size, seed):
    """Texts that all differ, each from the words of one subject."""
    random = np.random.default_rng(seed)
    words = " ".join(sentences).lower().replace(".", "").split()
    return [" ".join(random.choice(words, 9)) for _ in range(size)]


FIRST = mixed(FOOTBALL, 100, 0) + mixed(BAKING, 100, 1)
#: The old cluster takes these in, since they are about football too.
LAUNCHES = [f"{a} {b} satellite orbit" for a, b in zip(FIRST, FIRST[25:50], strict=False)]
SECOND = mixed(FOOTBALL, 90, 3) + mixed(BAKING, 90, 4)


@pytest.fixture(scope="module")
def first_wave():
    return cluster_documents(FIRST, 2).rename(0, "Ours").move([0], 0).move([150], 0)


def test_a_wave_changes_no_earlier_row(first_wave):
    both = first_wave.on(FIRST + SECOND + LAUNCHES)
    assert np.array_equal(both.memberships[:200], first_wave.memberships)
    assert both.strengths[:200] == pytest.approx(first_wave.strengths)


def test_an_absorbed_subject_is_proposed_and_becomes_a_cluster(first_wave, tmp_path):
    both = first_wave.on(FIRST + SECOND + LAUNCHES)
    assert both.memberships[380:].any(axis=1).mean() > 0.8
    [subject] = both.new_subjects(range(200, 405))
    assert list(subject.rows) == list(range(380, 405))
    assert (subject.share, subject.former_share) == (25 / 205, 0)
    grown = both.add_subject(subject)
    assert grown.names == [*both.names, subject.name]
    assert np.array_equal(grown.memberships[:, :2], both.memberships)
    assert not grown.new_subjects(range(200, 405))
    grown.save(tmp_path / "waves.clusters")
    assert load_clusters(tmp_path / "waves.clusters").predict(LAUNCHES)[:, 2].all()


def test_random_halves_seldom_have_a_new_subject(first_wave):
    both = first_wave.on(FIRST + SECOND + ["Great match"] * 60)
    halves = (np.random.default_rng(seed).permutation(440)[:220] for seed in range(30))
    assert sum(bool(both.new_subjects(half)) for half in halves) <= 3


def test_people_with_the_same_number_or_with_none_stay_apart():
    numbers = np.array([1, 1, 1, 1, np.nan, np.nan, np.nan, np.nan])
    texts = {"Question": [LIKED, BETTER] * 4, "Answer": FOOTBALL[:8]}
    table = Table.from_numpy(
        Domain([ContinuousVariable("Respondent")], metas=list(map(StringVariable, texts))),
        numbers[:, None],
        metas=np.array(list(texts.values()), object).T,
    )
    assert list(read_questions(table).respondents) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_subject_can_be_added_after_other_edits_but_not_to_other_texts(first_wave):
    both = first_wave.on(FIRST + SECOND + LAUNCHES)
    [subject] = both.new_subjects(range(200, 405))
    edited = both.add_known({"Animals": ["aardvark"]}).add_subject(subject)
    assert list(np.flatnonzero(edited.members(subject.name))) == list(subject.rows)
    with pytest.raises(InputError, match="other texts"):
        first_wave.add_subject(subject)


ANSWERS = pd.DataFrame(PEOPLE, columns=[LIKED, BETTER])


@pytest.mark.parametrize(
    ("texts", "rows"),
    [
        (ANSWERS[[BETTER, LIKED]], [0]),
        (ANSWERS.rename(columns=str.upper), [1]),
        (ANSWERS[BETTER], [0]),
        (ANSWERS[LIKED], []),
    ],
)
@pytest.mark.filterwarnings("ignore:Of the 1 texts")
def test_a_decision_finds_its_question_in_the_next_batch(result, texts, rows):
    assert list(np.flatnonzero(result.add([1], "Cake").on(texts).decided())) == rows


@pytest.mark.filterwarnings("ignore:Of the 1 texts")
def test_decisions_stay_with_a_question_that_was_first_coded_alone():
    alone = cluster_documents(ANSWERS[BETTER], 3, known=KNOWN).add([0], "Cake")
    both = alone.on(ANSWERS)
    assert list(np.flatnonzero(both.decided())) == [1]
    assert not both.on({"Anything else?": ANSWERS[BETTER]}).decided().any()


def test_two_stray_texts_take_no_cluster_from_a_subject():
    texts = [*FIRST, *mixed(SPACE, 100, 5), "Purple giraffes", "Giraffes, all purple"]
    assert min(cluster_documents(texts, 3).sizes) > 90
