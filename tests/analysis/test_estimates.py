"""The statistics of corrected shares, by simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.clusters.estimates import (
    effective_size,
    estimate_accuracy,
    estimate_share,
    odds_of_being_left,
    wilson,
)


def measured(members, truth, weights, rows):
    known = np.full(len(truth), np.nan)
    known[rows] = truth[rows]
    given = members, known, weights, 1.0 * ~np.isnan(known)
    figures = *estimate_share(*given), *estimate_accuracy(*given)
    return pd.Series(figures, ["corrected", "low", "high", "precision", "recall"])


@pytest.mark.parametrize(
    ("size", "share", "spread"), [(3000, 0.25, 0), (3000, 0.03, 0), (300, 0.15, 0), (3000, 0.2, 1)]
)
def test_intervals_cover_the_true_share_and_beat_the_sample_alone(size, share, spread):
    random = np.random.default_rng(0)
    covered, widths, errors = [], [], []
    for _ in range(200):
        truth = random.random(size) < share
        members = random.random(size) < np.where(truth, 0.8, share / 8)
        weights = random.lognormal(0.5 * spread * truth, spread)
        rows = random.permutation(size)[:200]
        found, true = measured(members, truth, weights, rows), np.average(truth, weights=weights)
        alone = np.average(truth[rows], weights=weights[rows])
        low, high = wilson(alone, effective_size(weights[rows]))
        covered.append(found.low - 1e-9 <= true <= found.high + 1e-9)
        widths.append((found.high - found.low) / (high - low))
        errors.append(found.corrected - true)
    assert np.mean(covered) >= 0.92
    assert np.mean(widths) <= 0.8
    assert abs(np.mean(errors)) < 0.005


def test_when_all_is_checked_the_figures_are_exact():
    members, truth = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0]], bool)
    found = measured(np.tile(members, 4), np.tile(truth, 4), np.ones(32), np.arange(32))
    assert found.low == found.corrected == found.high == 5 / 8
    assert (found.precision, found.recall) == (3 / 4, 3 / 5)


def test_a_sample_without_a_member_gives_no_precision_and_a_wide_interval():
    members = np.arange(1000) >= 980
    found = measured(members, members, np.ones(1000), np.arange(200))
    assert np.isnan([found.precision, found.recall]).all()
    assert found.low < 0.005 < found.corrected == pytest.approx(0.02)
    assert found.high > 0.02


def test_a_text_with_many_copies_stands_for_no_other():
    odds = odds_of_being_left(np.array([300, *[1] * 1000]), 101)
    assert odds[0] < 1e-9
    assert odds[1] == pytest.approx(9)


def test_wilsons_interval_is_scipys():
    for hits in (0, 7, 40):
        assert wilson(hits / 40, 40) == pytest.approx(
            binomtest(hits, 40).proportion_ci(0.95, "wilson")
        )


def test_a_base_states_what_it_leaves_out():
    members = np.array([[1], [0], [1], [1], [1]], bool)
    assert Base.of(5).statement == "Base: 5 documents."
    base = Base.of(5, [3, 1, np.nan, 1, 0], np.arange(5) == 3)
    assert (base.shares(members), base.counts(members)) == (0.75, 1)
    assert base.statement == (
        "Base: 2 documents, without 1 non-answer and 2 with no weight; weighted (effective size 2)."
    )


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1], "each of the 2"),
        ([1, -2], "negative"),
        ([0, np.nan], "0 or missing"),
        ([1, np.inf], "infinite"),
        (["a", "b"], "a number"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(InputError, match=cause):
        Base.of(2, weights)
