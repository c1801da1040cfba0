from math import log

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.utils.estimator_checks import parametrize_with_checks

from orangecontrib.textclustering import InputError, TermWeighting

COUNTS = np.array([[3, 1, 0, 0], [1, 0, 1, 0], [2, 0, 2, 0], [0, 0, 0, 0]])
IDF = np.array([log(4 / 3), log(4), log(2), 0])
TF = np.array([[0.75, 0.25, 0, 0], [0.5, 0, 0.5, 0], [0.5, 0, 0.5, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("form", [np.array, sp.csr_matrix, sp.coo_array])
@pytest.mark.parametrize(
    ("scheme", "expected"),
    [("presence", COUNTS > 0), ("tf", TF), ("idf", (COUNTS > 0) * IDF), ("tfidf", TF * IDF)],
)
def test_schemes_are_the_formulas_of_the_thesis(scheme, expected, form):
    counts = form(COUNTS)
    weights = TermWeighting(scheme, sublinear=False, unit_length=False).fit_transform(counts)
    assert sp.issparse(weights) == sp.issparse(counts)
    assert np.allclose(sp.csr_matrix(weights).toarray(), expected)
    assert np.array_equal(sp.csr_matrix(counts).toarray(), COUNTS)


def test_the_default_is_log_counts_times_idf_at_unit_length():
    first = np.array([(1 + log(3)) * IDF[0], IDF[1], 0, 0])
    assert np.allclose(TermWeighting().fit_transform(COUNTS)[0], first / np.linalg.norm(first))


@pytest.mark.parametrize(
    ("limits", "kept"),
    [
        ({"min_df": 2}, "ac"),
        ({"max_df": 0.5}, "bcd"),
        ({"max_df": 1}, "bd"),
        ({"max_terms": 1}, "c"),
    ],
)
def test_limits_drop_terms(limits, kept):
    weighting = TermWeighting(**limits).fit(COUNTS)
    assert "".join(weighting.get_feature_names_out(list("abcd"))) == kept
    assert weighting.transform(COUNTS).shape == (4, len(kept))


@pytest.mark.parametrize("options", [{"scheme": "bm25"}, {"min_df": 9}, {"max_terms": 0}])
def test_useless_settings_are_refused(options):
    with pytest.raises(InputError):
        TermWeighting(**options).fit(COUNTS)


@parametrize_with_checks([TermWeighting()])
def test_it_is_a_scikit_learn_transformer(estimator, check):
    check(estimator)
