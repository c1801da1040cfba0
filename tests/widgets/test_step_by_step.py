import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering import OverlappingKMeans
from tests.widgets.bench import STEPS, clustering
from tools.canvas import wait_for

POINTS = np.array([[0.0, 0], [2, 0], [5, 0], [8, 0], [10, 0], [1, 1], [9, 1]])
START = [[0.0, 0.0], [10.0, 0.0]]


@pytest.fixture
def widget(bench):
    return bench.run(
        STEPS, Table.from_numpy(None, POINTS), n_clusters=2, first_centres=START, beside=True
    )


def centres(bench):
    bench.settle()
    return bench.output(STEPS, "Centroids").X


def test_its_steps_are_those_of_the_library(bench, widget):
    for iterations in (1, 2):
        widget.buttons["Step"].click()
        before = centres(bench)
        assert widget.explanation.text().startswith("Assign")
        widget.buttons["Step"].click()
        model = OverlappingKMeans(2, "euclidean", 0, np.array(START), max_iter=iterations, tol=0)
        assert np.allclose(centres(bench), model.fit(POINTS).cluster_centers_)
    widget.buttons["Back"].click()
    assert np.array_equal(centres(bench), before)
    assert clustering(bench.output(STEPS, "Data")).memberships.sum(axis=1)[2] == 2
    assert widget.result.at(3)[1].memberships.sum(axis=1).max() == 1


def test_a_clicked_point_shows_its_cost_in_each_set(bench, widget):
    widget.go_to(1)
    bench.settle()
    dots = widget.planes[0].points
    dots.sigClicked.emit(dots, dots.points()[2:3], None)
    bench.settle()
    sets, costs, _ = (list(column.values) for column in widget.candidates.columns)
    assert dict(zip(sets, costs, strict=True)) == {"C1 + C2": "0", "C1": "25", "C2": "25"}
    assert widget.result.okm[1].image(2).tolist() == [5, 0]


def test_dragging_a_centre_starts_again_from_there(bench, widget):
    widget.go_to(2)
    bench.settle()
    target = widget.planes[0].targets[0]
    target.setPos(3, 1)
    target.sigPositionChangeFinished.emit(target)
    assert centres(bench)[0].tolist() == [3, 1]
    assert widget.step == 0


def test_play_runs_to_the_end(bench, widget):
    widget._timer.setInterval(1)
    widget.buttons["Play"].click()
    wait_for(lambda: not widget.buttons["Play"].isChecked())
    bench.settle()
    assert "stopped" in widget.explanation.text()
