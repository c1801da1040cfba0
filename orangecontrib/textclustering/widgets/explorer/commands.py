"""The commands of Cluster Explorer: what each asks, what it does, and when it can be done."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import (
    QAction,
    QApplication,
    QFileDialog,
    QInputDialog,
    QMenu,
    QPushButton,
    QWidget,
)

from ...analysis.charts import Chart
from ...base.wording import split_words
from ...clusters import correcting, editing, known, measuring, tones
from ...files.codebook import pasted_codebook, read_codebook
from ...session import codebooks, steps
from ...session.session import Session
from ..common.base import ThreadedWidget
from ..common.slides import ask_to_save_chart, copy_chart
from .bars import push_button
from .dialogs import ClusterPicker, CodebookColumns, NewCluster, NewClusters, ask_for_path, confirm
from .documents import DocumentList

_CLUSTERS_FILE = "Saved clusters (*.clusters);;All files (*)"
_SHEETS = "Spreadsheets (*.xlsx *.xls *.ods *.csv *.tsv *.txt);;All files (*)"
_CHARTS = {"Chart": "figures", "Chart by Tone": "figures of tones"}
_TONES = (
    ("Mark as Praise", 1, "+"),
    ("Mark as Complaint", -1, "-"),
    ("Mark as Neutral", 0, "0"),
    ("Restore the Tone", None, ""),
)


class Commands(dict[str, QAction]):
    """By title. Most users need four commands, and so the others are folded into menus."""

    def __init__(
        self, widget: ThreadedWidget, session: Session, tree: QWidget, documents: DocumentList
    ) -> None:
        super().__init__()
        self._widget = widget
        self._session = session
        self._documents = documents
        self.buttons: dict[str, QPushButton] = {}
        self._add_for_clusters(tree)
        self._add_for_documents()
        self._add_for_all()
        widget.answered.connect(self._ask_for_columns)

    def add(
        self,
        title: str,
        action: Callable[[], object],
        tip: str,
        needs: str = "clusters",
        key: str | QKeySequence.StandardKey = "",
        menu: str = "",
        view: QWidget | None = None,
    ) -> None:
        """Add an entry to a `menu`, or else make a button. `refresh` has what it can need.

        The `key` works while the `view` has the focus, or else anywhere in the window.
        """
        command = self[title] = QAction(title, self._widget, toolTip=tip)
        command.setData(needs)
        command.triggered.connect(lambda: action())
        command.setShortcut(QKeySequence(key))
        command.setShortcutContext(Qt.WidgetShortcut if view else Qt.WindowShortcut)
        (view or self._widget).addAction(command)
        if menu:
            self.buttons[menu].menu().addAction(command)
        else:
            button = self.buttons[title] = push_button(title, tip, command.trigger)
            command.changed.connect(lambda: button.setEnabled(command.isEnabled()))

    def section(self, menu: str, tip: str = "", view: QWidget | None = None) -> Callable:
        """Start a menu or a further section of one, and give the `add` for it."""
        if menu not in self.buttons:
            self.buttons[menu] = push_button(menu, tip)
            self.buttons[menu].setMenu(QMenu(self.buttons[menu], toolTipsVisible=True))
        self.buttons[menu].menu().addSeparator()
        return partial(self.add, menu=menu, view=view)

    def refresh(self) -> None:
        session = self._session
        history = session.history
        has_data = self._widget.data is not None
        state: dict[str, object] = {
            "data": has_data,
            "edits": has_data and (history.kept.model or history.kept.file),
            "past": history.past or history.pending,
            "future": history.future,
        }
        if session.view is not None:
            model = session.view.explored.placement.model
            is_current = session.view.browsed.listing.explored is session.view.explored
            chosen = session.chosen
            single = session.single
            state |= {
                "clusters": True,
                "one": single,
                "one or the rest": single or session.choice.mode == "none",
                "some": chosen,
                "not all": chosen and any(c.id not in chosen for c in model.children(None)),
                "several": len(chosen) > 1,
                "a parent": single and model.children(single.id),
                "texts": session.view.explored.placement.texts.are_prose,
                "a model's decisions": session.view.explored.model_keys,
                "figures": is_current,
                "figures of tones": is_current and model.has_tones,
                "tones": model.has_tones,
                "one with tones": single and model.has_tones,
                "a sample": session.view.explored.has_sample,
            }
            self["Lock"].setChecked(model.is_locked)
        for command in self.values():
            command.setVisible("tones" not in command.data() or bool(state.get("tones")))
            command.setEnabled(bool(state.get(command.data())))

    def _add_for_clusters(self, tree: QWidget) -> None:
        session = self._session
        add = self.section("Edit", "Change the selected clusters.", tree)
        tip = "Find the subjects in a cluster, or in the documents in none."
        add("Split", session.split, tip, "one or the rest")
        tip = "Make subclusters of its praise and complaints."
        add(
            "Split by Tone",
            partial(session.edit_single, tones.split_by_tone),
            tip,
            "one with tones",
        )
        tip = "Make one cluster of the selected ones."
        add("Merge", partial(session.edit_chosen, editing.merge), tip, "several")
        self.section("Edit")
        tip = "Put the selected clusters under a new one."
        add("Group", partial(session.edit_chosen, editing.group), tip, "several")
        tip = "Let a cluster's subclusters take its place."
        add("Ungroup", partial(session.edit_single, editing.ungroup), tip, "a parent")
        tip = "Make the selected clusters part of another."
        add(
            "Move Under…", partial(self._pick, session.move_under, "The top"), tip, "some", "Ctrl+M"
        )
        self.section("Edit")
        tip = "Drop the clusters. Their rows stay in the data."
        add("Discard", partial(session.edit_chosen, editing.discard), tip, "not all")

    def _add_for_documents(self) -> None:
        session = self._session
        tip = "Correct the selected documents. The clusters learn from it at once."
        add = self.section("Correct", tip, self._documents)
        move = partial(self._pick, self.move, "No cluster")
        add("Move to…", move, "Put them in another cluster instead.", key="M")
        also = partial(self._pick, partial(self.move, add=True))
        add("Add to…", also, "Put them in another cluster as well.", key="A")
        remove = partial(self.move, None)
        add("Remove", remove, "Take them out of the selected clusters.", key="Del")
        keep = partial(self._correct, partial(session.edit, correcting.confirm))
        add("Confirm", keep, "Say that they are right where they are.", key="C")
        add("Make Cluster…", self._ask_for_name, "Start a cluster from them.", key="N")
        self.section("Correct")
        for title, tone, key in _TONES:
            mark = partial(self._correct, session.correct_tone, tone)
            add(title, mark, "Their tone in the selected cluster.", "one with tones", key)

    def _add_for_all(self) -> None:
        session = self._session
        self.add(
            "New…", self._ask_for_cluster, "Add a cluster from a name, keywords or the search."
        )
        self.add("Undo", session.undo, "Take the last change back.", "past", QKeySequence.Undo)
        add = self.section("Save", "Save the clusters, their codebook, or a chart for a slide.")
        tip = f"Save the clusters for other data. {steps.WHAT_IS_SAVED}"
        add("Save Clusters…", self.ask_to_save, tip)
        tip = "Write the clusters to a spreadsheet, which you can edit and read back."
        add("Save Codebook…", self._ask_to_save_codebook, tip)
        tip = "It fits a slide, and has a title and the base."
        for place, (chart, needs) in enumerate(_CHARTS.items()):
            self.section("Save")
            add(f"Save {chart}…", partial(self._save_chart, place), tip, needs)
            add(f"Copy {chart}", partial(self._copy_chart, place), tip, needs)
        add = self.section("More", "Change all clusters.")
        add("New from a List…", self._ask_for_clusters, "Add several clusters from their names.")
        add(
            "Load…", self._ask_to_load, "Place these documents in clusters that were saved.", "data"
        )
        tip = "Rename, regroup and add clusters as a spreadsheet says."
        add("Read Codebook…", self._ask_for_codebook, tip)
        add("Paste Codebook…", self._paste_codebook, "Do the same from a table that you copied.")
        self.section("More")
        tip = "Keep some words out of the names, and let them draw no document to a cluster."
        add("Ignore Words…", self._ask_for_words, tip)
        tip = "While the clusters are locked, a decision moves only the documents decided."
        add("Lock", lambda: session.edit(correcting.locked, self["Lock"].isChecked()), tip)
        self["Lock"].setCheckable(True)
        self.section("More")
        tip = "Teach from the measured documents. You must then measure anew."
        learn = partial(session.edit, measuring.learn_from_sample)
        add("Learn from the Sample", learn, tip, "a sample")
        discard = partial(session.edit, measuring.without_sample)
        add("Discard the Sample", discard, "Forget the measured documents.", "a sample")
        self.section("More")
        add("Redo", session.redo, "Make the undone change again.", "future", QKeySequence.Redo)
        tip = "Drop all your edits, and take the clusters of the input. This can be undone."
        add("Start Over", partial(session.do, steps.start_over), tip, "edits")

    def move(self, target: int | None, add: bool = False) -> None:
        """Move the selected documents. See `Session.move`."""
        self._correct(self._session.move, target, add)

    def _correct(self, action: Callable, *arguments: object) -> None:
        """Act on the selected documents, and open the next, so that a user can go on by key."""
        if rows := self._documents.selected_rows():
            self._session.row = self._documents.next_row()
            action(rows, *arguments)

    def _pick(self, action: Callable[[int], None], other: str = "") -> None:
        assert self._session.view is not None
        picker = ClusterPicker(self._widget, self._session.view.lines, other)
        picker.picked.connect(action)
        picker.open()

    def _ask_for_cluster(self) -> None:
        """A search by words becomes the new cluster's rule, which finds the same in other data."""
        dialog = NewCluster(self._widget, self._session.choice.query)
        dialog.ask(lambda: self._session.edit(steps.with_own_cluster, *dialog.answer()))

    def _ask_for_name(self) -> None:
        if rows := self._documents.selected_rows():
            dialog = NewCluster(self._widget, n_documents=len(rows))
            dialog.ask(lambda: self._session.edit(known.add_from, rows, dialog.name.text()))

    def _ask_for_clusters(self) -> None:
        dialog = NewClusters(self._widget)

        def make() -> None:
            if known := dialog.known():
                self._session.edit(steps.with_own_clusters, known, alone=dialog.alone.isChecked())

        dialog.ask(make)

    def _ask_for_words(self) -> None:
        prompt = "Words, with commas between them:"
        text, is_ok = QInputDialog.getText(self._widget, "Ignore Words", prompt)
        if is_ok and text.strip():
            self._session.edit(editing.ignore, split_words(text))

    def _chart(self, place: int) -> Chart:
        assert self._session.view is not None
        return self._session.view.browsed.figures.charts[place]

    def _copy_chart(self, place: int) -> None:
        copy_chart(self._chart(place))

    def _save_chart(self, place: int) -> None:
        ask_to_save_chart(self._widget, self._chart(place), self._widget.dialog_path("shares"))

    def _ask_to_save_codebook(self) -> None:
        if path := ask_for_path(self._widget, "Save Codebook", "codebook", "xlsx"):
            self._session.do(partial(codebooks.save, path))

    def _ask_for_codebook(self) -> None:
        start = self._widget.dialog_path()
        if path := QFileDialog.getOpenFileName(self._widget, "Read Codebook", start, _SHEETS)[0]:
            self._session.do(partial(codebooks.preview, partial(read_codebook, path)))

    def _paste_codebook(self) -> None:
        read = partial(pasted_codebook, QApplication.clipboard().text())
        self._session.do(partial(codebooks.preview, read))

    def _ask_for_columns(self, answer: object) -> None:
        if isinstance(answer, codebooks.CodebookWish):
            dialog = CodebookColumns(self._widget, answer)
            dialog.ask(lambda: self._session.do(dialog.wish()))

    def ask_to_save(self) -> None:
        title = "Save Clusters, with Your Definitions but No Checked Documents"
        start = self._widget.dialog_path("my.clusters")
        if path := QFileDialog.getSaveFileName(self._widget, title, start, _CLUSTERS_FILE)[0]:
            self._session.do(partial(steps.save, path))

    def _ask_to_load(self) -> None:
        title = "Load Clusters"
        loss = "The loaded clusters replace these, with all your edits."
        if self._session.history.kept.model is None or confirm(self._widget, title, loss):
            start = self._widget.dialog_path()
            if path := QFileDialog.getOpenFileName(self._widget, title, start, _CLUSTERS_FILE)[0]:
                self._session.do(partial(steps.load, path))
