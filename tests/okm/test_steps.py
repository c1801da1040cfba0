"""The fast steps against OKM as the thesis words it."""

import json

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine

from orangecontrib.textclustering import OverlappingKMeans
from orangecontrib.textclustering.okm import Costs, assign
from orangecontrib.textclustering.okm.steps import update_plainly
from orangecontrib.textclustering.okm.weighted import WeightedCosts
from tests.samples import SHARED, needs_shared


def slow_cost(row, centres, clusters, metric, penalty):
    image = centres[clusters].mean(axis=0)
    if metric == "cosine":
        return len(clusters) ** penalty * (1 - row @ image / np.linalg.norm(image))
    return len(clusters) ** penalty * ((row - image) ** 2).sum()


def slow_assign(rows, centres, metric, penalty, previous):
    memberships = np.zeros((len(rows), len(centres)), bool)
    for i, row in enumerate(rows):

        def cost(clusters, row=row):
            return slow_cost(row, centres, clusters, metric, penalty)

        nearest = sorted(range(len(centres)), key=lambda j: cost([j]))
        chosen = nearest[:1]
        for j in nearest[1:]:
            if cost([*chosen, j]) >= cost(chosen):
                break
            chosen.append(j)
        if previous is not None and cost(np.flatnonzero(previous[i])) < cost(chosen):
            chosen = previous[i]
        memberships[i, chosen] = True
    return memberships


@given(
    st.integers(0, 10**6),
    st.integers(1, 6),
    st.sampled_from(["cosine", "euclidean"]),
    st.sampled_from([0, 0.05, 1.0]),
    st.sampled_from([np.array, sp.csr_matrix]),
)
def test_steps_agree_with_the_slow_version(seed, k, metric, penalty, form):
    random = np.random.default_rng(seed)
    rows, centres, memberships = random.normal(size=(25, 4)), random.normal(size=(k, 4)), None
    if metric == "cosine":
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    costs = Costs(form(rows), centres, metric, penalty)
    for _ in range(3):
        expected = slow_assign(rows, centres, metric, penalty, memberships)
        memberships = assign(costs, memberships)
        assert np.array_equal(memberships, expected)
        expected = update_plainly(rows, memberships, centres, penalty)
        costs = costs.updated(memberships)
        centres = costs.centres
        assert np.allclose(centres, expected)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([np.array, sp.csr_matrix]))
def test_the_euclidean_objective_never_rises(seed, weighted, form):
    rows = np.random.default_rng(seed).exponential(size=(40, 5)).round()
    model = OverlappingKMeans(
        4, "euclidean", 0.1, "random", max_iter=8, tol=0, random_state=seed, weighted=weighted
    )
    assert np.diff(model.fit(form(rows)).objective_history_).max() < 1e-9


def test_weighted_costs_are_the_documented_formula():
    random = np.random.default_rng(0)
    rows, centres, weights = random.normal(size=(5, 3)), *random.random((2, 4, 3))
    costs = WeightedCosts(rows, centres, "euclidean", 0.5, weights=weights, smoothing=1)
    expected = (rows - centres[[1, 3]].mean(axis=0)) ** 2 @ (weights[[1, 3]] ** 2).mean(axis=0)
    assert np.allclose(costs.of(np.arange(5), np.tile([1, 3], (5, 1))), 2**0.5 * expected)


@needs_shared
def test_every_reference_case_is_reproduced():
    emotions = pd.read_csv(SHARED / "corpora" / "emotions.csv").iloc[:, :72].to_numpy(float)
    data = {"iris": load_iris().data, "wine": load_wine().data, "emotions": emotions}
    cases = json.loads((SHARED / "reference" / "okm-cases.json").read_text(encoding="utf-8"))
    assert cases
    for case in cases:
        rows = data[case["data"]]
        if case["standardise"]:
            rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
        start = rows[case["start_rows"]]
        model = OverlappingKMeans(
            len(start), "euclidean", case["overlap_penalty"], start, 1, case["iterations"], tol=0
        ).fit(rows)
        assert np.allclose(model.cluster_centers_, case["centres"], rtol=0, atol=1e-6)
        assert model.objective_ == pytest.approx(case["objective"])
