import numpy as np
import pandas as pd
import pytest

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.analysis.ratings import rank_by_rating
from orangecontrib.textclustering.base.clustering import Clustering, numbered
from orangecontrib.textclustering.datasets import NEXT_SURVEY, SURVEY


def clustering(memberships, names=None):
    memberships = np.asarray(memberships, bool)
    return Clustering(memberships, 1.0 * memberships, names or numbered(memberships.shape[1]))


def test_clusters_go_from_the_lowest_ratings_to_the_highest():
    random = np.random.default_rng(0)
    memberships = random.random((600, 4)) < [0.2, 0.2, 0.2, 0]
    ratings = 3 + memberships @ [1, 0, -1, 0] + random.normal(size=600)
    ratings[:10] = np.nan
    frame = rank_by_rating(clustering(memberships, ["up", "level", "down", "empty"]), ratings)
    assert frame.index.tolist() == ["down", "level", "up", "empty"]
    assert frame.is_clear.tolist() == [True, False, True, False]
    assert frame.low["up"] < 1 < frame.high["up"]
    assert frame["mean"]["up"] == pytest.approx(np.nanmean(ratings[memberships[:, 0]]))
    assert frame.attrs["base"].endswith("leaves out 10 documents with no rating.")


def test_weights_change_the_means():
    frame = rank_by_rating(clustering([[1], [1], [0], [0]]), [1, 5, 3, 3], [3, 1, 1, 1])
    assert frame.difference.item() == -1


def test_chance_is_seldom_called_clear_even_for_small_clusters_and_uneven_weights():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        found = clustering(random.random((300, 20)) < np.geomspace(0.01, 0.3, 20))
        ratings = random.choice(5, 300, p=[0.05, 0.05, 0.05, 0.15, 0.7])
        alarms += rank_by_rating(found, ratings, random.lognormal(0, 0.7, 300)).is_clear.any()
    assert alarms <= 5


def test_ratings_that_cannot_be_used_are_refused():
    for ratings, cause in (([np.nan] * 2, "No document"), (["good", "bad"], "must be a number")):
        with pytest.raises(InputError, match=cause):
            rank_by_rating(clustering([[1], [0]]), ratings)


def test_the_fictional_surveys_have_the_same_columns_and_no_id_in_common():
    first, second = pd.read_csv(SURVEY), pd.read_csv(NEXT_SURVEY)
    assert (
        list(first) == list(second) == "id answer rating membership date weight suggestion".split()
    )
    assert pd.concat([first, second]).id.is_unique
    assert first.date.max() < second.date.min()
