from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2
from sklearn.metrics import adjusted_rand_score, cohen_kappa_score, normalized_mutual_info_score

from benchmarks.statistics import simulate_intervals
from orangecontrib.textclustering import InputError, compare_clusterings
from orangecontrib.textclustering.analysis import pairs
from orangecontrib.textclustering.analysis.grades import Grade, GradeBook
from orangecontrib.textclustering.analysis.internal import all_in_one, cohesion, shuffled
from orangecontrib.textclustering.analysis.intervals import evidence
from orangecontrib.textclustering.analysis.measures import MAIN_SCORES
from orangecontrib.textclustering.analysis.ranks import rank_test
from orangecontrib.textclustering.analysis.scores import Scorer
from orangecontrib.textclustering.base.progress import silent
from tests.samples import SHARED, needs_shared


def sets(text, n=7):
    return np.array([[str(item) in each for each in text.split()] for item in range(1, n + 1)])


def slow_scores(truth, found):
    """Every pair, one at a time."""
    n, t, f = len(truth), truth.astype(int) @ truth.T, found.astype(int) @ found.T
    both = [(t[i, j], f[i, j]) for i, j in combinations(range(n), 2)]
    right = sum(a > 0 and b > 0 for a, b in both)
    agree = np.mean([a == b for a, b in both])
    chance = sum(
        np.mean([a == c for a, _ in both]) * np.mean([b == c for _, b in both]) for c in range(20)
    )
    f = f + np.diag(f.diagonal() == 0)

    def bcubed(whole):
        shares = [
            [min(t[i, j], f[i, j]) / whole[i, j] for j in range(n) if whole[i, j]] for i in range(n)
        ]
        return np.mean([np.mean(each) if each else 0 for each in shares])

    return {
        "pairwise_precision": right / max(sum(b > 0 for _, b in both), 1),
        "pairwise_recall": right / max(sum(a > 0 for a, _ in both), 1),
        "omega": 1 if chance == 1 else (agree - chance) / (1 - chance),
        "bcubed_precision": bcubed(f),
        "bcubed_recall": bcubed(t),
    }


@pytest.mark.parametrize("subset_cost", [0, 1, 1000], ids=["subsets", "mixed", "one by one"])
@given(seed=st.integers(0, 10**6), n=st.integers(2, 40), density=st.floats(0, 0.8))
def test_scores_agree_with_counting_every_pair(subset_cost, seed, n, density):
    random = np.random.default_rng(seed)
    truth, found = random.random((n, 4)) < density, random.random((n, 5)) < 0.3
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_FEW_KINDS", 0)
        patch.setattr(pairs, "_SUBSET_COST", subset_cost)
        scores = compare_clusterings(truth, found)
    for key, expected in slow_scores(truth, found).items():
        assert scores[key] == pytest.approx(expected, abs=1e-9), key


def test_a_case_worked_by_hand():
    scores = compare_clusterings(sets("123 34", 4), sets("12 34", 4), beta=2)
    assert scores["pairwise_precision"] == 1
    assert scores["pairwise_recall"] == 0.5
    assert scores["pairwise_f1"] == pytest.approx(2 / 3)
    assert scores["pairwise_f"] == pytest.approx(5 / 9)
    assert scores["best_match_f1"] == pytest.approx(((3 * 0.8 + 2) / 5 + 0.9) / 2)


@given(seed=st.integers(0, 10**6), n_found=st.integers(1, 4))
def test_agreement_is_the_best_one_to_one_mean_of_cohens_kappas(seed, n_found):
    random = np.random.default_rng(seed)
    truth, found = random.random((40, 3)) < [0.6, 0.4, 0.3], random.random((40, n_found)) < 0.4
    kappas = np.zeros((3, max(n_found, 3)))
    kappas[:, :n_found] = [[cohen_kappa_score(t, f) for f in found.T] for t in truth.T]
    means = [
        np.average(kappas[range(3), match], weights=truth.sum(axis=0))
        for match in permutations(range(kappas.shape[1]), 3)
    ]
    assert compare_clusterings(truth, found)["agreement"] == pytest.approx(max(means))


