"""A clustered table that a user explores and edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from Orange.data import Table

from ..arrays import Bools, Ints, Rows, count_true, squared_lengths
from ..clustering import Clustering, are_numbered
from ..errors import InputError
from ..explore.analysis import Analysis
from ..explore.edits import Edit, Step, apply_edits, document_keys
from ..explore.layout import ClusterMap, lay_out
from ..okm import OverlappingKMeans
from ..progress import Progress, part
from ..text import Tokens
from ..text.words import search_pattern
from .building import free_names
from .features import TEXT, Features, chosen_columns, read_features
from .preprocessed import read_tokens
from .read_clusters import ClusterColumns, choose_clustering
from .texts import TextSource, choose_text, has_prose, strings
from .write_clusters import write_clustering

MAX_EXPLORED = 300  # clusters
#: Gives so many colours, as "#rrggbb", just as Orange's plots would.
Palette = Callable[[int], list[str]]


@dataclass(frozen=True, eq=False)
class EditedPlacer:
    """Puts new rows in the original clusters, and repeats the edits."""

    read: ClusterColumns
    steps: list[Step]
    #: Needed for splits alone.
    reader: Callable[[Table], Rows] | None
    names: list[str]

    def __call__(self, data: Table) -> Clustering:
        clustering = self.read(data)
        rows = cache(lambda: self.reader and self.reader(data))
        for step in self.steps:
            clustering = step.apply(clustering, rows)
        return replace(clustering, names=self.names)


@dataclass(frozen=True, eq=False)
class Explored:
    """The clusters after one list of edits."""

    edits: list[Edit]
    clustering: Clustering
    analysis: Analysis
    cluster_map: ClusterMap
    colors: list[str]
    set_aside: list[Edit]
    #: The clusters that the last edit made.
    newest: list[int]
    output: Table


@dataclass(eq=False)
class Exploration:
    """Keeps what edits do not change. Only one thread may use it at a time."""

    data: Table
    columns: ClusterColumns
    titles: list[str]
    source: TextSource | None
    texts: list[str]
    tokens: Tokens | None
    keys: Ints
    original: Clustering
    fuller_names: bool
    keep_terms: bool
    palette: Palette
    _analyses: dict[tuple, Analysis] = field(default_factory=dict)
    _splits: dict[bytes, OverlappingKMeans | None] = field(default_factory=dict)
    _features: Features | None = None
    _last: Explored | None = None

    @classmethod
    def open(
        cls,
        data: Table,
        title: str,
        choice: str,
        language: str,
        fuller_names: bool,
        keep_terms: bool,
        palette: Palette,
        progress: Progress,
    ) -> "Exploration":
        columns, titles = choose_clustering(data, title)
        original = columns(data)
        if not original.memberships.any():
            raise InputError(f'No document is in any cluster of "{columns.title}".')
        if len(original.names) > MAX_EXPLORED:
            raise InputError(
                f'"{columns.title}" has {len(original.names):,} clusters, and at most '
                f"{MAX_EXPLORED} can be shown. Lower the number of clusters."
            )
        source = tokens = None
        if chosen_columns(data, choice) or has_prose(data):
            source = choose_text(data, chosen_columns(data, choice), language)
            texts, tokens = source.texts(data), read_tokens(data, source, part(progress, 0, 0.5))
        else:
            texts = _rows_as_text(data)
        result = cls(
            data, columns, titles, source, texts, tokens, document_keys(texts), original,
            fuller_names, keep_terms, palette,
        )  # fmt: skip
        suggestions = result._analysis(original, [], part(progress, 0.5, 0.9)).suggestions
        if are_numbered(original.names):
            result.original = replace(original, names=[name.text for name in suggestions])
        return result

    @property
    def description(self) -> str:
        description = f'Clusters of "{self.columns.title}"'
        if self.source is None or self.tokens is None:
            return description
        return f"{description}, in {self.source.describe(self.tokens.language.code)}"

    @property
    def notices(self) -> tuple[str, ...]:
        return () if self.tokens is None else self.tokens.notices

    def after(self, edits: list[Edit], progress: Progress) -> Explored:
        """The clusters after some edits."""
        if self._last is not None and self._last.edits == edits:
            return self._last
        edited = apply_edits(
            self.original,
            edits,
            self.keys,
            lambda: self._read_features(progress).matrix,
            lambda members: self._split(members, progress),
        )
        analysis = self._analysis(edited.clustering, edited.steps, progress)
        names = list(edited.clustering.names)
        for cluster, suggestion in enumerate(analysis.suggestions):
            unused = (
                name for name in (suggestion.text, *suggestion.runners_up) if name not in names
            )
            names[cluster] = names[cluster] or next(unused, suggestion.text)

        own = self.original.colors or self.palette(len(self.original.names))
        own = own + self.palette(max(edited.identities) + 1)[len(own) :]
        colors = [own[identity] for identity in edited.identities]
        stored = None if colors == self.palette(len(colors)) else colors
        clustering = replace(edited.clustering, names=free_names(names), colors=stored)
        is_split = any(step.model is not None for step in edited.steps)
        reader = self._read_features(progress).reader if is_split else None
        stale_fit = self.columns.fit_columns(self.data) if edited.steps else []
        output = write_clustering(
            self.data,
            clustering,
            EditedPlacer(self.columns, edited.steps, reader, clustering.names),
            self.columns.method,
            replaced=self.columns.replaceable(self.data) + stale_fit,
            keep_terms=self.keep_terms,
            with_fit=bool(stale_fit),
        )
        if self.source is not None:
            self.source.remember(output)
        cluster_map = lay_out(clustering.names, analysis.shared)
        self._last = Explored(
            edits,
            clustering,
            analysis,
            cluster_map,
            colors,
            edited.set_aside,
            edited.newest,
            output,
        )
        return self._last

    def matching(self, rows: Ints, query: str) -> Ints:
        """Those of some rows whose text holds the query."""
        holds = search_pattern(query).search
        return rows[[bool(holds(self.texts[row])) for row in rows.tolist()]] if query else rows

    def _analysis(
        self, clustering: Clustering, steps: Sequence[Step], progress: Progress
    ) -> Analysis:
        key = tuple((step.action, step.clusters) for step in steps)
        if key not in self._analyses:
            analysis = Analysis.of(clustering, self.texts, self.tokens, self.fuller_names, progress)
            self._analyses = dict([*list(self._analyses.items())[-1:], (key, analysis)])
        return self._analyses[key]

    def _read_features(self, progress: Progress) -> Features:
        """What a split looks at: what Overlapping K-Means would."""
        if self._features is None:
            language = "" if self.tokens is None else self.tokens.language.code
            own = () if self.source is None else self.source.columns
            choice = TEXT + own[0] if len(own) == 1 else ""
            self._features = read_features(self.data, choice, language, True, progress)
        return self._features

    def _split(self, members: Bools, progress: Progress) -> OverlappingKMeans | None:
        key = members.tobytes()
        if key not in self._splits:
            features = self._read_features(progress)
            rows, model = features.matrix[members], OverlappingKMeans(2, features.usual_metric)
            possible = count_true(squared_lengths(rows)) > 1
            is_two = possible and model.fit(rows, progress=progress).n_clusters_ == 2
            self._splits[key] = model if is_two else None
        return self._splits[key]


def _rows_as_text(data: Table) -> list[str]:
    """For a table of measurements, each row's first values."""
    variables = [v for v in data.domain.metas if v.is_string] + list(data.domain.variables[:30])
    cells = [[f"{v.name}: {cell}" for cell in strings(data, v)] for v in variables]
    return [", ".join(row) for row in zip(*cells, strict=True)] or [""] * len(data)
