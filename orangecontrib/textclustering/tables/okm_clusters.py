"""Cluster a table with OKM: the work of Overlapping K-Means, which Cluster Explorer shares."""

from dataclasses import dataclass, field
from functools import partial

from Orange.data import Table

from ..base.arrays import largest
from ..base.memo import Memo
from ..base.progress import Progress, part
from ..clusters.codebook import arranged, known_of
from ..clusters.placement import Placement
from ..okm.k_means import OverlappingKMeans
from ..pipeline import find_clusters, notices_of
from ..text.codebook import Codebook
from ..text.meaning import SentenceModel
from ..text.meaning.choice import Meaning
from .cluster_columns import centroids_table, memberships_table, write_clustering
from .codes import code_columns, known_table, read_codes
from .records import vectorizer_record
from .vectors import Features, read_features


@dataclass(frozen=True, eq=False)
class OKMClusters:
    """What OKM has found in a table."""

    clustering: Placement
    #: Whether the rows were made from the texts here, and not upstream.
    is_text: bool
    #: Whether the rows are raw text, and the settings allow it to be split into passages.
    can_split: bool
    #: Whether it is possible to learn from codes: there are texts, and another column.
    can_learn: bool
    top_features: list[str]
    description: str
    notices: list[str]
    outputs: dict[str, Table]
    sentence_model: SentenceModel | None
    offer: str

    @property
    def merits(self) -> dict[int, float]:
        """The merit of each number of clusters, best first. Like the table, the numbers include
        the clusters that OKM did not find, such as that of the non-answers."""
        found = self.clustering.estimator
        if found is None or self.clustering.model.okm.n_clusters != "auto":
            return {}
        others = max(len(self.clustering.names) - found.n_clusters_, 0)
        return {number + others: merit for number, merit in found.n_clusters_merits_.items()}


@dataclass(frozen=True, eq=False)
class OKMJob:
    """A table and the settings to cluster it with. The defaults are those of a new widget."""

    data: Table
    source: str
    language: str
    meaning: Meaning
    #: An empty metric is automatic.
    estimator: OverlappingKMeans = field(default_factory=partial(OverlappingKMeans, metric=""))
    passages: bool = True
    normalize: bool = True
    known: Table | None = None
    only_known: bool = False
    #: The names of the columns of codes to learn from.
    codes: tuple[str, ...] = ()
    #: Keeps the vectors and their graph of neighbours, while other settings change.
    memo: Memo = field(default_factory=Memo)

    def __call__(self, progress: Progress) -> OKMClusters:
        okm = self.estimator
        choices = self.source, self.language, self.normalize
        read = partial(read_features, self.data, *choices, part(progress, 0, 0.1))
        features = self.memo.once("features", choices, read, progress)
        documents = features.documents

        # With the settings of a paper, a user is comparing algorithms, and so nothing is added.
        is_thesis = okm.init == "random" and okm.overlap == 1
        is_exact = is_thesis or okm.metric == "euclidean" or okm.weighted
        is_plain = features.is_text and documents.reader.preprocessing is None and not is_exact
        model = self.meaning.model(documents, is_plain) if features.is_text else None
        wish = features, self.passages, model, is_exact
        encode = partial(Features.corpus, *wish, part(progress, 0.1, 0.6))
        corpus = self.memo.once("corpus", wish, encode, progress)
        vectorizer = corpus.vectorizer
        okm.metric = okm.metric or vectorizer.metric

        notices = list(features.notices)
        known = codes = codebook = None
        if self.codes:
            codes, about_codes = read_codes(self.data, self.codes, documents)
            notices += about_codes
        if self.known is not None:
            codebook = Codebook.of(known_table(self.known))
            known = known_of(codebook)
            codes = codes and codebook.named(codes)
        if known and self.only_known:
            okm.n_clusters = "auto" if codes else len(known)
        found = tree = find_clusters(corpus, okm, part(progress, 0.6, 0.9), known, codes)
        if codebook:
            tree, about_codebook = arranged(found, codebook)
            found = tree.with_model(tree.model.flattened())  # groups have no centres
            notices += about_codebook

        labels = features.vectors.labels
        points = found.model.points(found.model.children(None))
        assert points is not None
        centres = points[:, : len(labels)]
        in_own_units = centres * getattr(vectorizer, "scale", 1) + getattr(vectorizer, "offset", 0)
        excess = centres - (centres.sum(axis=0) - centres) / max(len(centres) - 1, 1)

        method = "OKM" if okm.overlap else "OKM, no overlap"
        if okm.weighted:
            method = "Weighted OKM"
        settings = okm.get_params() | vectorizer_record(vectorizer, features.columns)
        settings["guidance"] = "taught" if codes else "known clusters" if known else None
        settings["codes"] = " + ".join(self.codes) or None
        outputs = {
            "data": write_clustering(
                documents, tree, tree.model, method, with_fit=True, settings=settings
            ),
            "centroids": centroids_table(in_own_units, features.variables, found.names),
            "memberships": memberships_table(tree),
        }
        meaning = f", and meaning by {model.name}" if model else ""
        units = f"{len(found.units):,} passages" if vectorizer.has_passages else "whole rows"
        return OKMClusters(
            found,
            features.is_text,
            is_plain,
            vectorizer.reads_texts
            and len(code_columns(self.data.domain)) > len(documents.source.columns),
            [", ".join(labels[i] for i in largest(row, 10) if row[i] > 0) for row in excess],
            f"{features.description}{meaning}; {units}; {okm.metric} distance",
            notices + notices_of(found),
            outputs,
            model,
            self.meaning.offered(documents) if features.is_text and not model else "",
        )
