"""Cluster a table with OKM: the work of Overlapping K-Means, which Cluster Explorer shares."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import Table

from ...base.arrays import largest
from ...base.memo import Memo
from ...base.progress import Progress, part
from ...clusters.placement import Placement
from ...okm.k_means import OverlappingKMeans
from ...pipeline import find_clusters, notices_of
from ...tables.cluster_columns import centroids_table, memberships_table, write_clustering
from ...tables.codes import read_codes
from ...tables.known_clusters import known_notices, read_known
from ...tables.records import vectorizer_record
from ...tables.vectors import Features, read_features
from ...text.meaning import SentenceModel
from .meaning import Meaning

METRICS = {"": "Automatic", "cosine": "Cosine", "euclidean": "Euclidean"}


@dataclass(frozen=True, eq=False)
class Result:
    model: OverlappingKMeans
    clustering: Placement
    top_features: list[str]
    #: How many documents are in 0, 1, 2... clusters.
    per_document: np.ndarray
    description: str
    notices: list[str]
    outputs: dict[str, Table]
    sentence_model: SentenceModel | None
    offer: str


def is_exact(okm: OverlappingKMeans) -> bool:
    """Tell whether these are the settings of a paper, to which nothing is to be added."""
    is_thesis = okm.init == "random" and okm.overlap == 1
    return is_thesis or okm.metric == "euclidean" or okm.weighted


def run(
    tables: tuple[Table, Table | None],
    choices: tuple[str, str, bool],
    model: OverlappingKMeans,
    meaning: Meaning,
    passages: bool,
    only_known: bool,
    memo: Memo,
    progress: Progress,
    codes_column: str = "",
) -> Result:
    read = partial(read_features, tables[0], *choices, part(progress, 0, 0.1))
    features = memo.once("features", choices, read, progress)
    documents, vectors, sentence_model, offer = features.documents, features.vectors, None, ""
    if features.is_text:  # with other settings than ours, a user is comparing algorithms
        is_plain = documents.reader.preprocessing is None and not is_exact(model)
        sentence_model = meaning.model(documents, is_plain)
        offer = "" if sentence_model else meaning.offered(documents)
    wish = features, passages, sentence_model, is_exact(model)
    encode = partial(Features.corpus, *wish, part(progress, 0.1, 0.6))
    corpus = memo.once("corpus", wish, encode, progress)
    vectorizer = corpus.vectorizer
    known = None if tables[1] is None else read_known(tables[1])
    model.metric = model.metric or vectorizer.metric
    codes, code_notices = None, list[str]()
    if codes_column:
        codes, code_notices = read_codes(tables[0], codes_column, documents)
    if known and only_known:
        model.n_clusters = "auto" if codes else len(known)
    found = find_clusters(corpus, model, part(progress, 0.6, 0.9), known, codes)
    method = "Weighted OKM" if model.weighted else "OKM" if model.overlap else "OKM, no overlap"
    points = found.model.points(found.model.children(None))
    assert points is not None
    centres = points[:, : len(vectors.labels)]
    settings = model.get_params() | vectorizer_record(vectorizer, features.columns)
    settings["guidance"] = "taught" if codes else "known clusters" if known else None
    settings["codes"] = codes_column or None
    in_own_units = centres * getattr(vectorizer, "scale", 1) + getattr(vectorizer, "offset", 0)
    outputs = {
        "data": write_clustering(
            documents, found, found.model, method, with_fit=True, settings=settings
        ),
        "centroids": centroids_table(in_own_units, features.variables, found.names),
        "memberships": memberships_table(found),
    }
    excess = centres - (centres.sum(axis=0) - centres) / max(len(centres) - 1, 1)
    counts = found.memberships.sum(axis=1)
    also = f", and meaning by {sentence_model.name}" if sentence_model else ""
    units = f"; {len(found.units):,} passages" if vectorizer.has_passages else ""
    return Result(
        found.estimator or model,
        found,
        [", ".join(vectors.labels[i] for i in largest(row, 10) if row[i] > 0) for row in excess],
        np.bincount(counts),
        f"{features.description}{also}{units}; {METRICS[model.metric].lower()} distance",
        [
            *features.notices,
            *code_notices,
            *notices_of(found),
            *(known_notices(tables[1]) if known else ()),
        ],
        outputs,
        sentence_model,
        offer,
    )


def run_with_defaults(
    data: Table, source: str, language: str, meaning: Meaning, progress: Progress
) -> Result:
    """Cluster a table as a new widget would. Cluster Explorer does this with plain texts."""
    model = OverlappingKMeans("auto", "", random_state=0)
    return run(
        (data, None), (source, language, True), model, meaning, True, False, Memo(), progress
    )