def test_one_big_cluster_has_no_agreement():
    assert compare_clusterings(sets("123456 17"), all_in_one(7))["agreement"] == pytest.approx(0)


@needs_shared
def test_the_reference_scores_are_reproduced():
    lines = (SHARED / "reference" / "README.md").read_text(encoding="utf-8").splitlines()
    rows = [line.strip("| ").split("|") for line in lines if line.startswith("| 1")]
    keys = "pairwise_precision pairwise_recall bcubed_precision bcubed_recall omega onmi".split()
    assert len(rows) == 5
    for found, *expected in rows:
        scores = compare_clusterings(sets("123 1245 67"), sets(found))
        assert [scores[key] for key in keys] == pytest.approx(list(map(float, expected)), abs=1e-4)


def test_a_perfect_clustering_scores_one():
    truth = sets("123 1245 67")
    scores = compare_clusterings(truth, truth[:, ::-1])
    assert [scores[key] for key in scores.keys() - {"ari", "nmi"}] == pytest.approx([1] * 12)


@pytest.mark.parametrize("sides", [("123 4567", "1234 4567"), ("1234 4567", "123 4567")])
def test_ari_and_nmi_are_not_given_where_either_side_overlaps(sides):
    scores = compare_clusterings(*map(sets, sides))
    assert {key for key, score in scores.items() if np.isnan(score)} == {"ari", "nmi"}


@pytest.mark.parametrize("found", [np.zeros((7, 0), bool), np.zeros((7, 2), bool), all_in_one(7)])
@pytest.mark.parametrize("truth", [sets("123 45"), all_in_one(7), np.zeros((7, 1), bool)])
def test_degenerate_clusterings_have_defined_scores(truth, found):
    assert np.isfinite(list(compare_clusterings(truth, found).values())).all()


@pytest.mark.parametrize("found", [np.ones((6, 2), bool), np.arange(7), np.full((7, 2), 0.5)])
def test_what_is_no_clustering_of_the_same_documents_is_refused(found):
    with pytest.raises(InputError):
        compare_clusterings(sets("123 45"), found)


def test_the_random_baseline_keeps_sizes_and_ignores_row_order():
    truth, found = np.random.default_rng(0).random((2, 50, 3)) < 0.4
    assert np.array_equal(shuffled(found, truth).sum(axis=0), found.sum(axis=0))
    backward = compare_clusterings(truth[::-1], shuffled(found[::-1], truth[::-1]))
    forward = compare_clusterings(truth, shuffled(found, truth))
    assert forward == pytest.approx(backward, nan_ok=True)


def test_cohesion_is_one_for_clusters_of_equal_rows():
    rows, found = np.repeat(np.eye(2), 2, axis=0), sets("12 34", 4)
    assert cohesion(rows, found) == cohesion(rows, found, "euclidean") == 1
    assert cohesion(rows, all_in_one(4)) == pytest.approx(0.5**0.5)
    assert cohesion(rows, all_in_one(4), "euclidean") == 0


def test_ari_and_nmi_are_scikit_learns_where_nothing_overlaps():
    labels, found = np.random.default_rng(0).integers(4, size=(2, 200))
    found[:100] = labels[:100]
    scores = compare_clusterings(labels[:, None] == range(4), found[:, None] == range(5))
    assert scores["ari"] == pytest.approx(adjusted_rand_score(labels, found))
    assert scores["nmi"] == pytest.approx(normalized_mutual_info_score(labels, found))


