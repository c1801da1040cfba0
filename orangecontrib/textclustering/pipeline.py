"""The whole job: from texts to named, overlapping clusters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .arrays import Bools
from .clustering import Clustering
from .errors import warn_of
from .naming import NamingOptions, Profiles, suggest_names
from .okm import OverlappingKMeans
from .progress import Progress, part, silent
from .text import count_terms, tokenize
from .weighting import TermWeighting, fit_weights


@dataclass(frozen=True, eq=False)
class DocumentClusters(Clustering):
    """Named clusters of texts, which can also take in new texts."""

    #: The code of the language that the texts were read as.
    language: str
    terms: list[str]
    weighting: TermWeighting
    model: OverlappingKMeans

    def predict(self, texts: Iterable[str]) -> Bools:
        """(texts, clusters) the clusters that each text is in."""
        return self.place(texts).memberships

    def place(self, texts: Iterable[str]) -> Clustering:
        """Put texts in these clusters, with strengths. A text of unknown words is in none."""
        counts = count_terms(tokenize(texts, self.language, detect=False)).for_keys(self.terms)
        if not counts.shape[0]:
            return Clustering(self.memberships[:0], self.strengths[:0], self.names)
        return Clustering(*self.model.place(self.weighting.transform(counts)), self.names)


def cluster_documents(
    texts: Iterable[str],
    n_clusters: int | str = "auto",
    language: str = "en",
    random_state: int | None = 0,
    *,
    overlap: float = 0.5,
    banned_words: Sequence[str] = (),
    progress: Progress = silent,
) -> DocumentClusters:
    """Sort texts into overlapping clusters, largest first, and name them.

    Every text keeps its row; one with no usable word is in no cluster. `overlap` goes from 0 (one
    cluster for each text) to 1. No name will hold one of the `banned_words`.
    Unusable input raises `InputError`; anything else worth knowing is a `DataNotice` warning.
    """
    options = NamingOptions(banned_words=banned_words)
    tokens = tokenize(texts, language, part(progress, 0, 0.4))
    counts = count_terms(tokens)
    progress(0.42)
    weighting, weights = fit_weights(counts.matrix)
    progress(0.45)
    model = OverlappingKMeans(n_clusters, overlap=overlap, random_state=random_state)
    model.fit(weights, progress=part(progress, 0.45, 0.8))
    del weights  # naming needs as much memory again
    progress(0.8)
    names = suggest_names(Profiles(tokens, model.memberships_), options, part(progress, 0.8, 1))
    result = DocumentClusters(
        model.memberships_,
        model.strengths_,
        [name.text for name in names],
        tokens.language.code,
        counts.keys,
        weighting,
        model,
    )
    warn_of([*tokens.notices, *result.unclustered_notices()])
    return result
