"""Remake the screenshots in doc/images from the example workflows. It needs no screen.

SCREENSHOTS names another folder, and DARK=1 uses the dark theme.
"""

import csv
import os
import tempfile
import time
from pathlib import Path

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from orangecanvas.canvas.scene import CanvasScene
from orangecanvas.styles import colorthemes

from orangecontrib.textclustering.datasets import SURVEY

from .canvas import Workflow, example, registry, start_application, wait_for

IMAGES = Path(os.environ.get("SCREENSHOTS", Path(__file__).parents[1] / "doc" / "images"))
OKM, EXPLORER = "Overlapping K-Means", "Cluster Explorer"


def save(image: QImage, name: str) -> None:
    image.convertToFormat(QImage.Format_RGB888).save(str(IMAGES / f"{name}.png"))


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


def import_picture() -> None:
    answers = [
        "The parcel came two days late.",
        "Friendly staff, but a long queue.",
        "Too expensive for what you get.",
        "I could not find a place to park.",
        "The refund took three weeks.",
        "Nobody answered the telephone.",
    ]
    rows = [
        ["ResponseId", "StartDate", "Q1", "Q2", "Q3"],
        ["Response ID", "Start Date", "Your branch", "Your rating", "What should we do better?"],
        [f'{{"ImportId":"QID{number}"}}' for number in range(5)],
    ]
    for row in range(240):
        date = f"{row % 28 + 1:02}/03/2026"
        branch = ["North", "South", "Centre"][row % 7 % 3]
        rows.append([f"{row + 101:05}", date, branch, row * 3 % 5 + 1, answers[row % 6]])
    with tempfile.TemporaryDirectory() as folder, Workflow() as workflow:
        path = Path(folder, "customer survey.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        workflow.add("Import Texts").open_file(str(path))
        shoot(workflow, "Import Texts", "import-texts")


def survey_pictures() -> None:
    with Workflow() as workflow:
        workflow.add("Import Texts").open_file(str(SURVEY))
        explorer = workflow.add(EXPLORER, shown_columns=["rating"])
        output = workflow.node("Import Texts").output_channels()[0]
        workflow.link("Import Texts", output.name, EXPLORER, "Data")
        workflow.settle()
        explorer.choose_tones(True)
        explorer.select([0])
        shoot(workflow, EXPLORER, "cluster-explorer")
        explorer.pages.setCurrentWidget(explorer.check_pane)
        for _ in range(100):  # up to a document that shows two clusters
            wait_for(lambda: explorer.check_pane.card is not None)
            if len(explorer.check_pane.card.suggested) > 1:
                break
            explorer.check_pane.skip.click()
        shoot(workflow, EXPLORER, "cluster-explorer-check")


def explorer_pictures() -> None:
    with example(20) as workflow:
        shoot_canvas(workflow, "workflow")
        shoot(workflow, OKM, "overlapping-k-means")
    with example(22) as workflow:
        workflow["By author"].table.setCurrentIndex(workflow["By author"].table.model().index(4, 0))
        shoot(workflow, "By author", "clusters-by-group")
        shoot(workflow, "Over time", "clusters-over-time")
    with example(24) as workflow:
        build = workflow["Build"]
        shoot_canvas(workflow, "guide-workflow")
        known = {"Veterans": ["military", "troops"]}
        build.edit(lambda result, progress: result.add_known(known, progress))
        workflow.settle()
        build.select([15])
        build.order = "doubtful"
        build.update_outputs()
        shoot(workflow, "Build", "guide-build")
        shoot(workflow, "Next batch", "guide-next")


def other_pictures() -> None:
    with example(10) as workflow:
        workflow["Overlapping names"].view.selectRow(2)
        shoot(workflow, "Overlapping names", "cluster-namer")
    with example(30) as workflow:
        workflow["Topic Clustering"].view.selectRow(2)
        shoot(workflow, "Topic Clustering", "topic-clustering")
    with example(40) as workflow:
        shoot(workflow, "Clustering Sweep", "clustering-sweep")


def lesson_pictures() -> None:
    with example(51) as workflow:
        shoot(workflow, "TF×IDF", "term-weighting")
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
    with example(56) as workflow:
        workflow["Topic Tree"].tree.topLevelItem(0).setSelected(True)
        shoot(workflow, "Topic Tree", "topic-tree")
    with example(57) as workflow:
        shoot(workflow, "Sentence Embedding", "sentence-embedding")
        workflow["Compare Clusterings"].tabs.setCurrentIndex(1)
        shoot(workflow, "Compare Clusterings", "heat-map")
        workflow[EXPLORER].search.setText("~doctors")
        shoot(workflow, EXPLORER, "search-by-meaning")


def main() -> None:
    application = start_application()
    application.setStyle("fusion")
    if os.environ.get("DARK"):
        application.setPalette(colorthemes["dark"]())
    import_picture()
    survey_pictures()
    explorer_pictures()
    other_pictures()
    lesson_pictures()


if __name__ == "__main__":
    main()
