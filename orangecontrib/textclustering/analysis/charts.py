"""What each chart shows. Widgets, pictures and workbooks all draw from these descriptions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints, count_true, largest
from ..base.colors import TONE_COLORS, palette
from ..base.wording import percent
from ..clusters.bases import Base
from ..clusters.placement import Placement
from ..clusters.shares import MEASURED, NOT_CHECKED, share_table
from ..clusters.tones import JUDGED_BY_PROGRAM, tone_shares
from .differences import marks_legend
from .groups import COUNTED_TONES, SIGNS, ByGroup
from .nouns import Nouns

#: In pixels, of which an inch has 96.
SLIDE_WIDTH, SLIDE_HEIGHT = 1280, 720
_BAR = "#6f94bd"
FEW_PANELS = 3
#: By the number of columns.
_BARS_ON_SLIDE = {1: 40, 2: 60}
_MOST_BARS = 300
_MOST_PANELS = 8
_MOST_LINES = 6
#: A part of a stacked bar has room for its figure if it is this share of the longest bar.
_ROOM_FOR_FIGURE = 0.12


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    color: str
    #: One for each category. NaN is not drawn.
    values: Floats
    #: What is written at each value.
    labels: Sequence[str]
    #: (2, categories) the ends of each value's interval.
    intervals: Floats | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    #: The "bars" of one series; "panels" of bars, side by side; "stacked" bars; or "lines".
    kind: str
    title: str
    #: Says what the figures are.
    caption: str
    #: The base, and what else a reader must know.
    notes: Sequence[str]
    categories: Sequence[str]
    series: Sequence[Series]
    #: What is written after each stacked bar.
    totals: Sequence[str] = ()
    #: The value that bars start from, and one at which a dashed line stands.
    origin: float = 0
    overall: float | None = None

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest value that is drawn."""
        values = [each.values for each in self.series]
        if self.kind == "stacked":
            values = [np.sum(values, axis=0)]
        values += [each.intervals.ravel() for each in self.series if each.intervals is not None]
        drawn = np.concatenate([[self.origin, self.overall or self.origin], *values])
        low, high = np.nanmin(drawn), np.nanmax(drawn)
        return low, high if high > low else low + 1

    @property
    def fits_twice(self) -> bool:
        """Whether it is so narrow that it can be broken into two columns."""
        return self.kind == "stacked" or len(self.series) <= FEW_PANELS

    def for_slide(self, n_columns: int = 1) -> "Chart":
        """Keep as many bars as can be read on a slide, those with a mark first, and say so."""
        count = _BARS_ON_SLIDE[n_columns]
        if self.kind == "lines" or len(self.categories) <= count:
            return self
        rows = zip(*(each.labels for each in self.series), strict=True)
        has_mark = np.array([any(label.endswith(SIGNS[1:]) for label in row) for row in rows])
        shown = np.sort(np.argsort(~has_mark, kind="stable")[:count])

        def kept(texts: Sequence[str]) -> list[str]:
            return [text for place, text in enumerate(texts) if place in shown]

        series = [
            replace(
                each,
                values=each.values[shown],
                labels=kept(each.labels),
                intervals=None if each.intervals is None else each.intervals[:, shown],
            )
            for each in self.series
        ]
        return replace(
            self,
            notes=[*self.notes, f"Of {len(self.categories):,} rows, {count} are shown."],
            categories=kept(self.categories),
            series=series,
            totals=kept(self.totals),
        )


