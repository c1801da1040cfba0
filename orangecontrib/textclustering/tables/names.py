"""Name the clusters of a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table

from ..arrays import Floats, dense
from ..clustering import Clustering
from ..errors import InputError
from ..naming import ClusterName, NamingOptions, Profiles, suggest_names
from ..progress import Progress, part
from ..text import Tokens
from ..text.words import stem_words
from ..topics.summaries import Quote, as_text, summarize
from .building import TERM_MARK, free_names, marked, new_table
from .preprocessed import read_tokens
from .read_clusters import ClusterColumns
from .terms import term_of
from .texts import TextSource, strings
from .write_clusters import write_clustering


@dataclass(frozen=True, eq=False)
class Renamed:
    """Reads a clustering from a table, and gives it other names."""

    read: Callable[[Table], Clustering]
    names: list[str]

    def __call__(self, data: Table) -> Clustering:
        return replace(self.read(data), names=self.names)


@dataclass(frozen=True, eq=False)
class NamedTable:
    """The clusters of a table, with names."""

    data: Table
    columns: ClusterColumns
    source: TextSource
    tokens: Tokens
    #: With the new names.
    clustering: Clustering
    former_names: list[str]
    suggestions: list[ClusterName]
    summaries: list[list[Quote]]
    notices: tuple[str, ...]

    @classmethod
    def fit(
        cls,
        data: Table,
        columns: ClusterColumns,
        source: TextSource,
        options: NamingOptions,
        centroids: Table | None,
        progress: Progress,
    ) -> "NamedTable":
        former = columns(data)
        if not former.memberships.any():
            raise InputError(f'No document is in any cluster of "{columns.title}".')
        tokens = read_tokens(data, source, part(progress, 0, 0.5))
        notices, weights = tokens.notices, None
        if centroids is not None:
            weights = _weights_by_stem(centroids, former, tokens)
            if weights is None:
                notices += (
                    "The centroids are not those of these clusters, or not over words. "
                    "The means of the documents are used instead.",
                )
        terms = marked(data.domain, TERM_MARK)
        options = replace(
            options, scheme=terms[0].attributes.get("scheme", "tf") if terms else "tf"
        )
        progress(0.5)
        profiles = Profiles(tokens, former.memberships, options.weighting(), weights)
        found = suggest_names(profiles, options, part(progress, 0.5, 0.8))
        quotes = summarize(source.texts(data), profiles, part(progress, 0.8, 1))
        names = [
            new.text if new.top_words else old for new, old in zip(found, former.names, strict=True)
        ]
        clustering = replace(former, names=free_names(names))
        return cls(
            data,
            columns,
            source,
            tokens,
            clustering,
            former.names,
            found,
            quotes,
            notices,
        )

    def output(self, keep_terms: bool) -> Table:
        """The table, with the names in place of C1, C2..."""
        result = write_clustering(
            self.data,
            self.clustering,
            Renamed(self.columns, self.clustering.names),
            self.columns.method,
            replaced=self.columns.replaceable(self.data),
            keep_terms=keep_terms,
        )
        self.source.remember(result)
        return result

    def runners_up(self) -> list[str]:
        return ["; ".join(name.runners_up) for name in self.suggestions]

    def top_words(self) -> list[str]:
        return [", ".join(list(name.top_words)[:10]) for name in self.suggestions]

    def table(self) -> Table:
        """A row for each cluster."""
        texts = {
            "Name": self.clustering.names,
            "Cluster": self.former_names,
            "Runners-up": self.runners_up(),
            "Top words": self.top_words(),
            "Summary": list(map(as_text, self.summaries)),
        }
        return new_table("Names", {"Size": self.clustering.sizes}, texts)


def read_phrases(phrases: Table) -> list[str]:
    """The phrases of a table: its column of words, or else its first of strings."""
    candidates = [variable for variable in phrases.domain.metas if variable.is_string]
    words = [variable for variable in candidates if variable.attributes.get("type") == "words"]
    if not candidates:
        raise InputError("The Phrases input has no column of text. Connect a Phrase Extractor.")
    return [phrase for phrase in strings(phrases, (words or candidates)[0]) if phrase]


def _weights_by_stem(
    centroids: Table, clustering: Clustering, tokens: Tokens
) -> dict[str, Floats] | None:
    """Each stem's weight in each centroid, or None if the centroids do not fit the clusters."""
    terms = marked(centroids.domain, TERM_MARK)
    if len(centroids) != len(clustering.names) or not terms:
        return None
    rows = np.arange(len(centroids))
    for variable in centroids.domain.metas:  # the centroids may have been sorted
        labels = strings(centroids, variable)
        if variable.is_discrete and sorted(labels) == sorted(clustering.names):
            rows = np.array([labels.index(name) for name in clustering.names])
    matrix = np.nan_to_num(dense(centroids.X))[rows]
    stems = stem_words([term_of(variable) for variable in terms], tokens.language)
    weights: dict[str, Floats] = {}
    for variable, stem in zip(terms, stems, strict=True):
        weights[stem] = weights.get(stem, 0) + matrix[:, centroids.domain.index(variable)]
    known = weights.keys() & set(tokens.stems)
    return weights if 2 * len(known) > len(weights) else None
