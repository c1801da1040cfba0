"""The whole job, from texts to named, overlapping clusters:

documents -> passages -> vectors -> OKM on a sample -> clusters -> names
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.base import clone

from .base.arrays import count_true
from .base.errors import InputError, warn_of
from .base.progress import Progress, part, silent
from .clusters import correcting
from .clusters.codebook import arranged, known_of
from .clusters.editing import with_further_clusters
from .clusters.known import Known, definitions_of, with_known
from .clusters.model import GENERAL, ClusterModel
from .clusters.names import with_new_names, with_numbers
from .clusters.placement import Placement
from .naming.options import NamingOptions
from .okm.k_means import OverlappingKMeans, too_few_notices
from .okm.start import seeds_of
from .result import ClusteredDocuments
from .text.codebook import Codebook
from .text.documents import Documents, Texts
from .text.meaning import asked_model
from .vectors.corpus import EncodedCorpus
from .vectors.counters import Words
from .vectors.passages import PassageVectorizer

#: For some row numbers, the names of their clusters.
Codes = Mapping[int, Sequence[str]]
#: Of the documents. If known clusters leave fewer, those are strays and call for no others.
FEWEST_LEFT = 0.05
#: A found cluster only repeats the known ones if they have this share of its documents.
SPARE = 0.9
_BY_WORDS = " With no sentence model, give keywords that the documents themselves use."


def cluster_documents(
    texts: Texts,
    n_clusters: int | str = "auto",
    language: str = "en",
    random_state: int | None = 0,
    *,
    overlap: float = 0.5,
    detail: float = 0.5,
    banned_words: Sequence[str] = (),
    meaning: bool | str = False,
    known: Known | pd.DataFrame | Codebook | None = None,
    codes: Codes | None = None,
    passages: bool = True,
    progress: Progress = silent,
) -> ClusteredDocuments:
    """Sort texts into overlapping clusters, largest first, and name them.

    Every text keeps its row, and one with no usable word is in no cluster.

    Parameters
    ----------
    texts : iterable of str, DataFrame or mapping of str to iterable of str
        For several questions, a column or an entry for each. The result then has a row for each
        answer, with each respondent's answers one after the other.
    n_clusters : int or "auto"
        The total, with any known clusters.
    language : str
        An ISO 639-1 code. Texts that are plainly in another language are read as that.
    random_state : int or None
        The seed.
    overlap : float
        From 0 (one cluster for each text) to 1 (plain OKM).
    detail : float
        From 0 (broad) to 1 (fine). It scales the automatic number, which it leaves alone at 0.5.
    banned_words : list of str
        Words or phrases that no name may have.
    meaning : bool or str
        Adds a sentence model: True for the language's own, which is downloaded once, or a name on
        the hub, or a folder.
    known : mapping of str to list of str, or DataFrame, optional
        Names with their keywords or examples, or a codebook. These clusters come first.
    codes : mapping of int to list of str, optional
        For some rows, the names of their clusters. Those are learnt, and take in the other rows.
    passages : bool
        Whether to cluster passages, so that a text is in the clusters of its passages. With False,
        whole texts are clustered.
    progress : callable
        Is called with the share of the work that is done, and cancels it by raising.

    Returns
    -------
    ClusteredDocuments

    Raises
    ------
    InputError
        If the input cannot be used. Anything else worth knowing is a `DataNotice` warning.
    """
    okm = OverlappingKMeans(n_clusters, overlap=overlap, detail=detail, random_state=random_state)
    okm.check_parameters()
    naming = NamingOptions(banned_words=banned_words)
    documents = Documents.of(texts, language)
    codebook = None
    if isinstance(known, pd.DataFrame | Codebook):
        codebook = known if isinstance(known, Codebook) else Codebook.of(known)
        known = known_of(codebook)
        codes = codes and codebook.named(codes)
    read = 0.7 if meaning else 0.4  # the share of the time that reading takes
    documents.all_tokens(part(progress, 0, 0.05 if meaning else 0.3))
    model = asked_model(meaning, documents, part(progress, 0.05, 0.05)) if meaning else None

    words, reading = Words(documents.language), part(progress, 0.05 if meaning else 0.3, read)
    corpus = PassageVectorizer.fit_transform(documents, words, passages, model, reading)
    result = find_clusters(corpus, okm, part(progress, read, 0.85), known, codes)
    result = with_new_names(result, replace(naming, meaning=model), part(progress, 0.85, 1))

    warn_of([*documents.notices, *notices_of(result)])
    result = general_last(result)
    if documents.column and not documents.questions:
        result = result.with_model(replace(result.model, text_columns=(documents.column,)))
    if codebook:
        result, notices = arranged(result, codebook)
        warn_of(notices)
    return ClusteredDocuments(result)


def general_last(result: Placement) -> Placement:
    """Put the general remarks of a new result last. Each cluster's id stays its position."""
    model = result.model
    clusters = sorted(model.clusters, key=lambda cluster: cluster.kind == GENERAL)
    return result.with_model(
        model.having(replace(each, id=id_) for id_, each in enumerate(clusters))
    )


