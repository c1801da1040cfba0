"""The whole job: from texts to named, overlapping clusters."""

from collections.abc import Sequence
from dataclasses import replace

from .base.errors import InputError, warn_of
from .base.progress import Progress, part, silent
from .clusters.divisions import usable_rows
from .clusters.editing import ClusteredDocuments
from .clusters.fitting import fit_division, fit_model, vectors_in
from .clusters.joint import sample_notices, with_meaning
from .clusters.known import Known, checked_names, keywords, known_division, seeds
from .clusters.model import ClusterModel
from .clusters.spaces import Vectors, weigh_words
from .clusters.vocabulary import wider_space
from .naming import NamingOptions
from .okm.k_means import OverlappingKMeans
from .text.documents import Documents, Texts
from .text.meaning import asked_model

#: Of the documents. If known clusters leave fewer, those are strays and call for no others.
_FEWEST_LEFT = 0.05


def cluster_documents(
    texts: Texts,
    n_clusters: int | str = "auto",
    language: str = "en",
    random_state: int | None = 0,
    *,
    overlap: float = 0.5,
    banned_words: Sequence[str] = (),
    meaning: bool | str = False,
    known: Known | None = None,
    progress: Progress = silent,
) -> ClusteredDocuments:
    """Sort texts into overlapping clusters, largest first, and name them.

    Every text keeps its row; one with no usable word is in no cluster. `overlap` goes from 0 (one
    cluster for each text) to 1. No name will hold one of the `banned_words`. `meaning` adds a
    sentence model: True for the language's own, which is downloaded once, or a name or a folder.
    `known` clusters come first, each from its name and its keywords or examples.
    Unusable input raises `InputError`; anything else worth knowing is a `DataNotice` warning.
    """
    naming = NamingOptions(banned_words=banned_words)
    documents = Documents.of(texts, language)
    vectors = weigh_words(documents, part(progress, 0, 0.1 if meaning else 0.3))
    if meaning:
        model = asked_model(meaning, documents, part(progress, 0.1, 0.1))
        vectors = with_meaning(documents, vectors, model, part(progress, 0.1, 0.6))
    okm = OverlappingKMeans(n_clusters, overlap=overlap, random_state=random_state)
    result = find_clusters(
        documents, vectors, okm, part(progress, 0.6 if meaning else 0.3, 0.8), known
    )
    naming = replace(naming, meaning=result.cluster_model.naming.meaning)
    result = result.named(naming, part(progress, 0.8, 1))
    warn_of([*documents.notices, *notices_of(result, vectors)])
    return result


def find_clusters(
    documents: Documents,
    vectors: Vectors,
    okm: OverlappingKMeans,
    progress: Progress = silent,
    known: Known | None = None,
) -> ClusteredDocuments:
    """Run OKM on any vectors of the documents. The clusters are called C1, C2, C2.1..."""
    documents.own_memo.once("rows", vectors.space, lambda: vectors.rows)
    naming = NamingOptions(meaning=getattr(vectors.space, "model", None))
    if known:
        result = _from_known(documents, vectors, okm, known, progress)
    else:
        model, match = fit_model(documents, vectors, okm, progress)
        blank = replace(model, clusters=tuple(replace(c, name="") for c in model.clusters))
        result = ClusteredDocuments.of(blank, documents, [match], okm).completed(by_words=False)
    return result.under(replace(result.cluster_model, naming=naming))


def _from_known(
    documents: Documents, vectors: Vectors, okm: OverlappingKMeans, known: Known, progress: Progress
) -> ClusteredDocuments:
    """The known clusters, and then those of the documents that they leave."""
    names, total = checked_names(known), okm.n_clusters
    okm.check_parameters()
    if not isinstance(total, str) and total < len(names):
        raise InputError(f"{len(names)} clusters are known, so there cannot be {total} in all.")
    space = wider_space(vectors.space, documents, keywords(known, vectors.space, documents))
    vectors = vectors if space is vectors.space else vectors_in(space, documents)
    first = seeds(known, vectors.space, documents)
    division = known_division(documents, vectors, first, okm.overlap, part(progress, 0, 0.6))
    model = ClusterModel((), (), vectors.space, 0).extended(division, names, typed=True)
    result = ClusteredDocuments.of(model, documents)
    for id_, usual in enumerate(result.median_strengths()):
        model = model.changed(id_, usual_strength=usual)
    assert vectors.counted is not None
    rest = (result.strongest < 0) & vectors.counted & usable_rows(vectors.space, vectors.rows)
    fewest = max(4, _FEWEST_LEFT * vectors.counted.sum()) if isinstance(total, str) else 1
    if total == len(names) or rest.sum() < fewest:
        return result.under(model)
    okm.n_clusters = total if isinstance(total, str) else total - len(names)
    apart = None if vectors.non_answers is None else vectors.non_answers & (result.strongest < 0)
    left = Vectors(vectors.space, vectors.rows, [], rest, apart)
    others = fit_division(documents, left, okm, part(progress, 0.6, 1))[0]
    outside = tuple((0, index) for index in range(len(names)))
    model = model.extended(replace(others, outside=outside), [""] * okm.n_clusters_)
    return ClusteredDocuments.of(model, documents, result.matches, okm).completed(by_words=False)


def notices_of(result: ClusteredDocuments, vectors: Vectors) -> list[str]:
    """What a user should know about a new result."""
    empty = [f'"{name}"' for name, size in zip(result.names, result.sizes, strict=True) if not size]
    return [
        *sample_notices(vectors),
        *([] if result.model is None else result.model.notices_),
        *([f"No document matches {', '.join(empty)}."] if empty else []),
        *result.unclustered_notices(),
    ]