def share_charts(
    result: Placement,
    base: Base,
    nouns: Nouns | None = None,
    names: Mapping[int | None, str] | None = None,
) -> list[Chart]:
    """Chart the shares and, if there are tones, the shares by tone. `names` are by id."""
    worded = (nouns or Nouns()).counting(base)
    clusters = result.model.children(None)
    figures = share_table(result, base)
    are_last = np.array([bool(each.kind) for each in clusters])
    order = np.lexsort((-figures.share.round(12), are_last))
    order = order[(~are_last | (figures.share.to_numpy() > 0))[order]]
    status = worded(figures.attrs["status"])
    # Unless some counts are measured, the status has advice, which is not for a slide.
    checks = [NOT_CHECKED] if base.pooling is None else []
    figures = figures.iloc[order]
    categories = [(names or {}).get(clusters[at].id, clusters[at].name) for at in order]
    shares = figures.share.to_numpy()
    totals = list(map(percent, shares))
    notes = [worded(base.statement), worded("One document can be in several clusters.")]
    series = Series("Share", _BAR, shares, totals)
    if MEASURED in list(figures.get("status", [])):
        labels = [
            f"{total} ({percent(row.low)}–{percent(row.high)})" if row.status == MEASURED else total
            for total, row in zip(totals, figures.itertuples(), strict=True)
        ]
        series = replace(
            series, labels=labels, intervals=figures[["low", "high"]].to_numpy(float).T
        )
        checks = [status, "In brackets is the range of the true share (95%)."]
    headings = _headings(base, worded("Clusters"), worded("% of documents"))
    charts = [Chart("bars", *headings, notes + checks, categories, [series])]
    if result.model.has_tones:
        tones = tone_shares(result, base).iloc[order]
        parts = []
        for tone, color in TONE_COLORS.items():
            own = tones[f"{tone}_share"].to_numpy()
            labels = [
                percent(each) if each > _ROOM_FOR_FIGURE * shares.max(initial=0) else ""
                for each in own
            ]
            parts.append(Series(COUNTED_TONES.get(tone, tone).capitalize(), color, own, labels))
        if base.pooling is not None:
            notes[1] = worded("One document can be in several clusters, with several tones.")
        headings = _headings(base, worded("Clusters by tone"), worded("% of documents"))
        charts.append(
            Chart("stacked", *headings, [*notes, JUDGED_BY_PROGRAM], categories, parts, totals)
        )
    return charts


def chart_of(found: ByGroup, clusters: list[int], kind: str = "") -> Chart:
    """Chart the selected clusters, or else all. `kind` may ask for "all", or for "lines"."""
    has_periods = any(each.periods for each in found.groups.columns)
    if kind == "all" or (found.groups.kind == "wave" and not clusters and not kind):
        return groups_chart(found)
    if has_periods:
        return time_chart(found, clusters)
    if clusters:
        return _cluster_chart(found, clusters[0])
    return (
        _means_chart(found)
        if found.means and np.isfinite(found.means.overall)
        else groups_chart(found)
    )


def groups_chart(found: ByGroup) -> Chart:
    """Chart all clusters, with a panel for each group."""
    groups = found.groups
    order = found.order[(found.overall[found.order] > 0) | ~np.isin(found.order, found.last)]
    shown = np.flatnonzero(~found.are_thin)
    if groups.periods:
        shown = shown[shown < len(groups.periods)][-_MOST_PANELS:]
    shown = np.sort(shown[largest(found.sizes[shown], _MOST_PANELS)])
    series = [
        Series(
            f"{groups.names[group]} (n = {found.sizes[group]:,})",
            color,
            found.shares[order, group],
            _marked(found.shares[order, group], found.marks[order, group]),
        )
        for group, color in zip(shown, palette(len(shown)), strict=True)
    ]
    notes = _notes(found)
    if len(shown) < (n_groups := count_true(found.sizes)):
        which = "latest" if groups.periods else "largest"
        notes.append(f"Of {n_groups:,} groups, the {len(shown)} {which} are shown.")
    what = f"{_subject(found)} by {groups.title}"
    headings = _headings(found.base, what, found.worded("% of each group's documents"))
    return Chart("panels", *headings, notes, [found.clustering.names[at] for at in order], series)


def time_chart(found: ByGroup, clusters: Sequence[int] = ()) -> Chart:
    """Give a line to some clusters; if time is crossed with groups, to those of the first one.

    By default they are the largest of those with a real change, and then of the others.
    """
    *others, time = sorted(found.groups.columns, key=lambda each: bool(each.periods))
    names = found.clustering.names
    notes = _notes(found)
    if not clusters:
        ranks = found.overall + found.marks.any(axis=1)
        ranks[list(found.last)] -= 2
        clusters = largest(ranks, _MOST_LINES).tolist()
        if len(clusters) < len(names) and not others:
            which = "the largest that differ over time, and then the largest others"
            notes.append(found.worded(f"Of {len(names):,} clusters, it shows {which}."))
    what = f"{_subject(found)} by {time.title}"
    lines = [(names[each], each, 0) for each in clusters[:_MOST_LINES]]
    for groups in others:
        what = f"{_subject(found, clusters[0])} by {found.groups.title}"
        sizes = groups.sizes
        lines = [(groups.names[each], clusters[0], each) for each in largest(sizes, _MOST_LINES)]
        if len(lines) < len(sizes):
            notes.append(f"Of {len(sizes):,} groups, the {_MOST_LINES} largest are shown.")
    if found.sizes[found.are_thin].any():
        notes.append(found.worded("Periods with very few documents are not drawn."))
    shares = found.over_time
    signs = np.take(SIGNS, found.by_period(found.marks * ~found.are_thin))
    drawn = np.flatnonzero(~np.isnan(shares).all(axis=(0, 1)))
    span = slice(drawn[0], drawn[-1] + 1) if len(drawn) else slice(None)
    series = [
        Series(name, color, shares[cluster, line, span], signs[cluster, line, span].tolist())
        for (name, cluster, line), color in zip(lines, palette(len(lines)), strict=True)
        if not np.isnan(shares[cluster, line]).all()
    ]
    series.sort(key=lambda each: -each.values[~np.isnan(each.values)][-1])
    headings = _headings(found.base, what, found.worded("% of each period's documents"))
    return Chart("lines", *headings, notes, time.periods[span], series)


