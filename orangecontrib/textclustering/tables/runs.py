"""Cluster a table by any setup of a sweep."""

from functools import partial

from Orange.clustering.louvain import Louvain
from Orange.data import Table

from ..analysis.peers import PEERS, as_points, check_size, run_peer
from ..analysis.sweep import ALGORITHMS, OKM_VARIANTS, Setup, weighting_for
from ..base.arrays import Bools, Rows
from ..base.clustering import one_hot
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..base.threads import interruptible
from ..base.versions import as_record
from ..clusters.editing import as_given
from ..clusters.finding import centres_around
from ..clusters.model import ClusterModel
from ..clusters.placement import Placement
from ..pipeline import find_clusters
from ..text.meaning import SentenceModel
from ..vectors.corpus import EncodedCorpus
from .cluster_columns import write_clustering
from .records import vectorizer_record
from .vectors import Features


class Runner:
    """Clusters one table by any setup, and makes each representation of it only once.

    Parameters
    ----------
    features : Features
        What was read from the table.
    sentence_model : SentenceModel or None
        For the setups that cluster by meaning.
    """

    def __init__(self, features: Features, sentence_model: SentenceModel | None) -> None:
        self.features = features
        self.sentence_model = sentence_model
        self.metric = features.vectors.vectorizer.metric
        self._memo = Memo()

    def memberships(self, setup: Setup, progress: Progress) -> Bools:
        """Run a setup. OKM runs as in its widget."""
        if setup.algorithm in OKM_VARIANTS:
            return self._result(setup, progress).memberships
        rows = self._corpus(setup, progress).vectors().as_rows()
        if setup.algorithm == "lda":
            if self.features.counted is None:
                raise InputError("LDA needs a text column, or counts of words. Untick LDA.")
            rows = self.features.counted.counts.matrix.astype(float)
        peer = (PEERS | {"louvain": _louvain})[setup.algorithm]
        run = partial(run_peer, peer, rows, setup.n_clusters, setup.seed, self.metric)
        return interruptible(run, progress)

    def clustered(self, setup: Setup, progress: Progress) -> Table:
        """Run a setup again, and give the table with its clusters."""
        found = self._result(setup, progress)
        return write_clustering(
            self.features.documents,
            found,
            found.model,
            f"{self.title(setup)}, k = {len(found.names)}",
            with_fit=True,
            settings=self.record(setup),
        )

    def title(self, setup: Setup) -> str:
        """Say which algorithm really runs: on columns, the pipeline is bare OKM."""
        is_bare = not self._vectors_record(setup).get("pipeline")
        name = "okm" if setup.algorithm == "pipeline" and is_bare else setup.algorithm
        return ALGORITHMS[name].title

    def record(self, setup: Setup) -> str:
        """Give a run's settings, and the versions."""
        # Whatever lengths the rows have in the table, every method gets them scaled.
        own = self._vectors_record(setup) | {"unit_length": None}
        return as_record(own | setup.settings(self.metric))

    def _result(self, setup: Setup, progress: Progress) -> Placement:
        """A peer's clusters get centres, which only place new rows."""
        corpus = self._corpus(setup, progress)
        if setup.algorithm in OKM_VARIANTS:
            return find_clusters(corpus, setup.model(self.metric), progress)
        memberships = self.memberships(setup, progress)
        centres = centres_around(corpus, memberships)
        model = ClusterModel.of(centres, corpus.vectorizer, len(centres))
        return as_given(Placement.of(model, corpus), memberships)

    def _vectors_record(self, setup: Setup) -> dict:
        return vectorizer_record(self._corpus(setup, silent).vectorizer, self.features.columns)

    def _corpus(self, setup: Setup, progress: Progress) -> EncodedCorpus:
        """It keeps its vectors and OKM's start from run to run."""
        is_bare = setup.algorithm != "pipeline"
        progress = part(progress, 0, 0)

        def make() -> EncodedCorpus:
            features = self.features
            if features.counted is not None and setup.weighting != "default":
                features = features.counted.weighted(weighting_for(setup.weighting))
            model = self.sentence_model if setup.view == "meaning" else None
            return features.corpus(setup.unit == "passages", model, is_bare, progress)

        slot = is_bare, setup.unit, setup.view, setup.weighting
        return self._memo.once(slot, None, make, progress)


def _louvain(rows: Rows, k: int, seed: int) -> Bools:
    """Orange's, after LSA as in its widget. It finds its own number of clusters."""
    check_size(rows, "Louvain")
    points = as_points(rows, seed, 25)
    method = Louvain(k_neighbors=min(30, len(points) // 3 + 1), random_state=seed)
    labels = method(Table.from_numpy(None, points))
    return one_hot(labels, labels.max() + 1)
