"""Stand-ins for what was behind `compute_value` in the pickled tables of version 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..clusters.divisions import ByCentres, Match, rows_in
from ..clusters.model import ClusterModel
from ..clusters.spaces import Columns, Counter, OwnTokens, Space, TermSpace
from ..okm import Centres
from ..tables import cluster_columns, term_columns
from ..tables.documents import TableDocuments, TableReader
from .results import StandIn, with_usual
from .words import Words1


class _WordCounter(StandIn):
    def parts(self, keys: list[str]) -> tuple[TableReader, Counter]:
        return TableReader(self.source), Words1(self.source.language, keys)


class _TokenCounter(StandIn):
    def parts(self, keys: list[str]) -> tuple[TableReader, Counter]:
        return TableReader(self.source, self.preprocessing), OwnTokens()


class _ColumnCounter(StandIn):
    def parts(self, keys: list[str]) -> tuple[TableReader, Counter]:
        return TableReader(variables=self.variables), Columns([v.name for v in self.variables])


class TopicSource(StandIn):
    def parts(self, keys: list[str]) -> tuple[TableReader, Counter]:
        return TableReader(self.text, self.tagging), self.reader


class TermRecipe(StandIn):
    def today(self) -> term_columns.TermRecipe:
        reader, counter = self.counter.parts(self.keys)
        new = term_columns.TermRecipe(reader, TermSpace(counter, self.keys, self.weighting))
        # Placers held the method `rows`, which unpickling looks up by its name.
        vars(new).update(_key=self._key, rows=(reader, new.space))
        return new


class _ColumnReader(StandIn):
    pass


def _reader_and_space(reader: Any, of_texts: bool) -> tuple[TableReader, Space]:
    if not isinstance(reader, _ColumnReader):
        return reader
    names = [variable.name for variable in reader.variables]
    space = Columns(names, of_texts, reader.fill, reader.offset, reader.scale)
    return TableReader(variables=reader.variables), space


class Placer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        reader, space = _reader_and_space(self.reader, self.are_documents)
        centres = self.model.centres_
        return reader, ClusterModel.of(ByCentres(space, centres), space, len(centres))


class _Placer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        space = Columns([variable.name for variable in self.variables], False, np.nan)
        centres = Centres(self.centres, "euclidean", self.penalty, self.centres.var(0).sum() or 1)
        model = ClusterModel.of(ByCentres(space, centres), space, len(centres))
        return TableReader(variables=self.variables), model


class TopicPlacer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        reader, topic_reader = self.source.parts([])
        return reader, self.rule.cluster_model(topic_reader, self.names)


class Step(StandIn):
    pass


@dataclass(frozen=True, eq=False)
class Replayed:
    """A table's clusters, by their positions, after the edits of version 1."""

    n_clusters: int
    #: Each is an action, the positions of its clusters, and for a split its two centres.
    steps: Sequence[tuple[str, tuple[int, ...], Centres | None]] = ()
    space: Space | None = None

    def match(self, documents: TableDocuments, earlier: Sequence[Match]) -> Match:
        assert documents.reader.clusters is not None
        found = documents.reader.clusters(documents.table)
        members, strengths = found.memberships.copy(), found.strengths.copy()
        for action, clusters, centres in self.steps:
            first, kept = clusters[0], list(range(members.shape[1]))
            if action == "merge":
                members[:, first] = members[:, clusters].any(axis=1)
                strengths[:, first] = strengths[:, clusters].max(axis=1)
            gone = {"merge": clusters[1:], "discard": clusters, "split": ()}[action]
            kept = sorted(c for c in kept + [first] * (action == "split") if c not in gone)
            members, strengths = members[:, kept], strengths[:, kept]
            if centres is not None and self.space is not None and len(members):
                halves, fits = centres.place(rows_in(self.space, documents))
                halves[:, 0] |= ~halves.any(axis=1)
                members[:, first : first + 2] &= halves
                best = fits.max(axis=1, keepdims=True)
                shares = np.where(best > 0, fits / np.maximum(best, 1e-9), 1)
                strengths[:, first : first + 2] *= shares
        columns = np.eye(members.shape[1], self.n_clusters, dtype=bool)
        preferred = None if self.steps else found.strongest
        return Match(np.arange(len(members)), members @ columns, strengths @ columns, preferred)


class Renamed(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        model = ClusterModel.of(Replayed(len(self.names)), None, self.names)
        return TableReader(clusters=self.read), model


class EditedPlacer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        reader, space = _reader_and_space(self.reader, True) or (TableReader(), None)
        steps = [(s.action, s.clusters, s.model and s.model.centres_) for s in self.steps]
        model = ClusterModel.of(Replayed(len(self.names), steps, space), None, self.names)
        return replace(reader, clusters=self.read), model


class ClusterRecipe(StandIn):
    def today(self) -> cluster_columns.ClusterRecipe:
        reader, model = self.place.parts()
        if self.typical is not None:
            model = with_usual(model, self.typical)
        new = cluster_columns.ClusterRecipe(reader, model)
        vars(new).update(_key=self._key)
        return new
