"""Measured shares, and the rules that keep them honest."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.clusters.decisions import Source
from orangecontrib.textclustering.clusters.explanations import MEANINGS, explain, needs_teaching
from orangecontrib.textclustering.clusters.nodes import walk

WORDS = {
    "Parking": "parking car spaces barrier ticket garage".split(),
    "Food": "food meal lunch soup menu dinner".split(),
    "Staff": "staff nurse porter doctor manager team".split(),
}
NAMES = list(WORDS)
FIGURES = ["corrected", "low", "high", "precision", "recall"]


def survey(size, seed):
    """Give texts and their true clusters. One in six is worded as if it had another subject."""
    random = np.random.default_rng(seed)
    subjects = random.choice(3, size, p=[0.5, 0.3, 0.2])
    seeming = np.where(random.random(size) < 1 / 6, (subjects + 1) % 3, subjects)
    texts = [
        f"{' '.join(random.choice(WORDS[NAMES[each]], 3))} case{seed}x{row}"
        for row, each in enumerate(seeming)
    ]
    return texts, subjects[:, None] == np.arange(3)


TEXTS, TRUTH = survey(900, 0)


def answers(rows, truth=TRUTH):
    return {row: [NAMES[column] for column in np.flatnonzero(truth[row])] for row in rows}


@pytest.fixture(scope="module")
def start():
    return cluster_documents(TEXTS, 3, known=WORDS)


@pytest.fixture(scope="module")
def measured(start):
    return start.check(answers(start.to_measure()), measure=True)


def test_until_there_is_a_sample_the_counts_are_said_to_be_unchecked(start):
    frame = start.check(answers(start.to_check())).shares()
    assert list(frame) == ["count", "share"]
    assert frame.attrs == {
        "base": "Base: 900 documents.",
        "status": "The counts have not been checked.",
    }
    assert all("not been checked" in text for text in explain(frame))
    assert needs_teaching(frame) == []


def test_a_sample_corrects_the_shares_and_moves_only_its_own_documents(start, measured):
    frame, true = measured.shares(), TRUTH.mean(axis=0)
    expected = np.where(measured.measured[:, None], TRUTH, start.memberships)
    assert np.array_equal(measured.memberships, expected)
    assert np.array_equal(frame["count"], expected.sum(axis=0))
    assert ((frame.low < true) & (true < frame.high)).all()
    hits = (TRUTH & start.memberships).sum(axis=0)
    assert frame.precision.to_numpy() == pytest.approx(hits / start.sizes, abs=0.1)
    assert frame.recall.to_numpy() == pytest.approx(hits / TRUTH.sum(axis=0), abs=0.1)
    assert frame.attrs["status"] == "Measured on a random sample of 200 documents."
    assert list(frame) == list(MEANINGS)


def test_a_sample_can_be_answered_bit_by_bit_and_an_answer_replaced(start, measured):
    result = start
    for _ in range(4):
        result = result.check(answers(result.to_measure(50)), measure=True)
    assert result.measured.sum() == 200
    row = start.to_measure(1)[0]
    wrong = result.check({row: []}, measure=True)
    assert not wrong.shares().equals(measured.shares())
    assert wrong.check(answers([row]), measure=True).shares().equals(measured.shares())


def test_the_sample_depends_on_the_seed_and_not_on_the_order_of_rows(start):
    assert set(start.to_measure(20)) != set(start.to_measure(20, random_state=1))
    assert np.array_equal(899 - start.on(TEXTS[::-1]).to_measure(20), start.to_measure(20))
    with pytest.raises(InputError, match="whole number"):
        start.to_measure(-1)


def test_what_was_taught_does_not_measure(start):
    rows = start.to_measure(30)
    taught = start.check(answers(rows))
    assert set(taught.to_measure(900)) == set(range(900)) - set(rows)
    with pytest.warns(DataNotice, match="30 of these documents cannot measure"):
        assert "precision" not in taught.check(answers(rows), measure=True).shares()


def test_a_document_that_taught_one_cluster_measures_only_the_others(start):
    rows = start.to_measure(100)
    added = start.add(rows[TRUTH[rows, 0]], "Parking").check(answers(rows), measure=True)
    n_parking = 100 - TRUTH[rows, 0].sum()
    assert f"sample of {n_parking} to 100 documents" in added.shares().attrs["status"]


def test_examples_do_not_measure_their_cluster(start):
    rows = start.to_measure(10)
    defined = start.define("Food", examples=[TEXTS[rows[0]]]).check(answers(rows), measure=True)
    assert defined.shares().status.tolist() == ["measured", "not measured", "measured"]


def test_the_sample_is_not_offered_for_teaching(start):
    offered = start.to_check()
    assert not set(offered) & set(start.check(answers(offered), measure=True).to_check())


def test_mending_the_errors_in_the_sample_teaches_nothing_and_flatters_nothing(measured):
    rows, before = np.flatnonzero(measured.measured), measured.shares()
    mended = measured.check(answers(rows))
    assert np.array_equal(mended.memberships[rows], TRUTH[rows])
    assert all(each.classifier.lesson is None for each in mended.placement.model.clusters)
    after = mended.shares()
    assert after[FIGURES[:3]].to_numpy() == pytest.approx(before[FIGURES[:3]].to_numpy())
    assert (after.precision < 0.95).all()


def test_the_sample_can_be_given_up_to_teach(measured):
    taught = measured.learn_from_sample()
    assert len(taught.cluster("Food").classifier.lesson.keys) == 200
    assert list(taught.shares()) == list(measured.without_sample().shares()) == ["count", "share"]


def test_figures_follow_edits_that_keep_a_clusters_meaning(measured):
    before = measured.shares()
    strict = measured.with_strictness("Parking", 1).shares()
    assert strict.recall["Parking"] < before.recall["Parking"] - 0.2
    assert strict.low["Parking"] < TRUTH[:, 0].mean() < strict.high["Parking"]
    assert measured.rename("Food", "Meals").shares().loc["Meals"].equals(before.loc["Food"])
    split = measured.split("Food", 2)
    assert split.shares().loc["Food"].equals(before.loc["Food"])
    parts = split.shares(clusters=split.subclusters.ids).status
    assert parts.tolist() == ["measured", "not measured", "not measured", "measured"]


@pytest.mark.parametrize("edit", ["merge", "group"])
def test_joined_clusters_keep_their_answers(measured, edit):
    frame = getattr(measured, edit)(["Food", "Staff"]).shares()
    assert frame.low.iloc[1] < TRUTH[:, 1:].any(axis=1).mean() < frame.high.iloc[1]


def test_a_group_is_out_of_date_once_it_holds_other_clusters(start):
    grouped = start.group(["Food", "Staff"])
    grouped = grouped.check(answers(grouped.to_measure()), measure=True)
    frame = grouped.move_under(["Staff"], None).shares()
    assert frame.status.tolist() == ["measured", "out of date", "not measured"]


def test_a_new_rule_or_definition_needs_a_fresh_sample(measured):
    ruled = measured.with_rule("Food", "nurse")
    for edited in (ruled, measured.define("Food", keywords=["nurse"])):
        frame = edited.shares()
        assert frame.status.tolist() == ["measured", "out of date", "measured"]
        assert frame.loc["Food", FIGURES].isna().all()
        assert "out of date" in explain(frame)[1]
        assert not edited.measured.any()
        assert not measured.measured[edited.to_measure()].any()
    assert ruled.with_rule("Food", "").shares().equals(measured.shares())
    again = ruled.check(answers(ruled.to_measure()), measure=True)
    assert set(again.shares().status) == {"measured"}


def test_a_new_cluster_is_not_measured(measured):
    frame = measured.add_known({"Soup": ["soup"]}).shares()
    assert frame.status["Soup"] == "not measured"
    assert "For 1 cluster" in frame.attrs["status"]


def test_figures_are_out_of_date_on_other_data_but_not_after_a_typo(measured):
    texts, truth = survey(300, 1)
    for other in (texts, TEXTS + texts, []):
        frame = measured.on(other).shares()
        assert frame[FIGURES].isna().all(axis=None)
        assert set(frame.status) == {"out of date"}
        assert "other data" in frame.attrs["status"]
    assert set(measured.on([f"{TEXTS[0]}s", *TEXTS[1:]]).shares().status) == {"measured"}
    batch = measured.on(texts)
    batch = batch.check(answers(batch.to_measure(300), truth), measure=True)
    assert batch.shares().corrected.to_numpy() == pytest.approx(truth.mean(axis=0))


def test_measuring_other_data_keeps_the_earlier_sample(measured, tmp_path):
    texts, truth = survey(300, 1)
    batch = measured.on(texts)
    batch = batch.check(answers(batch.to_measure(50), truth), measure=True)
    assert "sample of 50 documents" in batch.shares().attrs["status"]
    batch.save(tmp_path / "saved")
    for model in (load_clusters(tmp_path / "saved"), batch.without_sample()):
        assert model.on(TEXTS).shares().equals(measured.shares())
    merged = batch.merge([0, 1]).on(TEXTS).shares()
    assert merged[FIGURES].to_numpy() == pytest.approx(measured.merge([0, 1]).shares()[FIGURES])


def test_giving_up_a_sample_spares_other_batches_and_added_rows_still_learn_from_it(measured):
    texts = survey(300, 1)[0]
    batch = measured.on(texts).learn_from_sample().without_sample()
    assert batch.on(TEXTS).shares().equals(measured.shares())
    grown = measured.on(TEXTS + texts).learn_from_sample()
    assert list(grown.shares()) == ["count", "share"]
    assert np.array_equal(grown.decided()[:900], measured.measured)


def test_texts_that_batches_share_measure_no_cluster_on_the_other(measured):
    texts, truth = survey(60, 1)
    shared = np.flatnonzero(measured.measured)[:20]
    batch = measured.on([*texts, *np.array(TEXTS)[shared].tolist()]).add_known({"Soup": ["soup"]})
    truth = np.vstack((truth, TRUTH[shared]))
    batch = batch.check(answers(batch.to_measure(80), truth), measure=True)
    assert batch.shares().status["Soup"] == "measured"
    assert batch.on(TEXTS).shares().status["Soup"] != "measured"


def test_a_few_answers_give_no_figures_and_each_cluster_has_its_own_sample(start, measured):
    frame = start.check(answers(start.to_measure(3)), measure=True).shares()
    assert frame[FIGURES].isna().all(axis=None)
    assert "at least 10" in frame.attrs["status"]
    size = measured.measured.sum()
    more = measured.add_known({"Soup": ["soup"]})
    status = more.check(answers(more.to_measure(12)), measure=True).shares().attrs["status"]
    assert f"sample of 12 to {size + 12} documents" in status


def test_copies_of_rows_narrow_no_interval(measured):
    once, five_times = measured.shares(), measured.on(TEXTS * 5).shares()
    assert five_times[FIGURES].to_numpy() == pytest.approx(once[FIGURES].to_numpy())


def test_one_text_with_many_copies_is_asked_once_and_speaks_for_no_other(start):
    texts, truth = [*TEXTS, *["car soup"] * 600], np.vstack((TRUTH, [[0, 0, 1]] * 600))
    placed = start.on(texts)
    rows = placed.to_measure()
    assert np.count_nonzero(rows >= 900) == 1
    frame = placed.check(answers(rows, truth), measure=True).shares()
    assert frame.corrected.to_numpy() == pytest.approx(truth.mean(axis=0), abs=0.04)


def test_weights_change_the_shares_and_widen_the_intervals(measured):
    weights = np.where(np.arange(900) % 5, 1, 10) * (1 + TRUTH[:, 2])
    plain, frame = measured.shares(), measured.shares(weights)
    true = np.average(TRUTH, 0, weights)
    assert frame.share.to_numpy() == pytest.approx(np.average(measured.memberships, 0, weights))
    assert frame["count"].equals(plain["count"])
    assert ((frame.low < true) & (true < frame.high)).all()
    assert (frame.high - frame.low > plain.high - plain.low).all()
    assert measured.shares(np.full(900, 7))[FIGURES].to_numpy() == pytest.approx(
        plain[FIGURES].to_numpy()
    )


def test_the_base_can_leave_out_non_answers(start):
    placed = start.on([*TEXTS, *["", "n/a", "No comment.", "-"] * 25])
    frame = placed.shares(non_answers=False)
    assert frame.share.equals(start.shares().share)
    assert frame.attrs["base"] == "Base: 900 documents, without 100 non-answers."


def test_clusters_that_need_teaching_are_named_with_the_reason(measured):
    frame = measured.with_strictness("Parking", 1).shares()
    assert needs_teaching(frame)[0] == "Parking"
    assert "Food" not in needs_teaching(frame)
    assert "needs more teaching, because it misses too many" in explain(frame)[0]


def test_files_and_pickles_keep_the_sample(measured, tmp_path):
    measured.save(tmp_path / "saved")
    assert load_clusters(tmp_path / "saved").on(TEXTS).shares().equals(measured.shares())
    assert pickle.loads(pickle.dumps(measured)).shares().equals(measured.shares())


EDITS = (
    lambda result: result.check(answers_by_id(result, result.to_check(10))),
    lambda result: result.add(np.flatnonzero(result.measured)[:5], result.ids[0]),
    lambda result: result.with_strictness(result.ids[0], 0.5),
    lambda result: result.with_rule(result.ids[-1], "soup"),
    lambda result: result.merge(result.ids[:2]) if len(result.ids) > 1 else result,
    lambda result: result.group(result.ids[-2:]),
    lambda result: result.ungroup(result.ids[-1]),
    lambda result: result.check(answers_by_id(result, result.to_measure(20)), measure=True),
)


def answers_by_id(result, rows):
    return {row: [result.ids[row % len(result.ids)]] for row in rows}


@settings(max_examples=15)
@given(st.lists(st.sampled_from(EDITS), max_size=4))
def test_after_any_edits_no_cluster_has_learnt_from_what_measures_it(measured, edits):
    result = measured
    for edit in edits:
        result = edit(result)
    for cluster in result.placement.model.clusters:
        if cluster.classifier:
            lessons = (getattr(node, "lesson", None) for node in walk(cluster.classifier))
            taught = {key for lesson in lessons if lesson for key in lesson.keys}
            assert taught.isdisjoint(cluster.decisions[Source.SAMPLE].keys)
    frame = result.shares()
    valid = frame[frame.status == "measured"]
    assert ((valid.low <= valid.corrected) & (valid.corrected <= valid.high)).all()
    assert frame.drop(valid.index)[FIGURES].isna().all(axis=None)
