"""The part of Cluster Explorer that edits the selected clusters and documents."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QCursor
from AnyQt.QtWidgets import QFileDialog, QInputDialog, QMenu

from ...base.progress import Progress
from ...clusters import correcting, editing, known
from ...clusters.editing import cluster_rest, move_under, with_rule, with_strictness
from ...clusters.known import add_from
from ...clusters.placement import Placement
from ...clusters.tones import correct_tone, split_by_tone, without_tones
from . import steps
from .dialogs import NewCluster, NewClusters, confirm, split_keywords
from .selecting import SelectingWidget
from .tree import ALL, NONE

_CLUSTERS_FILE = "Saved clusters (*.clusters);;All files (*)"


class EditingWidget(SelectingWidget, openclass=True):
    def __init__(self) -> None:
        super().__init__()
        #: The ids of the clusters whose parts are to be shown once they are there.
        self.to_open: set[int] = set()
        self._renamed: tuple | None = None
        self.tree.documents_dropped.connect(lambda id_, add: self.place(id_, add=add))
        self.tree.clusters_dropped.connect(self.move_clusters)
        self.name_box.named.connect(self.rename)
        self.details.typed.connect(self.set_text)
        self.details.strictness.valueChanged.connect(lambda value: self.set_strictness(value / 10))

    # Clusters

    def rename(self, text: str) -> None:
        ids, name = self.chosen(), " ".join(text.split())
        wish = ids, name, self.explored  # Enter sends it twice
        if len(ids) == 1 and name and [name] != self.selection and wish != self._renamed:
            self._renamed = wish
            self.edit(lambda result, _: editing.rename(result, ids[0], name))

    def set_text(self, id_: int, part: str, text: str) -> None:
        """Change a cluster's note, its rule or a part of its definition."""
        if part == "note":
            self.edit(lambda result, _: editing.annotate(result, id_, text))
        elif part == "rule":
            self.edit(lambda result, _: with_rule(result, id_, text))
        else:
            values = {"keywords": split_keywords(text), "examples": text.splitlines()}
            change: dict = {part: values.get(part, text)}
            self.edit(
                lambda result, progress: known.define(result, id_, **change, progress=progress)
            )

    def set_strictness(self, value: float) -> None:
        if ids := self.chosen():
            self.edit(lambda result, _: with_strictness(result, ids[0], value))

    def merge(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, progress: editing.merge(result, ids, progress))

    def split(self) -> None:
        """Split the selected cluster, or else cluster the documents that are in none."""
        if ids := self.chosen():
            self.to_open = set(ids)
            self.edit(lambda result, progress: editing.split(result, ids[0], progress=progress))
        else:
            self.edit(lambda result, progress: cluster_rest(result, progress=progress))

    def split_by_tone(self) -> None:
        ids = self.chosen()
        self.to_open = set(ids)
        self.edit(lambda result, progress: split_by_tone(result, ids[0], progress))

    def group(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, progress: editing.group(result, ids, progress))

    def ungroup(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, _: editing.ungroup(result, ids[0]))

    def discard(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, _: editing.discard(result, ids))

    def move_clusters(self, parent: int) -> None:
        if ids := self.chosen():
            self.edit(lambda result, _: move_under(result, ids, parent if parent >= 0 else None))

    def ignore(self, words: list[str]) -> None:
        self.edit(lambda result, progress: editing.ignore(result, words, progress))

    def lock(self, is_locked: bool) -> None:
        self.edit(lambda result, _: correcting.locked(result, is_locked))

    def choose_tones(self, are_wanted: bool, meaning: bool | str = True) -> None:
        if are_wanted:
            self.do(partial(steps.judge_tones, meaning))
        else:
            self.edit(lambda result, _: without_tones(result))

    # Documents

    def place(self, target: int | None, add: bool = False) -> None:
        """Move the selected documents out of the selected clusters: to another, or just out."""
        rows = self.document_view.selected_rows()
        to = [] if target is None or target < 0 else [target]
        away = [] if add else None if target in (ALL, NONE) else self.chosen() or None
        if rows:
            self._step_past(rows)
            self.edit(lambda result, _: correcting.move(result, rows, to, away))

    def confirm(self) -> None:
        """Say that the selected documents are right where they are."""
        if rows := self.document_view.selected_rows():
            self._step_past(rows)
            self.edit(lambda result, _: correcting.confirm(result, rows))

    def correct_tone(self, tone: int | None) -> None:
        """Set the tone that the selected documents have in the selected cluster."""
        rows, ids = self.document_view.selected_rows(), self.chosen()
        if rows and ids:
            self._step_past(rows)
            self.edit(lambda result, _: correct_tone(result, rows, ids[0], tone))

    def _step_past(self, rows: list[int]) -> None:
        """Open the next document, so that a user can go on down the list by keyboard."""
        shown, chosen = self.document_view.shown_rows.tolist(), set(rows)
        after = shown[max(map(shown.index, set(rows[-50:]) & set(shown)), default=-1) + 1 :]
        self.row = next((row for row in after[: len(rows) + 1] if row not in chosen), None)

    # Questions

    def ask_for_cluster(self) -> None:
        """A search by words becomes the new cluster's rule, which finds the same in other data."""
        dialog = self.dialog = NewCluster(self, self.query.strip())

        def make() -> None:
            known, rule = dialog.known(), dialog.rule.text()

            def edit(result: Placement, progress: Progress) -> Placement:
                return with_rule(steps.with_own_clusters(result, known, progress), *known, rule)

            self.edit(edit)

        dialog.accepted.connect(make)
        dialog.ask()

    def ask_for_clusters(self) -> None:
        dialog = self.dialog = NewClusters(self)

        def make() -> None:
            known, alone = dialog.known(), dialog.alone.isChecked()
            if known:
                self.edit(
                    lambda result, progress: steps.with_own_clusters(result, known, progress, alone)
                )

        dialog.accepted.connect(make)
        dialog.ask()

    def ask_for_cluster_of_documents(self) -> None:
        if not (rows := self.document_view.selected_rows()):
            return
        dialog = self.dialog = NewCluster(self, n_documents=len(rows))

        def make() -> None:
            name = dialog.name.text()
            self.edit(lambda result, progress: add_from(result, rows, name, progress))

        dialog.accepted.connect(make)
        dialog.ask()

    def ask_for_words(self) -> None:
        text, is_ok = QInputDialog.getText(self, "Ignore Words", "Words, with commas between them:")
        if is_ok and text.strip():
            self.ignore(split_keywords(text))

    def pick(self, action: Callable[[int], None], other: str = "") -> None:
        """Show a menu of all clusters. `other` is the title of a last entry, which is none."""
        menu = self.dialog = QMenu(self)
        menu.setAttribute(Qt.WA_DeleteOnClose)
        menus: dict[int | None, QMenu] = {None: menu}
        parents = {cluster.id: cluster.parent for cluster in self.clusters}
        for id_, item in self.tree.rows.items():
            if id_ >= 0:
                above, title = menus[parents[id_]], item.text(0).replace("&", "&&")
                if item.childCount():
                    menus[id_] = above.addMenu(title)
                menus.get(id_, above).addAction(title, partial(action, id_))
        if other:
            menu.addAction(other, partial(action, ALL))
        menu.popup(QCursor.pos())

    # Files

    def save_clusters(self, path: str) -> None:
        self.do(partial(steps.save, path))

    def load_clusters(self, path: str) -> None:
        self.do(partial(steps.load, path))
        if self.result is None:  # so as not to wait for clusters that would be replaced at once
            self.commit.now()

    def ask_to_save(self) -> None:
        title = "Save Clusters, with Your Definitions but No Checked Documents"
        start = self.dialog_path("my.clusters")
        if path := QFileDialog.getSaveFileName(self, title, start, _CLUSTERS_FILE)[0]:
            self.save_clusters(path)

    def ask_to_load(self) -> None:
        if self.kept.model is not None and not confirm(
            self, "Load Clusters", "The loaded clusters replace these, with all your edits."
        ):
            return
        start = self.dialog_path()
        if path := QFileDialog.getOpenFileName(self, "Load Clusters", start, _CLUSTERS_FILE)[0]:
            self.load_clusters(path)
