"""Call each input of a comparison by what it ran."""

from collections.abc import Mapping

from ..analysis.comparison import Method
from ..analysis.factors import Factors, differing, factors_of, label, phrases
from ..analysis.measures import BASELINES
from ..base.arrays import count_true
from ..base.clustering import Clustering, free_names
from .inputs import Input


def describe_methods(results: Mapping[Input, Clustering]) -> list[Method]:
    """Name some results. Those of one kind are told apart by their factors, or else their widgets.

    Parameters
    ----------
    results : dict of Input to Clustering
        The clusters that were read from each input.

    Returns
    -------
    methods : list of Method
    """
    origins = [each.sender.origin for each in results]
    described = [_title_and_factors(*result) for result in results.items()]
    methods = []
    names, labels = list(BASELINES), list(BASELINES)
    for each, origin, (title, factors) in zip(results, origins, described, strict=True):
        alike = [own for other, own in described if other == title]
        if alike.count(factors) > 1:
            # The clusters of one widget may arrive twice, once as they are and once edited.
            title = (each.sender if origins.count(origin) > 1 else origin).title or title
        names += free_names([", ".join([title, *phrases(factors, differing(alike))])], names)
        labels += free_names([label(title, factors, differing(alike))], labels)
        methods.append(
            Method(results[each], names[-1], labels[-1], factors, each.record, origin.is_renamed)
        )
    return methods


def _title_and_factors(source: Input, clustering: Clustering) -> tuple[str, Factors]:
    columns, origin = source.result, source.sender.origin
    assert columns is not None
    algorithm = columns.method.split(", ")[0]
    if columns.method == columns.title:  # the columns do not say what made them
        algorithm = origin.title or columns.title
    factors = factors_of(algorithm, columns.settings)
    factors["number of clusters"] = f"k = {count_true(clustering.sizes)}"
    return origin.title if origin.is_renamed else algorithm, factors