def find_clusters(
    corpus: EncodedCorpus,
    okm: OverlappingKMeans,
    progress: Progress = silent,
    known: Known | None = None,
    codes: Codes | None = None,
) -> Placement:
    """Make the known clusters, and let OKM find others among the passages that those leave.

    The found ones are called C1, C2 and so on. Beside `codes`, clusters are found only if
    their number is given.
    """
    okm.check_parameters()
    definitions = definitions_of(known or {})
    coded = sorted({name for own in (codes or {}).values() for name in own} - definitions.keys())
    definitions |= definitions_of(dict.fromkeys(coded, ()))
    is_automatic = isinstance(okm.n_clusters, str)
    if not is_automatic and int(okm.n_clusters) < len(definitions):
        raise InputError(
            f"{len(definitions)} clusters are known, so there cannot be {okm.n_clusters} in all."
        )
    settings = clone(okm)
    if not isinstance(okm.random_state, Integral):  # a generator cannot be stored
        settings.set_params(random_state=seeds_of(okm.random_state, 1)[0])
    vectorizer = corpus.vectorizer
    model = ClusterModel(
        (), vectorizer, 0, settings, NamingOptions(meaning=vectorizer.sentence_model)
    )
    if definitions:
        model = with_known(model, corpus, definitions, part(progress, 0, 0.3))
    result = Placement.of(model, corpus).with_new(range(model.next_id))
    if codes:
        result = correcting.check(result, codes, progress=part(progress, 0.3, 0.3))

    vectors = result.corpus.vectors()
    left = ~result.unit_memberships(model.clusters).any(axis=1) & vectors.usable
    if definitions:
        n_left = count_true(vectors.best(left & ~corpus.non_answers))
        size = len(np.unique(result.keys))
        fewest = max(min(10, size / 4), FEWEST_LEFT * size) if is_automatic else 1
        if okm.n_clusters == len(definitions) or (codes and is_automatic) or n_left < fewest:
            return result
    finding = part(progress, 0.3 if definitions else 0, 1)
    n_others = "auto" if is_automatic else int(okm.n_clusters) - len(definitions)
    others = model.estimator(n_others, okm.detail)
    grown = with_further_clusters(result, result.model, others, left, finding)
    if definitions and is_automatic:
        grown = without_spares(grown, len(definitions))
    return with_numbers(grown)


def without_spares(result: Placement, n_known: int) -> Placement:
    """Drop the found clusters whose documents are nearly all in known ones.

    Where documents have many subjects, as reviews do, every cluster lies inside others. So a found
    one must also do so much more than the known ones do among themselves.
    """
    known = result.memberships[:, :n_known]
    n_others = known.sum(axis=1, keepdims=True) - known
    usual = count_true(known & (n_others > 0)) / max(count_true(known), 1)
    inside = result.memberships[known.any(axis=1)].sum(axis=0) / np.maximum(result.sizes, 1)
    is_kept = (inside < max(SPARE, usual + 0.5)) | (np.arange(len(inside)) < n_known)
    model = result.model
    kept = (replace(c, id=id_) for id_, c in enumerate(compress(model.clusters, is_kept)))
    return result.with_model(model.having(kept))


def notices_of(result: Placement) -> list[str]:
    """Say what a user should know about a new result."""
    empty = [f'"{name}"' for name, size in zip(result.names, result.sizes, strict=True) if not size]
    advice = "" if result.model.vectorizer.sentence_model else _BY_WORDS
    return [
        *(
            too_few_notices(len(result.names), result.model.okm.n_clusters)
            if result.estimator
            else []
        ),
        *([f"No document matches {', '.join(empty)}.{advice}"] if empty else []),
        *result.unclustered_notices(),
    ]
