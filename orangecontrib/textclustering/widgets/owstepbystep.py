"""The OKM Step by Step widget."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, QTimer
from AnyQt.QtWidgets import QHBoxLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..tables.stepping import Walk, show_step
from . import icon_path
from .common.base import Job, OutputJob, ThreadedWidget, table_output
from .common.controls import Choice, check, form, overlap_slider, plain_label, spin
from .common.plane import Plane
from .common.plots import LINES, StillPlot, text_color
from .common.reports import report_settings
from .common.table_view import Column, TableView

_PHASES = {
    "start": "Drag the square centres, or press Step.",
    "assign": "Assign: each point joins its nearest centre, and the next while its cost falls.",
    "update": "Update: each centre moves so that the points lie closer to their images.",
}


class OWStepByStep(ThreadedWidget):
    name = "OKM Step by Step"
    description = "Watch Overlapping K-Means assign and update, on points in a plane."
    icon = icon_path("StepByStep")
    priority = 200
    keywords = "educational, interactive, k-means, teach"
    EMPTY_HINT = "Connect points with two numeric features, for example from Paint Data."

    class Outputs:
        data = table_output("Data", default=True)
        centroids = table_output("Centroids", dynamic=False)

    graph_name = "pictures"
    VIEW_SETTINGS = (*ThreadedWidget.VIEW_SETTINGS, "step", "beside")

    x_name = Setting("", schema_only=True)
    y_name = Setting("", schema_only=True)
    n_clusters = Setting(3)
    overlap = Setting(100)  # per cent
    #: Whether α is typed in, rather than taken from the slider.
    own_alpha = Setting(False, schema_only=True)
    alpha = Setting(0.0, schema_only=True)
    beside = Setting(False)
    #: The first centres, once one has been dragged.
    first_centres: list[list[float]] = Setting([], schema_only=True)
    seed = Setting(0, schema_only=True)
    step = Setting(0, schema_only=True)
    selection: int | None = Setting(None, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self._timer = QTimer(self, interval=700, timeout=self._play_on)
        box = form(self.controlArea, "Points")
        tip = "Choose the numeric feature that this axis shows."
        box.addRow("Horizontal axis:", Choice(self, "x_name", {}, tip, self._start_over))
        box.addRow("Vertical axis:", Choice(self, "y_name", {}, tip, self._start_over))
        box = form(self.controlArea, "Method")
        tip = "Each cluster has one centre, which is drawn as a square."
        box.addRow("Number of clusters:", spin(self, "n_clusters", 2, 6, tip))
        box.addRow("Overlap:", overlap_slider(self))
        tip = "The cost of a point in m clusters is multiplied by m to the power α."
        alpha = spin(self, "alpha", 0, 20, tip, step=0.5, spinType=float, decimals=2)
        box.addRow(check(self, "own_alpha", "Set the penalty α:", tip), alpha)
        label = "Show k-means beside OKM"
        box.addRow(gui.checkBox(None, self, "beside", label, callback=self.update_outputs))
        box.addRow(
            gui.button(None, self, "New Random Centres", self._new_centres, autoDefault=False)
        )
        self.candidates = TableView(TableView.NoSelection)
        self.candidates.setMinimumHeight(90)
        box = gui.vBox(self.controlArea, "Costs of the point that you click")
        box.layout().addWidget(self.candidates)

        planes = QHBoxLayout()
        self.planes = [Plane(), Plane()]
        for plane in self.planes:
            # Queued, since redrawing removes the very item that sends the signal.
            plane.centres_moved.connect(self.move_centres, Qt.QueuedConnection)
            plane.point_clicked.connect(self.select_point)
            planes.addWidget(plane)
        self.planes[1].hide()
        row = gui.hBox(None)
        actions = {
            "Start": lambda: self.go_to(0),
            "Back": lambda: self.go_to(self.step - 1),
            "Step": lambda: self.go_to(self.step + 1),
            "Play": self._toggle_play,
        }
        self.buttons = {
            title: gui.button(row, self, title, action, autoDefault=False)
            for title, action in actions.items()
        }
        self.buttons["Play"].setCheckable(True)
        self.explanation = plain_label()
        self.objective_plot = StillPlot("Step", "Objective")
        self.objective_plot.setFixedHeight(130)
        self.objective_plot.addLegend(offset=(-5, 1), colCount=2)
        self.pictures = gui.vBox(None)
        self.mainArea.layout().addWidget(self.pictures, 1)
        self.mainArea.layout().addWidget(row)
        layout = self.pictures.layout()
        layout.addLayout(planes, 1)
        layout.addWidget(self.explanation)
        layout.addWidget(self.objective_plot)
        self.show_result()

    def sizeHint(self) -> QSize:
        return QSize(1100, 660)

    def set_data(self, data: Table | None) -> None:
        if self.data is not None:
            self.selection = None
        self.data = data
        names = [] if data is None else [v.name for v in data.domain.attributes if v.is_continuous]
        for combo in (self.controls.x_name, self.controls.y_name):
            combo.set_items({name: name for name in names[:1000]})

    def job(self) -> Job | None:
        if self.data is None:
            return None
        start = list(self.first_centres), self.seed
        names = self.x_name, self.y_name
        overlap = self.overlap / 100, self.alpha if self.own_alpha else None
        return partial(Walk, self.data, names, self.n_clusters, *overlap, *start)

    def output_job(self) -> OutputJob:
        return partial(show_step, self.step, self.selection, self.beside)

    def go_to(self, step: int) -> None:
        if self.result is not None:
            self.step = min(max(step, 0), self.result.n_steps)
            self.update_outputs()

    def move_centres(self, centres: list[list[float]]) -> None:
        """Start again from these centres."""
        self.first_centres = centres
        self.step = 0
        self.commit.now()

    def select_point(self, point: int) -> None:
        self.selection = None if point == self.selection else point
        self.update_outputs()

    def show_result(self) -> None:
        self.controls.overlap.setEnabled(not self.own_alpha)
        self.controls.alpha.setEnabled(self.own_alpha)
        for button in self.buttons.values():
            button.setEnabled(self.result is not None)
        if self.result is None:
            self._set_playing(False)
            for view in (*self.planes, self.objective_plot, self.explanation):
                view.clear()
            self.candidates.set_columns([])
            return
        self.step = min(self.step, self.result.n_steps)
        combos = self.controls.x_name, self.controls.y_name
        for combo, variable in zip(combos, self.result.variables, strict=True):
            combo.setCurrentText(variable.name)

    def show_selection(self, view: tuple) -> None:
        step, regions, point, candidates = view
        walk = self.result
        step = min(step, walk.n_steps)
        okm = walk.at(step)[0]
        self.planes[1].setVisible(self.beside)
        self.objective_plot.clear()
        self.objective_plot.plotItem.legend.setLabelTextColor(text_color(self))
        histories = {"OKM": walk.okm, "k-means": walk.k_means}
        methods = zip(histories.items(), LINES, self.planes, regions, strict=False)
        for (title, history), color, plane, own_regions in methods:
            so_far = history[: step + 1]
            plane.draw(title, so_far[-1], own_regions, walk.corners, point)
            self.objective_plot.plot(
                np.arange(1, len(so_far)), [state.objective for state in so_far[1:]], name=title,
                pen=pg.mkPen(color, width=2), symbol="o", symbolSize=6, symbolBrush=color,
                symbolPen=None,
            )  # fmt: skip
        self.objective_plot.setXRange(0.5, walk.n_steps + 0.5, padding=0)
        self.objective_plot.tick_at(range(1, walk.n_steps + 1))
        text = "OKM has stopped: its objective no longer falls."
        if step < len(walk.okm) - 1:
            text = _PHASES[okm.phase]
        objective = f"The objective (total cost) is {okm.objective:.4g}. " if step else ""
        self.explanation.setText(
            f"{text}\n{objective}The penalty is α = {okm.costs.penalty:.3g}.".replace("inf", "∞")
        )
        own = () if point is None else tuple(np.flatnonzero(okm.memberships[point]))
        sets = [" + ".join(f"C{c + 1}" for c in clusters) for clusters, *_ in candidates]
        tip = "OKM tries only the nearest centre, the two nearest, and so on while the cost falls."
        self.candidates.set_columns(
            [
                Column("Clusters", sets, bold=[each[0] == own for each in candidates], wide=True),
                Column("Cost", [f"{cost:.4g}" for _, cost, _ in candidates], np.arange(len(sets))),
                Column(
                    "Tried by OKM", ["yes" if tried else "" for *_, tried in candidates], tip=tip
                ),
            ]
        )

    def _start_over(self) -> None:
        self.first_centres = []
        self.step = 0
        self.setting_changed()

    def _new_centres(self) -> None:
        self.seed += 1
        self._start_over()

    def _toggle_play(self) -> None:
        if self.step >= self.result.n_steps:
            self.go_to(0)
        self._set_playing(not self._timer.isActive())

    def _set_playing(self, playing: bool) -> None:
        self.buttons["Play"].setChecked(playing)
        if playing:
            self._timer.start()
        else:
            self._timer.stop()

    def _play_on(self) -> None:
        self.go_to(self.step + 1)
        if self.step >= self.result.n_steps:
            self._set_playing(False)

    def onDeleteWidget(self) -> None:
        self._timer.stop()
        super().onDeleteWidget()

    def report_result(self) -> None:
        settings = {"Clusters": self.n_clusters, "Overlap": f"{self.overlap} %"}
        report_settings(self, settings | {f"Step {self.step}": self.explanation.text()})
        planes = self.planes if self.beside else self.planes[:1]
        for plot in (*planes, self.objective_plot):
            self.report_plot("", plot.plotItem)
