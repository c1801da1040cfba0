"""Remake the screenshots in doc/images from the example workflows. It needs no screen.

Arguments such as `guide lessons` remake only those sets of pictures.
SCREENSHOTS names another folder, and DARK=1 uses the dark theme.
"""

import os
import re
import sys
import time
from pathlib import Path

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtWidgets import QDialog
from orangecanvas.canvas.scene import CanvasScene
from orangecanvas.styles import colorthemes

from orangecontrib.textclustering.analysis.charts import SLIDE_WIDTH
from orangecontrib.textclustering.datasets import NEXT_SURVEY
from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.widgets.common.slides import slide

from .canvas import Workflow, dialog_of, example, on_result, registry, start_application, wait_for

IMAGES = Path(os.environ.get("SCREENSHOTS", Path(__file__).parents[1] / "doc" / "images"))
OKM, EXPLORER = "Overlapping K-Means", "Cluster Explorer"
#: For the picture of measured shares, a search for each subject stands in for a reader.
SUBJECTS = (
    "pool|swim|lane|lifeguard|water",
    "class|instructor|yoga|pilates|zumba|aerobics|spin",
    "staff|reception|manager|team",
    "gym|equipment|weights|machine|treadmill|bench|rack|bikes",
    "park",
    "price|fee\\b|fees|cost|expensive|value|cheap|afford|discount|pay",
    "book|\\bapp\\b|website|online",
    "changing|locker|toilet|cubicle",
    "caf[eé]|coffee|food|cake|menu|vending",
    "shower|sauna|steam",
    "open|clos|hours",
    "child|kid|cr[eè]che|\\bson|daughter|junior",
    "build|scaffold",
    "clean|dirt|smel|filth",
)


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
    scene.clearSelection()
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


def measured(result: ClusteredDocuments, texts: list[str]) -> ClusteredDocuments:
    """Answer a sample. A cluster gets the subject that has much the same documents, if any."""
    hits = np.array([[bool(re.search(each, text, re.I)) for each in SUBJECTS] for text in texts])
    shared = result.memberships.T.astype(int) @ hits
    jaccard = shared / (result.sizes[:, None] + hits.sum(axis=0) - shared)
    has_subject = jaccard.max(axis=1) > 0.6
    belongs = np.where(has_subject, hits[:, jaccard.argmax(axis=1)], result.memberships)
    names = np.array(result.names)
    answers = {row: names[belongs[row]].tolist() for row in result.to_measure(400)}
    return result.check(answers, measure=True)


def guide_pictures() -> None:
    """Do the job of the guide, in its order."""
    with example(20) as workflow:
        explorer = workflow[EXPLORER]
        shoot_canvas(workflow, "guide-workflow")
        shoot(workflow, "Survey", "import-texts")
        explorer.session.choose_tones(True)
        explorer.session.select([0])
        shoot(workflow, EXPLORER, "cluster-explorer")
        explorer.session.choose_tones(False)

        known = {"Cleanliness": ["dirty", "clean"]}
        explorer.session.edit(on_result(lambda result, progress: result.add_known(known, progress)))
        shoot(workflow, EXPLORER, "guide-build")

        explorer.pages.setCurrentWidget(explorer.check_pane)
        for _ in range(100):  # up to a document that shows two clusters
            wait_for(lambda: explorer.check_pane.card is not None)
            if len(explorer.check_pane.card.suggested) > 1:
                break
            explorer.check_pane.skip.click()
        shoot(workflow, EXPLORER, "cluster-explorer-check")
        explorer.pages.setCurrentIndex(0)

        workflow["Survey"].add_wave(str(NEXT_SURVEY))
        workflow["Survey"].file_list.item(1).setText("Oct to Dec")
        workflow.settle()
        explorer.session.list_subject()
        shoot(workflow, EXPLORER, "guide-next")
        explorer.session.add_subject()

        texts = explorer.data.get_column("Answer").tolist()
        explorer.session.edit(on_result(lambda result, _: measured(result, texts)))
        workflow.settle()
        explorer.question = "answer"
        explorer.session.select([0])
        shoot(workflow, EXPLORER, "guide-measure")
        chart = QImage.fromData(slide(workflow["Clusters by Group"].chart.chart))
        save(chart.scaledToWidth(SLIDE_WIDTH, Qt.SmoothTransformation), "guide-groups")

        explorer.commands["Export…"].trigger()
        workflow.settle()
        pause(0.5)
        save(dialog_of(explorer).grab().toImage(), "guide-export")
        dialog_of(explorer).reject()


def add_venn_diagram(workflow: Workflow, namer: str, n_clusters: int) -> None:
    """Draw the first clusters as the manual says, with a Select Rows for each."""
    venn = workflow.add("Venn Diagram")
    names = workflow.output(namer, "Names").get_column("Name")[:n_clusters]
    for name in names:
        rows = workflow.add("Select Rows", name)
        workflow.link(namer, "Data", name, "Data")
        workflow.settle()
        rows.remove_all_rows()
        rows.add_row(rows.data.domain[name], 0, (2,))  # is yes
        rows.conditions_changed()
        workflow.link(name, "Matching Data", "Venn Diagram", "Data")
    workflow.settle()
    for circle, name in enumerate(names):
        venn.vennwidget.itemTextEdited.emit(circle, name)
    venn.handleNewSignals()


def shoot_prompt(namer) -> None:
    namer.ask_button.click()
    dialog = namer.findChild(QDialog)
    dialog.go_button.click()
    wait_for(lambda: dialog.page.action)
    pause(0.5)
    save(dialog.grab().toImage(), "language-model")
    dialog.reject()


def widget_pictures() -> None:
    with example(5) as workflow:
        shoot_canvas(workflow, "workflow")
        workflow["Overlapping names"].view.selectRow(2)
        shoot(workflow, "Overlapping names", "cluster-namer")
        shoot_prompt(workflow["Overlapping names"])
        add_venn_diagram(workflow, "Overlapping names", 3)
        shoot(workflow, "Venn Diagram", "venn-diagram")
    with example(10) as workflow:
        shoot(workflow, OKM, "overlapping-k-means")
    with example(22) as workflow:
        workflow["By author"].table.setCurrentIndex(workflow["By author"].table.model().index(4, 0))
        shoot(workflow, "By author", "clusters-by-group")
        shoot(workflow, "Over time", "clusters-over-time")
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
    sets = {"guide": guide_pictures, "widgets": widget_pictures, "lessons": lesson_pictures}
    for name in sys.argv[1:] or sets:
        sets[name]()


if __name__ == "__main__":
    main()
