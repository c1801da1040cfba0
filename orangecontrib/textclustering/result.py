"""What `cluster_documents` gives. Each method hands its work to a function in `clusters/`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .base.archive import save_archive
from .base.arrays import Bools, Floats, Ints
from .base.clustering import Clustering
from .base.errors import warn_of
from .base.progress import Progress, silent
from .base.schema import Stored
from .chat.conversation import Ask
from .chat.fitness import start_conversation
from .clusters import (
    assisting,
    choosing,
    codebook,
    correcting,
    editing,
    emerging,
    known,
    measuring,
    names,
    shares,
    tones,
)
from .clusters.known import Known, add_known
from .clusters.model import Cluster
from .clusters.placement import Placement, RowNumbers, Which
from .clusters.shares import base_of
from .naming.quotes import Quote
from .okm.k_means import OverlappingKMeans
from .text.codebook import Codebook
from .text.documents import Documents, Texts


@dataclass(frozen=True)
class Description:
    """A cluster's best phrases, and a few typical quotes that differ from each other."""

    key_phrases: list[str]
    quotes: list[Quote]


@dataclass(frozen=True, eq=False)
class ClusteredDocuments(Stored):
    """Documents in named clusters, which may overlap.

    Each edit gives a new result, and renames no other cluster. A cluster of any level is given by
    its id or its name, and rows by their numbers or by a bool for each document. A `progress` gets
    a share from 0 to 1, and cancels the work by raising.

    Attributes
    ----------
    placement : Placement
        What the widgets work with. Its names may change in any release.
    """

    placement: Placement
    _pickled_tones: Floats | None = None

    @property
    def memberships(self) -> Bools:
        """Bool array of shape (documents, clusters)."""
        return self.placement.memberships

    @property
    def strengths(self) -> Floats:
        """Array of shape (documents, clusters): how well each fits each, from 0 to 1."""
        return self.placement.strengths

    @property
    def names(self) -> list[str]:
        """The name of each cluster at the top."""
        return self.placement.names

    @property
    def ids(self) -> list[int]:
        """The id of each cluster at the top, which no edit changes."""
        return self.placement.ids or []

    @property
    def sizes(self) -> Ints:
        """The number of documents in each cluster."""
        return self.placement.sizes

    @property
    def strongest(self) -> Ints:
        """The position of each document's strongest cluster, or -1 if it is in none."""
        return self.placement.strongest

    @property
    def clusters_per_document(self) -> float:
        """The mean number of clusters of the documents that have any."""
        return self.placement.clusters_per_document

    @property
    def subclusters(self) -> Clustering:
        """The clusters that have no children, with the positions of their `parents`."""
        return self.placement.subclusters

    @property
    def model(self) -> OverlappingKMeans | None:
        """The estimator that found the first clusters, from a sample of the passages."""
        return self.placement.estimator

    @cached_property
    def descriptions(self) -> list[Description]:
        """The `key_phrases` and the `quotes` of each cluster."""
        top = self.placement.model.children(None)
        phrases = [name.key_phrases for name in names.suggested_names(self.placement, top)]
        return list(map(Description, phrases, names.quotes_of(self.placement, top)))

    def fits_nowhere(self) -> Bools:
        """Mark the documents that have under half the usual strength in each of their clusters."""
        return self.placement.fits_nowhere()

    def cluster(self, cluster: Which) -> Cluster:
        """Give a cluster, with its `id`, `name`, `note`, `definition` and `rule`."""
        return self.placement.cluster(cluster)

    def members(self, cluster: Which) -> Bools:
        """Mark the documents of a cluster."""
        return self.placement.members(cluster)

    def evidence(self, row: int, cluster: Which) -> list[tuple[int, int]]:
        """Find the passages that put a document in a cluster.

        Parameters
        ----------
        row : int
        cluster : int or str

        Returns
        -------
        list of (start, end)
            Positions in the document's text. For a document that is there by a rule, it is a
            passage that the rule finds; and for one that is there by hand, its best passage.
        """
        return self.placement.evidence(row, cluster)

    def search(self, query: str) -> Bools:
        """Mark the documents that a search finds. The manual has the syntax."""
        return self.placement.search(query)

    # Other texts, and files

    def on(self, texts: Texts) -> "ClusteredDocuments":
        """Give a full result for other texts, in these clusters."""
        placement = Placement.of(self.placement.model, Documents.of(texts))
        warn_of(correcting.absence_notices(placement))
        return ClusteredDocuments(replace(placement, estimator=self.model))

    def place(self, texts: Texts) -> Clustering:
        """Give the `memberships` and the `strengths` of other texts."""
        placed = Placement.of(self.placement.model, Documents.of(texts))
        if len(placed.memberships) and not placed.memberships.any():
            warn_of(["None of the texts fits a cluster. Are they in the clusters' language?"])
        return placed.clustering_of(placed.model.children(None))

    def predict(self, texts: Texts) -> Bools:
        """Give the memberships of other texts, as a bool array of shape (texts, clusters)."""
        return self.place(texts).memberships

    def save(self, path: str | Path) -> None:
        """Write the clusters, without the documents, for `load_clusters`."""
        save_archive(self.placement.model, path)

    def _for_storage(self) -> "ClusteredDocuments":
        return replace(self, _pickled_tones=self.tones)

    # Clusters

    def rename(self, cluster: Which, name: str) -> "ClusteredDocuments":
        """Give a cluster a name that no other has."""
        return _named(editing.rename(self.placement, cluster, name))

    def annotate(self, cluster: Which, note: str) -> "ClusteredDocuments":
        """Give a cluster a note, which the exports show."""
        return _named(editing.annotate(self.placement, cluster, note))

    def with_strictness(self, cluster: Which, strictness: float) -> "ClusteredDocuments":
        """Move a cluster's threshold.

        Parameters
        ----------
        cluster : int or str
        strictness : float
            From -1, which takes in more documents, to 1, which keeps only the more typical half.
        """
        return _named(editing.with_strictness(self.placement, cluster, strictness))

    def with_rule(self, cluster: Which, query: str) -> "ClusteredDocuments":
        """Put every document that a search finds in a cluster, on new data too.

        Parameters
        ----------
        cluster : int or str
        query : str
            One search on each line. "" removes the rule.
        """
        return _named(editing.with_rule(self.placement, cluster, query))

    def merge(self, clusters: Sequence[Which], progress: Progress = silent) -> "ClusteredDocuments":
        """Make one cluster of several. It has the first one's id, and any name that you gave."""
        return _named(editing.merge(self.placement, clusters, progress))

    def split(
        self, cluster: Which, n_clusters: int | str = "auto", progress: Progress = silent
    ) -> "ClusteredDocuments":
        """Give a cluster subclusters, in place of those that it has.

        Parameters
        ----------
        cluster : int or str
        n_clusters : int or "auto"
            By default, there is one for each subject in it.
        progress : callable
        """
        return _named(editing.split(self.placement, cluster, n_clusters, progress))

    def discard(self, clusters: Sequence[Which]) -> "ClusteredDocuments":
        """Drop clusters. Their documents join no others for that."""
        return _named(editing.discard(self.placement, clusters))

    def ignore(self, words: Iterable[str], progress: Progress = silent) -> "ClusteredDocuments":
        """Keep words out of the names, and let them draw no document to a cluster.

        The clusters that were named after them are found anew, unless you have worked on them.
        """
        return _named(editing.ignore(self.placement, words, progress))

    def group(self, clusters: Sequence[Which], progress: Progress = silent) -> "ClusteredDocuments":
        """Put clusters under a new one."""
        return _named(editing.group(self.placement, clusters), progress)

    def ungroup(self, cluster: Which) -> "ClusteredDocuments":
        """Let a cluster's children take its place."""
        return _named(editing.ungroup(self.placement, cluster))

    def move_under(self, clusters: Sequence[Which], parent: Which | None) -> "ClusteredDocuments":
        """Put clusters under a `parent`, or with None at the top."""
        return _named(editing.move_under(self.placement, clusters, parent))

    def cluster_rest(
        self, n_clusters: int | str = "auto", progress: Progress = silent
    ) -> "ClusteredDocuments":
        """Find `n_clusters` more clusters, among the documents that are in none."""
        return _named(editing.cluster_rest(self.placement, n_clusters, progress))

    def add_known(self, known: Known, progress: Progress = silent) -> "ClusteredDocuments":
        """Add clusters from their names. The others stay as they are.

        Parameters
        ----------
        known : mapping of str to list of str
            For each name, its keywords or example texts, which may be none.
        progress : callable
        """
        return _named(add_known(self.placement, known, progress))

    def add_from(
        self, rows: RowNumbers, name: str, progress: Progress = silent
    ) -> "ClusteredDocuments":
        """Add a cluster of some `rows`. It takes in at most as many others that are like them."""
        return _named(known.add_from(self.placement, rows, name, progress))

    def new_subjects(self, rows: RowNumbers, progress: Progress = silent) -> list[emerging.Subject]:
        """Propose subjects that are common in a new wave, and were rare before it.

        Parameters
        ----------
        rows : array of int or of bool
            The documents of the new wave.
        progress : callable

        Returns
        -------
        list of Subject
            Each has a `name`, its `rows`, its `share` of the wave and its `former_share`.
        """
        is_new = np.isin(np.arange(len(self.memberships)), self.placement.positions(rows))
        return emerging.new_subjects(self.placement, is_new, progress)

    def add_subject(self, subject: emerging.Subject) -> "ClusteredDocuments":
        """Make a cluster of one of the `new_subjects`. The others stay as they are."""
        return _named(emerging.add_subject(self.placement, subject))

    def define(
        self,
        cluster: Which,
        description: str | None = None,
        keywords: Sequence[str] | None = None,
        examples: Sequence[str] | None = None,
        progress: Progress = silent,
    ) -> "ClusteredDocuments":
        """Say what a cluster is about. A found cluster also keeps what it was found with.

        Parameters
        ----------
        cluster : int or str
        description : str, optional
        keywords, examples : list of str, optional
            A part that is None stays as it is.
        progress : callable
        """
        parts = description, keywords, examples
        return _named(known.define(self.placement, cluster, *parts, progress))

    def codebook(self) -> pd.DataFrame:
        """Give a table with a row for each cluster of any level, for `write_codebook`."""
        return codebook.codebook_table(self.placement)

    def with_codebook(
        self,
        table: pd.DataFrame,
        columns: Mapping[str, str] | None = None,
        by_number: bool | None = None,
        progress: Progress = silent,
    ) -> "ClusteredDocuments":
        """Rename, regroup, define and add clusters as a codebook says. Warnings tell what changed.

        Parameters
        ----------
        table : DataFrame
            An edited `codebook`, or one of your own.
        columns : mapping of str to str, optional
            For any headings, what they hold: "number", "parent", "name", "description",
            "keywords", "examples", "rule", or "" for nothing.
        by_number : bool, optional
            Whether its numbers are those of these clusters. By default, this is inferred.
        progress : callable
        """
        read = Codebook.of(table, columns)
        edited, notices = codebook.apply_codebook(self.placement, read, by_number, progress)
        warn_of(notices)
        return _named(edited)

    # Decisions and teaching

    def add(self, rows: RowNumbers, cluster: Which) -> "ClusteredDocuments":
        """Put documents in a cluster, as well as in those that they are in."""
        return _named(correcting.add(self.placement, rows, cluster))

    def remove(self, rows: RowNumbers, cluster: Which) -> "ClusteredDocuments":
        """Take documents out of a cluster."""
        return self.move(rows, [], away_from=[cluster])

    def move(
        self,
        rows: RowNumbers,
        to: Which | Sequence[Which],
        away_from: Sequence[Which] | None = None,
    ) -> "ClusteredDocuments":
        """Move documents and their copies. The clusters that they enter or leave learn from it.

        Parameters
        ----------
        rows : array of int or of bool
        to : cluster, or list of clusters
        away_from : list of clusters, optional
            By default, the documents leave all other clusters.
        """
        return _named(correcting.move(self.placement, rows, to, away_from))

    def check(
        self,
        answers: Mapping[int, Sequence[Which]],
        measure: bool = False,
        progress: Progress = silent,
    ) -> "ClusteredDocuments":
        """Say that some rows are in exactly these clusters. All clusters learn from it at once.

        Parameters
        ----------
        answers : mapping of int to list of clusters
            The clusters of each row.
        measure : bool
            Whether the rows are from `to_measure`. They then move no other row, and never teach.
        progress : callable
        """
        if measure:
            return _named(measuring.measure(self.placement, answers))
        return _named(correcting.check(self.placement, answers, progress))

    def confirm(self, rows: RowNumbers) -> "ClusteredDocuments":
        """Check that documents are right where they are."""
        return _named(correcting.confirm(self.placement, rows))

    def locked(self, is_locked: bool = True) -> "ClusteredDocuments":
        """While the clusters are locked, decisions move only the documents decided."""
        return _named(correcting.locked(self.placement, is_locked))

    def decided(self, cluster: Which | None = None) -> Bools:
        """Mark the documents that you have put in a cluster; by default, have placed at all."""
        return correcting.decided(self.placement, cluster)

    def doubtful(self, cluster: Which | None = None) -> Ints:
        """Give the undecided members of a cluster, or of any, the least certain first."""
        return choosing.doubtful(self.placement, cluster)

    def to_check(self, n: int = 20, among: RowNumbers | None = None) -> Ints:
        """Give the rows that would teach most.

        Parameters
        ----------
        n : int
        among : array of int or of bool, optional
            The rows to choose from.

        Returns
        -------
        array of int
            At most `n` rows, whose texts all differ.
        """
        return choosing.to_check(self.placement, n, among)

    # A language model

    def drafted_by(
        self,
        ask: Ask,
        n_clusters: int | str = "auto",
        about: str = "",
        *,
        context: int | None = None,
        progress: Progress = silent,
    ) -> "ClusteredDocuments":
        """Let a language model write a codebook, from examples of every cluster.

        It takes the place of the clusters in which you have typed and decided nothing. If no usable
        reply comes, this raises `InputError`; if a part is missing, it warns.

        Parameters
        ----------
        ask : callable
            Any function from a prompt to a reply, such as a `ChatServer`.
        n_clusters : int or "auto"
            The total, with the clusters that stay.
        about : str
            What the texts answer.
        context : int, optional
            The most tokens of a prompt with its reply: by default a server's own, or else 32,000.
        progress : callable
        """
        conversation = start_conversation(ask, context, progress)
        themes = assisting.draft(self.placement, conversation, n_clusters, about, progress)
        warn_of(conversation.notices)
        return _named(assisting.with_codebook(self.placement, themes, conversation.model, silent))

    def checked_by(
        self, ask: Ask, n: int = 200, *, context: int | None = None, progress: Progress = silent
    ) -> "ClusteredDocuments":
        """Teach the clusters by a language model's codes for `n` documents. See `drafted_by`.

        Your own decisions overrule the model's, and the model's never measure.
        """
        conversation = start_conversation(ask, context, progress)
        checked = assisting.with_checks(self.placement, conversation, n, progress)
        warn_of(conversation.notices)
        return _named(checked)

    def without_model_checks(self, progress: Progress = silent) -> "ClusteredDocuments":
        """Remove all decisions of a language model, with what was learnt from them."""
        return _named(assisting.without_checks(self.placement, progress))

    def named_by(
        self, ask: Ask, about: str = "", *, context: int | None = None, progress: Progress = silent
    ) -> "ClusteredDocuments":
        """Let a language model write `summaries`, and the names that you have not typed.

        The parameters are those of `drafted_by`.
        """
        conversation = start_conversation(ask, context, progress)
        named = assisting.with_written_names(self.placement, conversation, about, progress)
        warn_of(conversation.notices)
        return _named(named)

    @property
    def summaries(self) -> list[str]:
        """What a language model has said of each cluster, or else ""."""
        return assisting.summaries(self.placement, self.placement.model.children(None))

    # Measuring

    def to_measure(self, n: int = 200, random_state: int | None = 0) -> Ints:
        """Give the rows of a random sample, for `check(..., measure=True)`.

        Parameters
        ----------
        n : int
        random_state : int or None

        Returns
        -------
        array of int
            In random order, so that any first part is a random sample too.
        """
        return measuring.to_measure(self.placement, n, random_state)

    @property
    def measured(self) -> Bools:
        """Marks one row for each text of the sample that measures the present clusters."""
        return measuring.measured(self.placement)

    def without_sample(self) -> "ClusteredDocuments":
        """Give up the sample of these data, with its answers. Other batches keep theirs."""
        return _named(measuring.without_sample(self.placement))

    def learn_from_sample(self, progress: Progress = silent) -> "ClusteredDocuments":
        """Teach the clusters from the sample of these data. They must then be measured anew."""
        return _named(measuring.learn_from_sample(self.placement, progress))

    @property
    def non_answers(self) -> Bools:
        """Marks the documents that are blank, or only decline to answer."""
        return shares.non_answers(self.placement)

    def shares(
        self,
        weights: ArrayLike | None = None,
        *,
        non_answers: bool = True,
        clusters: Sequence[Which] | None = None,
        question: str = "",
    ) -> pd.DataFrame:
        """Give the `count` and the `share` of each cluster, and what a sample has measured.

        Parameters
        ----------
        weights : array of shape (documents,), optional
            Survey weights. They apply to all but the counts.
        non_answers : bool
            Whether the base has the non-answers.
        clusters : list of clusters, optional
            By default, those at the top.
        question : str
            In a study with several questions, the one whose respondents are the base. By default,
            each respondent counts once in every cluster that has any of their answers.

        Returns
        -------
        DataFrame
            Once there is a sample, it also has the `corrected` share, its 95% interval from `low`
            to `high`, whether the counted share lies `outside` that, `precision`, `recall`, the
            number of members that were `sampled`, and a `status`. Figures that are out of date
            are NaN. `attrs["base"]` and `attrs["status"]` are sentences to show with the table.
        """
        base = base_of(self.placement, weights, non_answers, question)
        return shares.share_table(self.placement, base, clusters)

    # Tones

    def with_tones(
        self, progress: Progress = silent, download: bool = True, meaning: bool | str = True
    ) -> "ClusteredDocuments":
        """Give each membership a tone, from its own passages.

        Parameters
        ----------
        progress : callable
        download : bool
            Whether a sentence model may be downloaded, if one is needed.
        meaning : bool or str
            A model's name or folder. With False, English texts are judged by their words.
        """
        return _named(tones.with_tones(self.placement, progress, download, meaning))

    def without_tones(self) -> "ClusteredDocuments":
        """Hide the tones. Corrections are kept, and clusters that were split by tone stay so."""
        return _named(tones.without_tones(self.placement))

    @cached_property
    def tones(self) -> Floats | None:
        """Array of shape (documents, clusters), from -1 for a complaint to 1 for praise.

        It is NaN outside a cluster, and None before `with_tones`.
        """
        if self.placement.encoded is None or not self.placement.model.has_tones:
            return self._pickled_tones
        return self.tones_of(None)

    def tones_of(self, clusters: Sequence[Which] | None) -> Floats:
        """Give the `tones` in some clusters of any level."""
        return tones.tones_of(self.placement, clusters)

    def tone_shares(
        self,
        weights: ArrayLike | None = None,
        *,
        non_answers: bool = True,
        clusters: Sequence[Which] | None = None,
        question: str = "",
    ) -> pd.DataFrame:
        """Give the count and the share of each tone in each cluster. See `shares`."""
        base = base_of(self.placement, weights, non_answers, question)
        return tones.tone_shares(self.placement, base, clusters)

    def correct_tone(
        self, rows: RowNumbers, cluster: Which, tone: int | None
    ) -> "ClusteredDocuments":
        """Set the tone of some members and their copies. Similar passages learn from it.

        Parameters
        ----------
        rows : array of int or of bool
        cluster : int or str
        tone : 1, 0, -1 or None
            Praise, neither, or a complaint. None takes a correction back.
        """
        return _named(tones.correct_tone(self.placement, rows, cluster, tone))

    def split_by_tone(self, cluster: Which, progress: Progress = silent) -> "ClusteredDocuments":
        """Give a cluster subclusters for its praise, its complaints and the rest."""
        return _named(tones.split_by_tone(self.placement, cluster, progress))


def _named(edited: Placement, progress: Progress = silent) -> ClusteredDocuments:
    """Take the step of naming, for any clusters that an edit has made."""
    return ClusteredDocuments(names.with_names(edited, progress))
