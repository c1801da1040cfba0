import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from orangecontrib.textclustering import DataNotice, InputError, OverlappingKMeans
from orangecontrib.textclustering.okm import THESIS_SETTINGS
from tests.samples import groups, true_groups

IRIS = load_iris().data


@parametrize_with_checks(
    [
        OverlappingKMeans(),
        OverlappingKMeans(3, "euclidean"),
        OverlappingKMeans(2, init="random", weighted=True),
    ],
)
def test_it_is_a_scikit_learn_estimator(estimator, check):
    if check.func.__name__ in ("check_estimator_sparse_array", "check_estimator_sparse_matrix"):
        pytest.xfail("these want one label a row from predict, which gives a set")
    check(estimator)


def test_no_overlap_is_k_means():
    start = IRIS[[0, 60, 120]]
    ours = OverlappingKMeans(3, "euclidean", init=start, overlap=0, tol=0).fit(IRIS)
    theirs = KMeans(3, init=start, n_init=1, tol=0).fit(IRIS)
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert np.array_equal(ours.memberships_, theirs.labels_[:, None] == np.arange(3))


def test_overlap_grows_up_to_plain_okm_whatever_the_units():
    def memberships(rows, **options):
        return OverlappingKMeans(3, "euclidean", **options).fit(rows).memberships_

    counts = [memberships(IRIS, overlap=amount).sum() for amount in (0, 0.1, 0.5, 1)]
    assert 150 == counts[0] < counts[1] < counts[2] <= counts[3]
    assert np.array_equal(memberships(IRIS, overlap=1), memberships(IRIS, overlap_penalty=0))
    starts = [memberships(rows, init=rows[::50]) for rows in (IRIS, IRIS * 1000 + 1e11)]
    assert np.array_equal(*starts)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_the_number_of_clusters_is_found(metric):
    rows, labels = make_blobs(300, 20, centers=5, random_state=0)
    model = OverlappingKMeans(metric=metric).fit(rows)
    assert groups(model.memberships_) == true_groups(labels)
    assert next(iter(model.n_clusters_merits_)) == 5


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("filled", [0.3, 1])
def test_sparse_and_dense_rows_give_the_same_clusters(metric, weighted, filled):
    random = np.random.default_rng(0)
    rows = (1 + random.normal(size=(200, 12))) * (random.random((200, 12)) < filled)
    first, second = (
        OverlappingKMeans(4, metric, weighted=weighted).fit(form(rows))
        for form in (np.array, sp.csr_matrix)
    )
    assert np.array_equal(first.memberships_, second.memberships_)
    assert np.array_equal(first.strengths_, second.strengths_)


def test_restarts_keep_the_lowest_objective():
    objectives = [
        OverlappingKMeans(6, "euclidean", init="random", n_init=n).fit(IRIS).objective_
        for n in (1, 10)
    ]
    assert objectives[1] < objectives[0]


def test_the_thesis_stops_on_its_own_distortion():
    settings = THESIS_SETTINGS | {"metric": "euclidean"}
    model = OverlappingKMeans(3, **settings).fit(IRIS)
    changes = np.abs(np.diff(model.objective_history_)) / (150 * 3)
    assert changes[-1] <= 0.001 < changes[:-1].min()


def test_more_clusters_than_distinct_rows_gives_as_many_as_can_be():
    with pytest.warns(DataNotice, match="Only 3 of the 8"):
        model = OverlappingKMeans(8).fit(np.repeat(np.eye(3), 5, axis=0))
    assert model.memberships_.sum(axis=0).tolist() == [5, 5, 5]


@given(
    st.integers(0, 10**6),
    st.integers(1, 30),
    st.sampled_from(["auto", 1, 2, 5, 40]),
    st.sampled_from(["cosine", "euclidean"]),
    st.sampled_from(["informed", "random"]),
    st.sampled_from([np.array, sp.csr_matrix]),
)
def test_any_small_data_gives_valid_clusters_in_any_order(seed, n, k, metric, init, form):
    random = np.random.default_rng(seed)
    rows = random.poisson(0.5, (n, 5)) + np.eye(n, 5)
    order = random.permutation(n)
    model = OverlappingKMeans(k, metric, init=init).fit(form(rows))
    shuffled = OverlappingKMeans(k, metric, init=init).fit(form(rows[order]))
    assert model.memberships_.any(axis=0).all()
    assert ((model.strengths_ >= 0) & (model.strengths_ <= 1)).all()
    assert np.array_equal(model.predict(form(rows)), model.memberships_)
    assert np.array_equal(shuffled.memberships_, model.memberships_[order])


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 0},
        {"n_clusters": 2.5},
        {"metric": "l1"},
        {"overlap": 2},
        {"init": IRIS[:2, :2]},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        OverlappingKMeans(**options).fit(IRIS)


def test_centres_beyond_memory_are_refused():
    with pytest.raises(InputError, match="Lower the number of clusters or of terms"):
        OverlappingKMeans(500).fit(sp.eye(600, 1_000_000, format="csr"))
