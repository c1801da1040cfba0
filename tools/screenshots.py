"""Remake the screenshots in doc/images from the example workflows. It needs no screen."""

import os
import time
from pathlib import Path

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from orangecanvas.canvas.scene import CanvasScene

from .canvas import EXAMPLES, Workflow, registry, start_application, wait_for

IMAGES = Path(os.environ.get("SCREENSHOTS", Path(__file__).parents[1] / "doc" / "images"))


def save(image: QImage, name: str) -> None:
    image.convertToFormat(QImage.Format_RGB32).save(str(IMAGES / f"{name}.png"))


def pause(seconds: float) -> None:
    end = time.monotonic() + seconds
    wait_for(lambda: time.monotonic() > end)


def shoot(workflow: Workflow, title: str, name: str) -> None:
    widget = workflow[title]
    workflow.settle()
    widget.resize(widget.sizeHint())
    widget.show()
    pause(0.5)
    save(widget.grab().toImage(), name)
    widget.hide()


def shoot_canvas(workflow: Workflow, name: str) -> None:
    scene = CanvasScene()
    scene.set_registry(registry())
    scene.set_scheme(workflow.scheme)
    pause(0.5)
    area = scene.itemsBoundingRect().adjusted(-10, -10, 10, 10)
    image = QImage(area.size().toSize(), QImage.Format_RGB32)
    image.fill(Qt.white)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.Antialiasing)
    scene.render(painter, QRectF(image.rect()), area)
    painter.end()
    scene.clear_scene()
    save(image, name)


def example(number: int) -> Workflow:
    return Workflow(next(path for path in EXAMPLES if path.name.startswith(str(number))))


def main() -> None:
    start_application().setStyle("fusion")
    with example(10) as workflow:
        shoot_canvas(workflow, "workflow")
        shoot(workflow, "Term Weighting", "term-weighting")
        shoot(workflow, "Overlapping K-Means", "overlapping-k-means")
        workflow["Overlapping names"].view.selectRow(2)
        shoot(workflow, "Overlapping names", "cluster-namer")
    with example(20) as workflow:
        explorer = workflow["Cluster Explorer"]
        explorer.select([3, 5], "all")
        shoot(workflow, "Cluster Explorer", "cluster-explorer")
        explorer.tabs.setCurrentIndex(1)
        explorer.select(list(explorer.listing.explored.analysis.overlaps[1].clusters), "exactly")
        shoot(workflow, "Cluster Explorer", "cluster-explorer-intersections")
    with example(30) as workflow:
        workflow["Topic Clustering"].view.selectRow(2)
        shoot(workflow, "Topic Clustering", "topic-clustering")
        cluster = workflow["Topic Tree"].tree.topLevelItem(2)
        for item in (cluster, cluster.child(0), cluster.child(1)):
            item.setExpanded(True)
        cluster.child(0).setSelected(True)
        shoot(workflow, "Topic Tree", "topic-tree")
    with example(40) as workflow:
        shoot(workflow, "Clustering Sweep", "clustering-sweep")
    with example(52) as workflow:
        workflow["OKM Step by Step"].go_to(5)
        workflow["OKM Step by Step"].select_point(100)
        shoot(workflow, "OKM Step by Step", "okm-step-by-step")
    with example(53) as workflow:
        shoot(workflow, "Complete Phrase Extractor", "complete-phrase-extractor")
    with example(54) as workflow:
        shoot(workflow, "Grade Names", "grade-names")
    with example(55) as workflow:
        shoot(workflow, "Compare Clusterings", "compare-clusterings")


if __name__ == "__main__":
    main()
