"""The charts of a workbook, as Excel's own, each beside the cells that it is drawn from.

Every name and title refers to a cell, since XlsxWriter would take some texts for formulas.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analysis.charts import SLIDE_HEIGHT, SLIDE_WIDTH, Chart, ink_on
from ..base.wording import percent
from .sheets import Formatted, Sheets

_ROW_HEIGHT, _COLUMN_WIDTH = 20, 64  # pixels, by default
#: The column of the categories. The series follow.
_FIRST = SLIDE_WIDTH // _COLUMN_WIDTH + 1
#: The rows above a chart's table: its title, its notes and the headings.
_ABOVE = 3
_AS_PERCENT = "[=0]0%;[<0.0995]0.0%;0%"  # as `percent` writes it
#: A panel is so much wider than the longest bar, for the figures.
_PANEL = 1.6
#: In points. With larger names, LibreOffice leaves out every other one.
_ROOM_FOR_NAMES = 290
_LIGHT = {"color": "#e0e0e0"}


def add_charts(sheets: Sheets, name: str, charts: Sequence[Chart]) -> None:
    """Add a sheet with one chart under the other. In print, each has a page."""
    sheet = sheets.book.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_column(_FIRST, _FIRST, 40)
    tops = [0]
    for chart in (each.for_slide() for each in charts if each.series and each.categories):
        columns = [(each.name, each.values) for each in chart.series] + _spacers(chart)
        rows: list[Sequence[Any]] = [
            [f"{chart.title}\n{chart.caption}"],
            [" ".join(chart.notes)],
            ["", *(heading for heading, _ in columns)],
        ]
        for place, category in enumerate(chart.categories):
            rows.append([category, *(Formatted(own[place], "0.0%") for _, own in columns)])
        top = tops[-1]
        sheet.set_row(top, 15)  # or it would grow with the title's two lines
        for row, cells in enumerate(rows, top):
            for column, cell in enumerate(cells, _FIRST):
                sheets.write(sheet, (row, column), cell, name)
        sheet.insert_chart(top, 0, _ExcelChart(sheets.book, chart, name, top).made)
        tops.append(top + max(SLIDE_HEIGHT // _ROW_HEIGHT, len(rows)) + 2)
    sheet.set_landscape()
    sheet.print_area(0, 0, max(tops[-1] - 1, 0), _FIRST - 1)
    sheet.fit_to_pages(1, 0)
    sheet.set_h_pagebreaks(tops[1:-1])


def _spacers(chart: Chart) -> list[tuple[str, np.ndarray]]:
    """Give the unseen bars that follow the others, to line up the panels and bear the figures.

    Their names are blank, since Excel and LibreOffice differ in which they delete from a legend.
    """
    longest = chart.limits[1]
    if chart.kind == "stacked":
        return [(" ", np.full(len(chart.categories), longest / 10))]
    if chart.kind == "panels":
        return [(" ", _PANEL * longest - each.values) for each in chart.series]
    return []


class _ExcelChart:
    def __init__(self, book: Any, chart: Chart, sheet: str, top: int) -> None:
        self.chart = chart
        self.sheet = sheet
        self.top = top
        is_lines = chart.kind == "lines"
        self.font = {"size": 12 if is_lines else min(14, _ROOM_FOR_NAMES // len(chart.categories))}
        kind = {"type": "line" if is_lines else "bar"}
        if chart.kind in ("stacked", "panels"):
            kind["subtype"] = "stacked"
        self.made = book.add_chart(kind)
        self.made.set_size({"width": SLIDE_WIDTH, "height": SLIDE_HEIGHT})
        self.made.set_chartarea({"border": {"none": True}})
        self.made.set_title({"name": [sheet, top, _FIRST], "name_font": {"size": 16}})
        notes = {"name": [sheet, top + 1, _FIRST], "name_font": {"size": 10, "bold": False}}
        if is_lines:
            self._add_lines(notes)
        else:
            self._add_bars(notes)

    def _add_lines(self, notes: dict[str, Any]) -> None:
        for place, each in enumerate(self.chart.series):
            color = {"color": each.color}
            self._add(
                place,
                line=color | {"width": 2.25},
                marker={"type": "circle", "size": 5, "fill": color, "border": color},
                data_labels=self._labels(each.labels, "above", each.color),
            )
        self.made.set_x_axis(notes | {"num_font": self.font, "text_axis": True, "line": _LIGHT})
        grid = {"visible": True, "line": _LIGHT}
        scale = {"min": 0, "num_format": "0.0%" if self.chart.limits[1] < 0.1 else "0%"}
        self.made.set_y_axis(
            scale | {"num_font": self.font, "major_gridlines": grid, "line": {"none": True}}
        )
        self.made.set_legend({"position": "right", "font": self.font})

    def _add_bars(self, notes: dict[str, Any]) -> None:
        chart, count = self.chart, len(self.chart.series)
        for place, each in enumerate(chart.series):
            bar: dict[str, Any] = {"fill": {"color": each.color}, "gap": 35}
            if chart.kind == "bars":
                bar["data_labels"] = self._labels(each.labels, "outside_end", values=each.values)
            elif chart.kind == "stacked":
                bar["data_labels"] = self._labels(
                    each.labels, "center", ink_on(each.color), each.values
                )
            self._add(place, **bar)
            if chart.kind == "panels":
                self._add_spacer(count + place, each.labels)
        if chart.kind == "stacked":
            self._add_spacer(count, chart.totals)
        names = {"reverse": True, "interval_unit": 1, "num_font": self.font, "line": _LIGHT}
        self.made.set_y_axis(names | {"crossing": "max", "major_tick_mark": "none"})
        scale = {
            "min": 0,
            "max": _PANEL * chart.limits[1] * count if chart.kind == "panels" else None,
        }
        hidden = {
            "label_position": "none",
            "line": {"none": True},
            "major_gridlines": {"visible": False},
        }
        self.made.set_x_axis(notes | scale | hidden | {"major_tick_mark": "none"})
        legend = {"position": "top", "font": {"size": 11}}
        self.made.set_legend({"none": True} if chart.kind == "bars" else legend)

    def _add_spacer(self, place: int, labels: Sequence[str]) -> None:
        self._add(place, fill={"none": True}, data_labels=self._labels(labels, "inside_base"))

    def _add(self, place: int, **style: Any) -> None:
        """Add the series in one of the columns after the categories."""
        first = self.top + _ABOVE
        last = first + len(self.chart.categories) - 1
        column = _FIRST + 1 + place
        cells = {
            "name": [self.sheet, first - 1, column],
            "categories": [self.sheet, first, _FIRST, last, _FIRST],
            "values": [self.sheet, first, column, last, column],
        }
        self.made.add_series(cells | style)

    def _labels(
        self, texts: Sequence[str], position: str, color: str = "black", values: Any = None
    ) -> dict[str, Any]:
        """A label that only gives one of the `values` stays linked to its cell."""
        font = self.font | {"color": color}
        custom: list[dict[str, Any] | None] = [
            {"value": text, "font": font} if text else {"delete": True} for text in texts
        ]
        for place, value in enumerate(() if values is None else values):
            if texts[place] == percent(value):
                custom[place] = None
        style = {"position": position, "font": font, "num_format": _AS_PERCENT}
        return style | {"value": True, "custom": custom}
