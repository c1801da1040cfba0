"""The controls that several widgets share."""

from AnyQt.QtWidgets import QLabel

from orangecontrib.textclustering.widgets.common.controls import Advanced, form
from tests.widgets.bench import PHRASES


def test_advanced_controls_are_folded_until_the_heading_is_clicked(bench):
    area, control = bench.add(PHRASES).controlArea, QLabel("seed")
    box = Advanced(area)
    form(box.body, "").addRow(control)
    shown = [control.isVisibleTo(area)]
    for _ in range(2):
        box.button.click()
        shown.append(control.isVisibleTo(area))
    assert shown == [False, True, False]
    assert area.layout().indexOf(box) >= 0
