"""What a person said holds in every output, and a measured figure is right or withdrawn."""

import unicodedata

import numpy as np
import pytest

from orangecontrib.textclustering import DataNotice, cluster_documents, load_clusters
from orangecontrib.textclustering.clusters.explanations import explain
from tests.analysis.test_measuring import NAMES, WORDS, survey
from tests.samples import TEXTS as SUBJECTS

TEXTS, TRUTH = survey(500, 3)


@pytest.fixture(scope="module")
def start():
    return cluster_documents(TEXTS, 3, known=WORDS)


def answers(rows, truth=TRUTH):
    return {row: [NAMES[column] for column in np.flatnonzero(truth[row])] for row in rows}


def measure(result, n, seed=0, truth=TRUTH):
    return result.check(answers(result.to_measure(n, seed), truth), measure=True)


def teach(result):
    return result.check(answers(result.to_check(60)))


def search_and_add(result):
    result = result.locked()
    for name, column in zip(NAMES, TRUTH.T, strict=True):
        result = result.add(column & ~result.members(name), name)
    return result


def clean_the_lists(result):
    result = result.locked()
    for name, column in zip(NAMES, TRUTH.T, strict=True):
        result = result.remove(result.members(name) & ~column, name)
    return result


def correct_the_sample(result):
    return result.check(answers(np.flatnonzero(result.measured)))


def correct_everything(result):
    return result.locked().check(answers(range(len(TEXTS))))


def check_the_hits_and_measure_more(result):
    rows = np.flatnonzero(TRUTH[:, 2] & ~result.measured)
    return measure(result.locked().check(answers(rows)), 150, len(rows))


@pytest.mark.parametrize(
    "user",
    [
        teach,
        search_and_add,
        clean_the_lists,
        correct_the_sample,
        correct_everything,
        check_the_hits_and_measure_more,
    ],
)
def test_intervals_cover_whatever_a_user_does_after_measuring(start, user):
    true, covered, errors = TRUTH.mean(axis=0), [], []
    for seed in range(50):
        result = user(measure(start, 100, seed))
        frame = result.shares()
        assert set(frame.status) == {"measured"}
        covered += list((frame.low - 1e-9 <= true) & (true <= frame.high + 1e-9))
        others = ~result.measured
        members = np.where(others[:, None], result.memberships, start.memberships)
        errors += list(frame.precision - (members & TRUTH).sum(axis=0) / members.sum(axis=0))
    assert np.mean(covered) >= 0.92
    assert abs(np.nan_to_num(errors).mean()) < 0.03


def test_a_count_outside_its_range_is_marked(start):
    frame = measure(start.with_strictness("Parking", 1), 150).shares()
    assert (
        frame.outside.tolist() == ((frame.share < frame.low) | (frame.share > frame.high)).tolist()
    )
    assert "The count is too low." in explain(frame)[0]


def test_no_precision_comes_from_fewer_than_ten_documents(start):
    frame = measure(start, 25).shares()
    assert (frame.sampled < 10).any()
    assert frame.precision.isna().tolist() == (frame.sampled < 10).tolist()


def test_added_rows_need_their_own_draws_and_no_answer_is_asked_twice(start):
    more, more_truth = survey(60, 4)
    measured = measure(start, 200)
    grown = measured.on(TEXTS + more)
    assert set(grown.shares().status) == {"out of date"}
    assert (grown.to_measure(20) >= len(TEXTS)).all()
    assert not measured.measured[[row for row in grown.to_measure(560) if row < 500]].any()
    renewed = measure(grown, 20, truth=np.vstack((TRUTH, more_truth)))
    assert renewed.shares().attrs["status"] == "Measured on a random sample of 220 documents."


def test_draws_within_a_filter_do_not_bias_the_whole(start):
    part = np.flatnonzero(TRUTH[:, 2])
    filtered = measure(start, 60).on([TEXTS[row] for row in part])
    frame = measure(filtered, 80, truth=TRUTH[part]).on(TEXTS).shares()
    assert frame.low["Staff"] <= TRUTH[:, 2].mean() <= frame.high["Staff"]


def test_the_later_of_an_answer_and_a_decision_holds(start):
    row = start.to_measure(1)[0]
    answered = start.add([row], "Food").check({row: ["Staff"]}, measure=True)
    assert answered.memberships[row].tolist() == [False, False, True]
    assert answered.move([row], "Parking").memberships[row].tolist() == [True, False, False]


def test_an_answer_outlives_a_split_a_merger_and_saving(start, tmp_path):
    result = measure(start, 80)
    rows = result.measured
    result.split("Food", 2).merge(["Parking", "Staff"]).save(tmp_path / "saved")
    again = load_clusters(tmp_path / "saved").on(TEXTS)
    assert np.array_equal(again.members("Food")[rows], TRUTH[rows, 1])
    assert np.array_equal(again.members("Parking")[rows], ~TRUTH[rows, 1])


@pytest.fixture(scope="module")
def with_non_answers():
    return cluster_documents([*SUBJECTS, "Nothing!", "nothing!", *["n/a", "No comment"] * 10])


@pytest.mark.parametrize("edit", ["move", "check"])
def test_moving_a_non_answer_moves_only_its_copies_and_makes_it_an_answer(with_non_answers, edit):
    before = with_non_answers
    target = before.ids[before.strongest[0]]
    after = before.move([30], target) if edit == "move" else before.check({30: [target]})
    assert np.flatnonzero(after.members("No answer")).tolist() == list(range(32, 52))
    assert after.members(target)[30:].tolist() == [True, True] + [False] * 20
    frame = after.shares(non_answers=False)
    assert frame.attrs["base"] == "Base: 32 documents, without 20 non-answers."
    assert frame.share.tolist() == pytest.approx((frame["count"] / 32).tolist())


def test_confirming_a_non_answer_leaves_it_one(with_non_answers):
    assert with_non_answers.rename("No answer", "Blank").confirm([30]).non_answers.sum() == 22


def test_a_named_group_makes_no_answers_of_the_non_answers_in_it(with_non_answers):
    codebook = with_non_answers.codebook().assign(Parent="All")
    with pytest.warns(DataNotice, match="Moved"):
        grouped = with_non_answers.with_codebook(codebook)
    assert grouped.non_answers.sum() == 22
    assert (
        grouped.add([30], with_non_answers.ids[with_non_answers.strongest[0]]).non_answers.sum()
        == 20
    )


def test_no_lesson_and_no_strictness_draws_non_answers_into_a_real_cluster(with_non_answers):
    target = with_non_answers.ids[with_non_answers.strongest[0]]
    result = with_non_answers.add(range(10, 30), target).with_strictness(target, -1)
    assert not result.members(target)[30:].any()


def test_a_decision_holds_for_any_case_spacing_and_form_of_accents():
    result = cluster_documents([*SUBJECTS, "Café très propre"]).locked()
    result = result.move([30], result.ids[0])
    variants = ["CAFÉ  TRÈS PROPRE ", unicodedata.normalize("NFD", "Café très propre")]
    assert result.on(variants).decided(result.ids[0]).all()


def test_a_decision_never_passes_to_another_text_and_waits_for_its_own():
    result = cluster_documents([*SUBJECTS, "Very clean"]).locked()
    result = result.move([30], result.ids[0])
    with pytest.warns(DataNotice, match="1 is not in this data"):
        changed = result.on([*SUBJECTS, "Not very clean"])
    assert not changed.decided().any()
    assert changed.to_check()[0] == 30
    assert changed.on(["very clean"]).decided().all()
