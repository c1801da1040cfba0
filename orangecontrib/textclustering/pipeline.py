"""The whole job: from texts to named, overlapping clusters."""

from collections.abc import Sequence

from .documents import Documents, Texts
from .errors import InputError, warn_of
from .estimator import OverlappingKMeans
from .model.clusters import ClusterModel
from .model.divisions import ByCentres, usable_rows
from .model.spaces import Vectors, weigh_words
from .naming import NamingOptions
from .progress import Progress, part, silent
from .results import ClusteredDocuments


def cluster_documents(
    texts: Texts,
    n_clusters: int | str = "auto",
    language: str = "en",
    random_state: int | None = 0,
    *,
    overlap: float = 0.5,
    banned_words: Sequence[str] = (),
    progress: Progress = silent,
) -> ClusteredDocuments:
    """Sort texts into overlapping clusters, largest first, and name them.

    Every text keeps its row; one with no usable word is in no cluster. `overlap` goes from 0 (one
    cluster for each text) to 1. No name will hold one of the `banned_words`.
    Unusable input raises `InputError`; anything else worth knowing is a `DataNotice` warning.
    """
    naming = NamingOptions(banned_words=banned_words)
    documents = Documents.of(texts, language)
    vectors = weigh_words(documents, part(progress, 0, 0.45))
    okm = OverlappingKMeans(n_clusters, overlap=overlap, random_state=random_state)
    result = find_clusters(documents, vectors, okm, part(progress, 0.45, 0.8))
    result = result.named(naming, part(progress, 0.8, 1))
    warn_of([*documents.notices, *okm.notices_, *result.unclustered_notices()])
    return result


def find_clusters(
    documents: Documents, vectors: Vectors, okm: OverlappingKMeans, progress: Progress = silent
) -> ClusteredDocuments:
    """Run OKM on any vectors of the documents. The clusters are called C1, C2..."""
    usable = usable_rows(vectors.space, vectors.rows)
    if not usable.any():
        raise InputError("No document has any term. Check the text column and the weighting.")
    rows = vectors.rows if okm.metric == "cosine" else vectors.rows[usable]  # cosine skips them
    division = ByCentres(vectors.space, okm.learn(rows, progress, vectors.memo).centres_)
    model = ClusterModel.of(division, vectors.space, okm.n_clusters_)
    matches = [division.match_rows(vectors.rows)]
    strengths = ClusteredDocuments.of(model, documents, matches).median_strengths()
    for cluster, usual in zip(model.clusters, strengths, strict=True):
        model = model.changed(cluster.id, usual_strength=usual)
    return ClusteredDocuments.of(model, documents, matches, okm)