@given(seed=st.integers(0, 10**6), share=st.floats(0.05, 0.9))
def test_unclustered_documents_are_never_scored_as_one_cluster(seed, share):
    random = np.random.default_rng(seed)
    labels, found = random.integers(4, size=(2, 60))
    left_out = random.random(60) < share
    alone = np.where(left_out, 4 + np.arange(60), found)
    scores = compare_clusterings(labels[:, None] == range(4), alone[:, None] == range(4))
    as_singletons = compare_clusterings(labels[:, None] == range(4), alone[:, None] == range(64))
    for key in ("omega", "ari", "nmi", "pairwise_f", "bcubed_f1"):
        assert scores[key] == pytest.approx(as_singletons[key]), key
    assert scores["ari"] == pytest.approx(adjusted_rand_score(labels, alone))


def test_intervals_cover_the_truth_and_equal_methods_seldom_differ():
    for covered, false_alarms in simulate_intervals(150, 100, MAIN_SCORES).values():
        assert covered >= 0.88
        assert false_alarms <= 0.12


@pytest.mark.parametrize("subset_cost", [0, 1000], ids=["subsets", "one by one"])
@pytest.mark.parametrize("overlap", [0, 0.08])
def test_the_jackknife_equals_scoring_again_without_each_document(
    monkeypatch, subset_cost, overlap
):
    monkeypatch.setattr(pairs, "_FEW_KINDS", 0)
    monkeypatch.setattr(pairs, "_SUBSET_COST", subset_cost)
    random = np.random.default_rng(0)
    truth = (random.integers(3, size=(60, 1)) == range(3)) | (random.random((60, 3)) < overlap)
    found = np.where(random.random((60, 1)) < 0.2, random.permutation(truth), truth)
    found[:3] = False
    scorer = Scorer(truth, found, 2, silent)
    again = [
        compare_clusterings(np.delete(truth, row, 0), np.delete(found, row, 0), 2)
        for row in range(60)
    ]
    for key, by_kind in scorer.without_each(silent).items():
        expected = [scores[key] for scores in again]
        assert by_kind[scorer.kinds.of_documents] == pytest.approx(expected, nan_ok=True), key


def test_an_interval_does_not_jump_where_onmi_starts_to_count_a_match():
    rows = np.arange(200)[:, None]
    onmi = evidence(rows < 3, [rows < size for size in range(8, 14)])["onmi"]
    assert onmi.values.min() == 0 < onmi.values.max()
    assert onmi.margins.max() < 0.5


@given(seed=st.integers(0, 10**6))
def test_intervals_depend_neither_on_any_order_nor_on_other_methods(seed):
    random = np.random.default_rng(seed)
    truth, first, second, third = random.random((4, 30, 3)) < 0.4
    rows = random.permutation(30)
    two = evidence(truth, [first, second])
    three = evidence(truth[rows], [third[rows], second[rows], first[rows]])
    for key in MAIN_SCORES:
        assert two[key].margins == pytest.approx(three[key].margins[[2, 1]])
        assert two[key].difference(0, 1).margin == pytest.approx(three[key].difference(2, 1).margin)


def test_the_rank_test_is_friedmans_with_nemenyis_critical_difference():
    scores = np.arange(4.0)[:, None] + np.zeros(14)
    mean_ranks, finding = rank_test(scores)
    assert mean_ranks.tolist() == [4, 3, 2, 1]
    assert "p < 0.001" in finding
    assert f"more than {2.569 * np.sqrt(20 / 84):.2f} apart" in finding
    assert f"p = {chi2.sf(3 * 3, 3):.3f}" in rank_test(scores[:, :3])[1]
    assert "may be chance" in rank_test(np.ones((3, 5)))[1]


def test_two_methods_need_six_corpora_to_differ():
    scores = np.array([np.zeros(6), np.arange(1, 7)])
    assert "differ by more than chance" in rank_test(scores)[1]
    assert "at least six corpora" in rank_test(scores[:, :5])[1]


def test_agreement_of_graders_is_weighted_kappa():
    given = {"A": [0, 1, 2, 2], "B": [0, 1, 2, 1], "C": []}
    book = GradeBook(Grade("", str(n), who, g) for who in given for n, g in enumerate(given[who]))
    assert book.agreement() == ["A and B agree on 75% of 4 names; weighted κ = 0.80."]