def _cluster_chart(found: ByGroup, cluster: int) -> Chart:
    """Rank the groups by one cluster's share."""
    shown = _ranked(found.shares[cluster], found.sizes * ~found.are_thin)
    shares = found.shares[cluster, shown]
    intervals = np.array(found.intervals)[:, cluster, shown]
    series = Series("Share", _BAR, shares, _marked(shares, found.marks[cluster, shown]), intervals)
    notes = _notes(found)
    if len(shown) < count_true(found.sizes):
        notes.append("The smallest groups are not drawn.")
    headings = _headings(
        found.base,
        f"{_subject(found, cluster)} by {found.groups.title}",
        found.worded("% of each group's documents, with a 95% interval; dashed: of all"),
    )
    names = [f"{found.groups.names[each]} (n = {found.sizes[each]:,})" for each in shown]
    return Chart("bars", *headings, notes, names, [series], overall=found.overall[cluster])


def _means_chart(found: ByGroup) -> Chart:
    means = found.means
    numbers = found.groups.values
    assert means is not None
    assert numbers is not None
    shown = _ranked(means.means, found.clustering.sizes * ~np.isnan(means.means))
    values = means.means[shown]
    marks = found.mean_marks[shown]
    labels = [f"{mean:,.2f}{SIGNS[mark]}" for mean, mark in zip(values, marks, strict=True)]
    intervals = values + np.outer([-1, 1], np.nan_to_num(means.margins[shown]))
    # That of a tiny cluster would reach far beyond all values.
    intervals = intervals.clip(np.nanmin(numbers), np.nanmax(numbers))
    notes = _notes(found, "▲ and ▼ mark what differs from the rest by more than chance.")
    if len(found.overall) > _MOST_BARS:
        notes.append(found.worded(f"These are the {_MOST_BARS} largest clusters."))
    headings = _headings(
        found.base,
        f"{_subject(found)}, with their mean {found.groups.title}",
        f"with a 95% interval; dashed: the overall mean of {means.overall:,.2f}",
    )
    names = [found.clustering.names[each] for each in shown]
    series = [Series("Mean", _BAR, values, labels, intervals)]
    return Chart("bars", *headings, notes, names, series, (), means.overall, means.overall)


def ink_on(color: str) -> str:
    """Give the colour of text that can be read on a bar."""
    return "#ffffff" if sum(bytes.fromhex(color[1:])) < 3 * 128 else "#000000"


def _headings(base: Base, subject: str, figures: str) -> tuple[str, str]:
    """Give a title and a caption. The title is the question, if one is chosen."""
    return (base.question, f"{subject}, {figures}") if base.question else (subject, figures)


def _subject(found: ByGroup, cluster: int | None = None) -> str:
    tone = COUNTED_TONES.get(found.tone, "")
    if cluster is None:
        return tone.capitalize() or found.worded("Clusters")
    name = f"“{found.clustering.names[cluster]}”"
    return f"{name} ({tone})" if tone else name


def _notes(found: ByGroup, of_marks: str = "") -> list[str]:
    notes = [found.worded(found.base.statement), of_marks or marks_legend(found)]
    if found.rest_on_copies.any():
        notes.append("Some marks rest on rows that may be copies.")
    return [*notes, JUDGED_BY_PROGRAM] if found.tone else notes


def _marked(shares: Floats, marks: Ints) -> list[str]:
    return [percent(share) + SIGNS[mark] for share, mark in zip(shares, marks, strict=True)]


def _ranked(values: Floats, sizes: Ints) -> Ints:
    """Give the positions of the largest that are not empty, the highest value first."""
    shown = largest(sizes, min(_MOST_BARS, count_true(sizes)))
    return shown[largest(values[shown], len(shown))]
