"""Convert what was behind `compute_value` in the pickled tables of version 1."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..clusters.model import ClusterModel
from ..clusters.nodes import ByMethod, Centre, Classifier, Subcluster
from ..okm import Centres
from ..tables import cluster_columns, term_columns
from ..tables.clustered_table import Given
from ..tables.documents import TableReader
from ..vectors.corpus import Vectorizer
from ..vectors.counters import Counter, OwnTokens
from ..vectors.rows import Columns, RowVectorizer, WeightedTerms
from .stand_ins import StandIn
from .version_1 import with_usual
from .version_1_words import counter_of_version_1
from .version_2 import converted
from .version_3 import classifier_of


class _WordCounter(StandIn):
    def parts(self) -> tuple[TableReader, Counter]:
        return TableReader(self.source), counter_of_version_1(self.source.language)


class _TokenCounter(StandIn):
    def parts(self) -> tuple[TableReader, Counter]:
        return TableReader(self.source, self.preprocessing), OwnTokens()


class _ColumnCounter(StandIn):
    def parts(self) -> tuple[TableReader, Counter]:
        return TableReader(variables=self.variables), Columns([v.name for v in self.variables])


class TopicSource(StandIn):
    def parts(self) -> tuple[TableReader, Counter]:
        return TableReader(self.text, self.tagging), self.reader


class TermRecipe(StandIn):
    def today(self) -> term_columns.TermRecipe:
        reader, counter = self.counter.parts()
        new = term_columns.TermRecipe(reader, WeightedTerms(counter, self.keys, self.weighting))
        # Placers held the method `rows`, which unpickling looks up by its name.
        vars(new).update(_key=self._key, rows=(reader, new.space))
        return new


class _ColumnReader(StandIn):
    pass


def _reader_and_space(reader: Any, of_texts: bool) -> tuple[TableReader, Vectorizer]:
    if not isinstance(reader, _ColumnReader):
        return reader
    names = [variable.name for variable in reader.variables]
    space = Columns(names, of_texts, reader.fill, reader.offset, reader.scale)
    return TableReader(variables=reader.variables), space


class Placer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        reader, space = _reader_and_space(self.reader, self.are_documents)
        centres = self.model.centres_
        return reader, ClusterModel.of(centres, space, len(centres))


class _Placer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        space = Columns([variable.name for variable in self.variables], False, np.nan)
        centres = Centres(self.centres, "euclidean", self.penalty, self.centres.var(0).sum() or 1)
        model = ClusterModel.of(centres, space, len(centres))
        return TableReader(variables=self.variables), model


class TopicPlacer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        reader, topic_reader = self.source.parts()
        return reader, self.rule.cluster_model(topic_reader, self.names)


class Step(StandIn):
    pass


class Renamed(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        model = ClusterModel.of(Given(range(len(self.names))), RowVectorizer(), self.names)
        return TableReader(clusters=self.read), model


class EditedPlacer(StandIn):
    def parts(self) -> tuple[TableReader, ClusterModel]:
        """Each step is an action on the positions of some clusters; a split has two centres."""
        reader, space = _reader_and_space(self.reader, True) or (TableReader(), RowVectorizer())
        given = Given(range(len(self.names) + sum(len(step.clusters) for step in self.steps)))
        classifiers = [Classifier(ByMethod(given, index)) for index in range(len(given.columns))]
        for step in self.steps:
            first, new = step.clusters[0], []
            if step.action == "merge":
                new = [classifier_of([classifiers[place] for place in step.clusters])]
            elif step.action == "split" and step.model is None:
                new = [classifiers[first]] * 2
            elif step.action == "split":
                halves = (Centre(step.model.centres_, half) for half in (0, 1))
                new = [Classifier(Subcluster(classifiers[first], half)) for half in halves]
            others = [[] if at in step.clusters else [c] for at, c in enumerate(classifiers)]
            classifiers = [c for own in (*others[:first], new, *others[first:]) for c in own]
        model = ClusterModel((), space, 0).extended(classifiers[: len(self.names)], self.names)
        return replace(reader, clusters=self.read), model


class ClusterRecipe(StandIn):
    def today(self) -> cluster_columns.ClusterRecipe:
        reader, model = self.place.parts()
        if self.typical is not None:
            model = with_usual(model, self.typical)
        new = cluster_columns.ClusterRecipe(reader, converted(model, tokenizer=1))
        vars(new).update(_key=self._key)
        return new
