"""The Cluster Explorer widget. It stores the settings, connects the signals of its panes to a
`Session`, runs the session's jobs in a thread, and hands their views to the panes."""

import uuid
from concurrent.futures import Future, wait
from dataclasses import fields
from functools import partial
from typing import Any

from AnyQt.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from AnyQt.QtWidgets import QCheckBox, QLabel, QSlider, QTabWidget, QWidget
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..clusters.editing import with_strictness
from ..legacy.edits import describe
from ..session import exporting, listing, steps
from ..session.changes import Change, describe_subjects
from ..session.exporting import Export
from ..session.figures import Counting
from ..session.history import History
from ..session.jobs import Display, View
from ..session.kept import Kept
from ..session.outline import ALL, NONE
from ..session.recovery import describe_unsaved
from ..session.session import Session
from ..session.study import FIND, Reading, Study
from ..tables.study import WAVE, study_column
from ..tables.weights import NO_WEIGHTS, ROW_WEIGHTS
from ..text.meaning import MissingModelError
from ..text.meaning.choice import AUTOMATIC, WORDS
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Advanced, Choice, form, plain_label, search_box, splitter
from .common.download import Offer
from .common.reading import ClustersWidget
from .common.reports import report_settings, report_tree
from .common.text_view import text_view
from .explorer.autosave import Autosave
from .explorer.bars import Bar, beside, stacked
from .explorer.check_pane import CheckPane
from .explorer.cluster_pane import ClusterPane, NameBox
from .explorer.commands import Commands
from .explorer.dialogs import ask_for_path, confirm
from .explorer.documents import DocumentList
from .explorer.drawings import MapView, UpSetView
from .explorer.export_dialog import ExportReview
from .explorer.model_pane import ModelPane
from .explorer.shares_chart import SharesChart
from .explorer.tree import ClusterTree

#: The tabs beside the documents, in the order in which they are shown, by their stored numbers.
MAP, INTERSECTIONS, DOCUMENT, CLUSTER, SHARES = range(5)
_TABS = {
    SHARES: "Shares",
    DOCUMENT: "Document",
    CLUSTER: "Cluster",
    MAP: "Map",
    INTERSECTIONS: "Intersections",
}
_LEVELS = {"broad": "Clusters at the top", "fine": "Finest subclusters"}
_MEANINGS = {AUTOMATIC: "Automatic", WORDS: "Words alone"}
_CHANGED = "The clusters upstream have changed. If you take them, only your names and notes follow."
#: While the user is checking, the outputs wait for a pause of so many milliseconds.
_PAUSE = 3000
_EXPORT_OPTIONS = "question", "tone", "period", "cluster_noun", "document_noun"
_NOTCHES = 8  # of the detail


class OWClusterExplorer(ClustersWidget):
    name = "Cluster Explorer"
    description = "Find, read, teach and measure clusters of texts, and export them."
    icon = icon_path("ClusterExplorer")
    priority = 50
    keywords = "edit, code, check, measure, tone, search, upset, map, merge, split, html, excel"

    class Outputs:
        selected_data = table_output("Selected Data", default=True)
        data = table_output("Data")

    class Warning(ClustersWidget.Warning):
        not_done = Msg("{}")
        about_clusters = Msg("{}")
        waiting = Msg("These edits are kept until their documents are in the data: {}.")

    class Information(OWWidget.Information):
        done = Msg("{}")

    #: What a step has given for a dialog to show.
    answered = Signal(object)

    graph_name = "shown_drawing"
    EMPTY_HINT = (
        "Connect a table with texts, for example from Import Texts, and it is clustered here. "
        "Or connect the output of Overlapping K-Means, or of another clustering widget."
    )

    #: See `Reading`.
    meaning = Setting(AUTOMATIC, schema_only=True)
    reads_categories = Setting(False, schema_only=True)
    #: See `Kept`.
    stored_model = Setting("", schema_only=True)
    basis = Setting("", schema_only=True)
    #: By which the widget finds its recovery file again.
    widget_id = Setting("", schema_only=True)
    #: The edits of version 1, and the positions of those that are not yet part of the model.
    edits: list[dict] = Setting([], schema_only=True)
    waiting: list[int] | None = Setting(None, schema_only=True)
    #: See `Session`.
    dismissed: list[str] = Setting([], schema_only=True)
    #: See `listing.Choice`.
    selection: list[str] = Setting([], schema_only=True)
    mode = Setting("any", schema_only=True)
    query = Setting("", schema_only=True)
    order = Setting("typical", schema_only=True)
    tone = Setting("", schema_only=True)
    #: See `Display`.
    question = Setting("", schema_only=True)
    shown_columns: list[str] = Setting([], schema_only=True)
    level = Setting("broad", schema_only=True)
    weights = Setting("", schema_only=True)
    without_non_answers = Setting(False, schema_only=True)
    rating = Setting("", schema_only=True)
    tab = Setting(SHARES, schema_only=True)
    only_overlaps = Setting(True)
    #: See `Export`. The last three are its `_EXPORT_OPTIONS`, `removed` and `chosen`.
    export_title = Setting("", schema_only=True)
    export_group = Setting("", schema_only=True)
    export_then_by = Setting("", schema_only=True)
    export_options: dict[str, str] = Setting({}, schema_only=True)
    unquoted: list[str] = Setting([], schema_only=True)
    quoted: list[list[int]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.widget_id = self.widget_id or uuid.uuid4().hex
        self.autosave = Autosave(self, self.widget_id)
        waiting = range(len(self.edits)) if self.waiting is None else self.waiting
        self.session = Session(
            History(Kept(None, self.basis, self.stored_model), self._clusters_changed),
            listing.Choice(tuple(self.selection), self.mode, self.query, self.order, self.tone),
            {position: self.edits[position] for position in waiting},
            self.dismissed,
            self._session_changed,
        )
        self.settingsAboutToBePacked.connect(self._store)
        #: Whether the last job that was started only learns, and leaves out the outputs.
        self._is_brief = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE, timeout=self.update_outputs)
        #: Whether the sentence model on offer is for tones, rather than for the clusters.
        self._is_offer_for_tones = False
        #: What the last edit has moved.
        self._change: Change | None = None

        self.tree = ClusterTree()
        self.document_view = DocumentList()
        self.commands = Commands(self, self.session, self.tree, self.document_view)
        self.buttons = self.commands.buttons
        self._add_control_area()
        self._add_main_area()
        self.show_result()

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if version in (1, 2):
            settings["reads_categories"] = True
        if settings.get("order") == "offered":
            settings["order"] = "typical"

    # The panes

    def _add_control_area(self) -> None:
        session = self.session
        commands = self.commands
        tree = self.tree
        tree.selected.connect(session.select)
        tree.documents_dropped.connect(commands.move)
        tree.clusters_dropped.connect(session.move_under)
        self.status = plain_label()
        self.name_box = NameBox()
        self.name_box.named.connect(session.rename)
        add = commands.section("Edit", view=tree)
        rename = partial(self.name_box.setFocus, Qt.TabFocusReason)
        add("Rename", rename, "Type another name.", "one", "F2")
        tip = "Type part of a cluster's name, and press Enter."
        add("Find a Cluster", tree.finder.setFocus, tip, key="Ctrl+G", view=None)
        tip = "Write a workbook or a page, for someone with no Orange."
        commands.add("Export…", self._ask_to_export, tip)
        rows = ("New…", "Edit", "Undo"), ("Save", "Export…", "More")
        buttons = [beside(*map(self.buttons.get, row)) for row in rows]
        tip = "The question whose answers are listed and counted. All share these clusters."
        question = Choice(self, "question", {}, tip, session.deal_anew)
        self.detail = QSlider(Qt.Horizontal, maximum=_NOTCHES, pageStep=1, tracking=False)
        self.detail.setToolTip("Find fewer or more clusters. Your own clusters stay.")
        self.detail.valueChanged.connect(self._set_detail)
        scale = beside(QLabel("Broad"), self.detail, QLabel("Fine"))
        parts = question, tree.finder, tree, scale, self.status, self.name_box, *buttons
        page = stacked(*parts, grows=tree)

        tip = "For clusters that are found here. Automatic adds a sentence model, if there is one."
        self.input_form.insertRow(3, "Meaning:", Choice(self, "meaning", _MEANINGS, tip))
        tip = "The level of the tree that the output has columns for."
        self.input_form.addRow("Send:", Choice(self, "level", _LEVELS, tip, self.update_outputs))
        self.controls.clustering.setToolTip(
            "Automatic reads the newest clusters that a widget has made, or else finds clusters "
            "in the texts. You can also choose a column of categories."
        )
        self.control_tabs = QTabWidget(minimumWidth=350)
        self.control_tabs.addTab(page, "Clusters")
        model_pane = ModelPane(commands, session)
        model_pane.finished.connect(lambda: self.control_tabs.setCurrentIndex(0))
        self.answered.connect(model_pane.open_dialog)
        self.control_tabs.addTab(model_pane, "Language Model")
        self.control_tabs.addTab(self.input_form.parentWidget(), "Settings")
        self.controlArea.layout().addWidget(self.control_tabs, 1)

    def _add_main_area(self) -> None:
        session = self.session
        tip = "Take those clusters in place of these. This can be undone."
        self.recovery_bar = Bar(
            ("Recover", tip, partial(session.do, partial(steps.recover, self.autosave.recovery))),
            ("Discard", "Delete that work for good.", self._discard_unsaved),
        )
        tip = "Names follow to clusters with much the same documents."
        keep = partial(session.do, steps.keep_own)
        self.banner = Bar(
            ("Take the New", tip, partial(session.do, Study.taking_upstream)),
            ("Keep Mine", "New rows are placed in your clusters.", keep),
        )
        self.change_bar = Bar(
            ("List Them", "List the documents that joined or left a cluster.", self._list_change),
            ("Undo", "Take this edit back.", session.undo),
        )
        self.news_bar = Bar(
            ("List Them", "Read the documents that it would have.", session.list_subject),
            ("Make Cluster", "Add it to the clusters. The others stay.", session.add_subject),
            ("Dismiss", "Go on to the next subject, if there is one.", session.dismiss_subject),
        )
        self.offer = Offer()
        self.offer.downloaded.connect(self._take_model)
        self.offer.declined.connect(self._do_without_model)

        pane = self.check_pane = CheckPane()
        pane.confirmed.connect(self._confirm_card)
        pane.skipped.connect(self._skip_card)
        pane.went_back.connect(lambda: pane.show_queue(session.queue, session.queue.go_back()))
        pane.undone.connect(session.undo)
        pane.measure.toggled.connect(self._page_changed)
        self.pages = QTabWidget()
        sizes = {self._documents_page(): 520, self._side_tabs(): 450}
        self.pages.addTab(splitter(Qt.Horizontal, sizes), "Documents")
        self.pages.widget(0).setChildrenCollapsible(False)
        self.pages.addTab(pane, "Check")
        self.pages.setTabToolTip(1, "Teach and measure the clusters, one document at a time.")
        self.pages.currentChanged.connect(self._page_changed)
        for part in (
            self.recovery_bar,
            self.banner,
            self.news_bar,
            self.offer,
            self.pages,
            self.change_bar,
        ):
            self.mainArea.layout().addWidget(part, int(part is self.pages))

    def _documents_page(self) -> QWidget:
        def narrow() -> None:
            self.session.choose(query=self.search.text().strip(), order=self.order, tone=self.tone)

        hint = 'Search: words, "a phrase", OR, NOT, ~meaning'
        self.search = search_box(hint, lambda _: narrow())
        self.heading = plain_label()
        self.document_view.selected.connect(self._open_document)
        order = Choice(self, "order", listing.ORDERS, "Which documents are listed.", narrow)
        tip = "The tone that the documents have in the selected clusters."
        tone = Choice(self, "tone", listing.TONES, tip, narrow)
        tone.setMinimumContentsLength(7)
        self.commands.section("Columns", "Show other columns beside the documents.")
        self.buttons["Columns"].menu().aboutToShow.connect(self._list_columns)
        gap = QWidget()
        row = beside(order, tone, gap, self.buttons["Columns"], self.buttons["Correct"], grows=gap)
        return stacked(self.search, self.heading, self.document_view, row, grows=self.document_view)

    def _shares_page(self) -> QWidget:
        self.caption = plain_label()
        page = stacked(self.caption, self.shares_chart, grows=self.shares_chart)
        box = form(Advanced(page, "Weights, tones and ratings").body, "")
        update = self.update_outputs
        tip = "Survey weights. They change the shares, and never the clusters."
        box.addRow("Weights:", Choice(self, "weights", {ROW_WEIGHTS: "None"}, tip, update))
        label = "Leave non-answers out of the base"
        tip = 'Empty texts, and those such as "no comment".'
        box.addRow(
            gui.checkBox(None, self, "without_non_answers", label, callback=update, tooltip=tip)
        )
        tip = "Judge the tone of each document in each of its clusters."
        self.tones_box = QCheckBox("Tell praise from complaints", toolTip=tip)
        self.tones_box.clicked.connect(self.session.choose_tones)
        box.addRow(self.tones_box)
        tip = "A column of numbers. The clusters are ranked by their mean."
        box.addRow("Rank by:", Choice(self, "rating", {"": "None"}, tip, update))
        return page

    def _side_tabs(self) -> QTabWidget:
        self.shares_chart = SharesChart()
        self.shares_chart.setContextMenuPolicy(Qt.ActionsContextMenu)
        self.shares_chart.addActions(
            [each for title, each in self.commands.items() if "Chart" in title]
        )
        self.map_view = MapView()
        self.upset_view = UpSetView()
        self.drawings = {
            SHARES: self.shares_chart,
            MAP: self.map_view,
            INTERSECTIONS: self.upset_view,
        }
        for drawing in self.drawings.values():
            drawing.picked.connect(self.session.select)
        self.document_text = text_view("Select a document to read it.")
        self.details = ClusterPane()
        self.details.typed.connect(self.session.set_text)
        self.details.strictness_set.connect(partial(self.session.edit_single, with_strictness))
        label = "Only documents in two or more clusters"
        only = gui.checkBox(None, self, "only_overlaps", label, callback=self.update_outputs)
        upset = stacked(only, self.upset_view, grows=self.upset_view)
        self.tabs = QTabWidget()
        pages = self._shares_page(), self.document_text, self.details, self.map_view, upset
        for page, title in zip(pages, _TABS.values(), strict=True):
            self.tabs.addTab(page, title)
        self.open_tab(self.tab)
        self.tabs.currentChanged.connect(lambda index: setattr(self, "tab", list(_TABS)[index]))
        return self.tabs

    def open_tab(self, tab: int) -> None:
        self.tabs.setCurrentIndex(list(_TABS).index(tab))

    def sizeHint(self) -> QSize:
        return QSize(1350, 700)

    @property
    def shown_drawing(self) -> Any:
        """For Save Image."""
        return self.drawings.get(self.tab, self.shares_chart).scene()

    def clustering_choices(self, titles: list[str]) -> dict[str, str]:
        own = {"": "Automatic", FIND: "Find them in the texts"}
        return own | super().clustering_choices(titles)

    # The worker

    def job(self) -> Job | None:
        if self.data is None:
            return None
        options = self.meaning, self.reads_categories, self.fuller_names, self.keep_terms
        reading = Reading(*self.choices(), *options)
        kept = self.session.history.kept
        return partial(Study.open, self.data, reading, self.autosave.recovery, kept)

    def _current_settings(self) -> dict[str, Any]:
        """Only a `Reading` makes the widget start anew."""
        return {each.name: getattr(self, each.name) for each in fields(Reading)}

    def output_job(self) -> OutputJob:
        counting = Counting(
            self.weights, self.without_non_answers, self.rating, self._export_wish().nouns
        )
        display = Display(counting, self.question, self.shown_columns, self.level)
        return self.session.job(display, self._is_brief)

    def update_outputs(self, is_brief: bool = False) -> None:
        self._pause.stop()
        self._is_brief = is_brief
        super().update_outputs()

    def _session_changed(self) -> None:
        self.details.send_typed()
        self._show_session()
        if self.session.is_checking:
            self.check_pane.setFocus()
        if self.result is None:
            self.commit.now()
        else:
            self.update_outputs()

    def _clusters_changed(self) -> None:
        kept = self.session.history.kept
        self.autosave.changed(kept.content if kept.model else None, self.session.texts)

    def _store(self) -> None:
        """Wait for the steps that are under way, so that a saved workflow has every decision."""
        history = self.session.history
        if history.pending and self.result is not None:
            self.update_outputs()
            wait([self.task.future])
            self._on_task_done(self.task.future)
        self.stored_model = history.kept.stored()
        self.basis = history.kept.basis
        self.dismissed = sorted(self.session.dismissed)
        self.waiting = list(self.session.old_edits) if self.edits else None

    def _on_task_done(self, future: Future) -> None:
        """While the user is checking, go on learning until every answer is in."""
        super()._on_task_done(future)
        session = self.session
        if self.result is None or future.exception() is not None:
            return
        is_out_of_cards = session.is_checking and not (
            session.queue.current or session.queue.is_over
        )
        if is_out_of_cards or (self._is_brief and session.history.pending):
            self.update_outputs(is_brief=True)
        elif self._is_brief:
            self.setInvalidated(True)  # so the widgets downstream know that more is to come
            self._pause.start()

    def on_exception(self, ex: Exception) -> None:
        if not isinstance(ex, MissingModelError):
            self.session.history.pending.clear()
        self._show_session()
        super().on_exception(ex)
        if isinstance(ex, MissingModelError):
            self._is_offer_for_tones = False
            self.offer.offer_remedy(ex)

    def hideEvent(self, event: Any) -> None:
        super().hideEvent(event)
        if self._is_brief:
            self.update_outputs()

    def onDeleteWidget(self) -> None:
        self._pause.stop()
        self._is_brief = False
        self.offer.shutdown()
        self.autosave.close()
        super().onDeleteWidget()

    # Showing

    def show_result(self) -> None:
        super().show_result()
        self.pages.setEnabled(self.result is not None)
        if self.result is not None:
            choices = self.result.weight_choices
            self.controls.weights.set_items(choices)
            numbers = {name: name for name in choices if name not in (ROW_WEIGHTS, NO_WEIGHTS)}
            self.controls.rating.set_items({"": "None"} | numbers)
            return
        self._pause.stop()
        self._is_brief = False
        self.session.clear()
        labels = self.heading, self.caption, self.status
        for part in (*self.drawings.values(), *labels, self.document_text):
            part.clear()
        for bar in (self.recovery_bar, self.banner, self.change_bar):
            bar.say("")
        self.controls.question.hide()
        self.tree.show_lines([])
        self.document_view.show_listing(None)
        self.offer.offer("")
        self._show_session()

    def show_selection(self, view: View) -> None:
        former = self.session.view
        self.session.take(self.result, view)
        placement = view.explored.placement
        model = placement.model
        self.tree.show_lines(view.lines)
        if former is None or former.explored is not view.explored:
            is_measuring = self.session.is_checking and self.session.is_measuring
            change = self._change = None if is_measuring else view.change
            self.change_bar.say(change.summary if change else "")
            self.change_bar.buttons["List Them"].setEnabled(bool(change and change.moved.any()))
            self.change_bar.buttons["Undo"].setEnabled(len(view.states) > 1)
        if former is None or former.browsed is not view.browsed:
            browsed = view.browsed
            figures = browsed.figures
            self.shares_chart.show_content(figures)
            self.map_view.show_content(browsed.pictures)
            self.upset_view.show_content((browsed.pictures, self.only_overlaps))
            self.caption.setText(" ".join([figures.status, *figures.legend]))
            locked = " The clusters are locked." if model.is_locked else ""
            self.status.setText(f"{figures.base.statement} {figures.status}{locked}")
            self.heading.setText(browsed.listing.heading)
            self.document_view.show_listing(browsed.listing, browsed.columns, browsed.row)
            self.document_text.setHtml(browsed.document)
        if former is None and placement.questions:
            names = {name: name for name in placement.questions.names}
            self.controls.question.set_items({"": "All questions"} | names)
            self.controls.question.show()
        self.tones_box.setChecked(model.has_tones)
        self.controls.tone.setVisible(model.has_tones)
        self._show_session()
        self._show_messages(view)

    def _show_session(self) -> None:
        """Show what needs no worker: the selection, the card and the possible commands."""
        session = self.session
        choice = session.choice
        is_busy = bool(session.history.pending)
        self.selection = list(choice.names)
        for name in ("mode", "query", "order", "tone"):
            setattr(self, name, getattr(choice, name))
        if choice.query != self.search.text().strip():
            with QSignalBlocker(self.search):
                self.search.setText(choice.query)
        ids = session.chosen
        self.tree.choose(ids or [NONE if choice.mode == "none" else ALL])
        for drawing in self.drawings.values():
            drawing.show_selection(ids, choice.mode)
        runners_up: list[str] = []
        summary = ""
        if session.view and [each.id for each in session.view.browsed.listing.clusters] == ids:
            runners_up = session.view.browsed.listing.runners_up
            summary = session.view.browsed.listing.description
        self.name_box.offer([session.single.name, *runners_up] if session.single else [])
        self.details.show_cluster(session.single, summary, is_busy)
        self.check_pane.show_queue(session.queue)
        self.news_bar.say(describe_subjects(session.subjects))
        self.news_bar.setEnabled(not is_busy)  # or two clicks would make it twice
        self.detail.setEnabled(session.view is not None)
        if session.view and not is_busy and not self.detail.isSliderDown():
            with QSignalBlocker(self.detail):
                self.detail.setValue(
                    round(_NOTCHES * session.view.explored.placement.model.okm.detail)
                )
        self.commands.refresh()

    def _show_messages(self, view: View) -> None:
        study = self.result
        kept = self.session.history.kept
        is_own = kept.model is not None
        self.banner.say(_CHANGED if is_own and study.basis not in ("", kept.basis) else "")
        self.recovery_bar.say(describe_unsaved(study.unsaved))
        self.source_note.setText(study.description)
        waiting = "; ".join(map(describe, view.waiting.values()))
        self.Warning.waiting(waiting, shown=bool(waiting))
        notices = [*kept.notices, *(study.lost if is_own else study.finding_notices)]
        notices += [*view.weight_notices, *view.browsed.figures.notices]
        self.Warning.about_clusters("\n".join(notices), shown=bool(notices))
        self.Information.done.clear()
        self._is_offer_for_tones = False
        self.offer.offer("" if is_own else study.offer)
        for answer in view.answers:
            if isinstance(answer, str):
                self.Information.done(answer)
            elif isinstance(answer, MissingModelError):
                self._is_offer_for_tones = True
                self.offer.offer_remedy(answer)
                view.problems.append(f"Tones are judged best with a sentence model. {answer}")
            else:
                self.answered.emit(answer)
        self.Warning.not_done("\n".join(view.problems), shown=bool(view.problems))

    def send_report(self) -> None:
        if self.session.view is not None:
            is_own = self.session.history.kept.model is not None
            whose = "The workflow's own, as edited or loaded" if is_own else "From the input"
            shares = self.caption.text()
            report_settings(
                self, {"Input": self.result.description, "Clusters": whose, "Shares": shares}
            )
            report_tree(self, "Clusters", self.tree)
            for tab, drawing in self.drawings.items():
                self.report_plot(_TABS[tab], drawing.scene())

    # What the panes ask for

    def _page_changed(self) -> None:
        is_checking = self.pages.currentWidget() is self.check_pane
        self.session.set_checking(is_checking, self.check_pane.measure.isChecked())

    def _confirm_card(self) -> None:
        """A key only shows a card that is ready. The worker then learns, and does nothing else."""
        self.session.answer(self.check_pane.ticked)
        self.check_pane.show_queue(self.session.queue)
        self.check_pane.repaint()  # before the worker takes the processor
        if self.task is None or not self._is_brief:  # to start anew would lose what it has learnt
            self.update_outputs(is_brief=True)

    def _skip_card(self) -> None:
        self.session.queue.skip()
        self.check_pane.show_queue(self.session.queue)
        if self.session.queue.current is None and self.task is None:
            self.update_outputs(is_brief=True)

    def _open_document(self) -> None:
        rows = self.document_view.selected_rows()
        if rows and self.session.row not in rows:
            self.open_tab(DOCUMENT)
            self.session.open(rows[0])

    def _list_change(self) -> None:
        self.pages.setCurrentIndex(0)
        self.session.list_only(listing.Choice(change=self._change))

    def _set_detail(self, notch: int) -> None:
        loss = (
            "The clusters in which you have typed or decided something stay. The others are found "
            "anew, which drops your edits of them and what they were taught."
        )
        if not self.session.has_loose_edits or confirm(self, "Change the Detail", loss):
            self.session.set_detail(notch / _NOTCHES)
        else:
            self._show_session()

    def _list_columns(self) -> None:
        menu = self.buttons["Columns"].menu()
        menu.clear()
        for name in self.result.column_names:
            action = menu.addAction(name.replace("&", "&&"), partial(self._toggle_column, name))
            action.setCheckable(True)
            action.setChecked(name in self.shown_columns)
        if menu.isEmpty():
            menu.addAction("The data has no other columns").setEnabled(False)

    def _toggle_column(self, name: str) -> None:
        others = [each for each in self.shown_columns if each != name]
        self.shown_columns = others if name in self.shown_columns else [*others, name]
        self.update_outputs()

    def _discard_unsaved(self) -> None:
        self.autosave.recovery.delete(self.result.unsaved)
        self.result.unsaved = None
        self.recovery_bar.say("")

    def _take_model(self) -> None:
        if self._is_offer_for_tones:
            self.session.choose_tones(True)
        else:
            self.commit.now()

    def _do_without_model(self) -> None:
        history = self.session.history
        if self._is_offer_for_tones:
            self.session.choose_tones(True, meaning=False)
        elif history.kept.model or history.kept.file or history.pending:
            self.session.do(steps.by_words)
        else:
            self.meaning = WORDS
            self.commit.now()

    # Exporting

    def export(self, path: str, wish: Export | None = None) -> None:
        """The ending picks the kind."""
        self.session.do(partial(exporting.write, path, wish or self._export_wish()))

    def _export_wish(self) -> Export:
        """Until the user has chosen otherwise, waves are compared."""
        wave = self.data and not self.export_options and study_column(self.data, WAVE)
        options: dict[str, Any] = self.export_options
        return Export(
            title=self.export_title,
            group_by=self.export_group or (wave.name if wave else ""),
            removed=frozenset(self.unquoted),
            then_by=self.export_then_by,
            weights=self.weights,
            without_non_answers=self.without_non_answers,
            chosen=frozenset((id_, key) for id_, key in self.quoted),
            **options,
        )

    def _ask_to_export(self) -> None:
        dialog = ExportReview(self, self._export_wish())
        dialog.changed.connect(lambda wish: self.session.do(partial(exporting.draft, wish)))
        self.answered.connect(dialog.show_draft)
        dialog.ask(lambda: self._ask_for_file(dialog.wish(), dialog.ending))

    def _ask_for_file(self, wish: Export, ending: str) -> None:
        self.export_title = wish.title
        self.export_group = wish.group_by
        self.export_then_by = wish.then_by
        self.weights = wish.weights
        self.without_non_answers = wish.without_non_answers
        self.export_options = {name: getattr(wish, name) for name in _EXPORT_OPTIONS}
        self.unquoted = sorted(wish.removed)
        self.quoted = sorted(map(list, wish.chosen))
        if path := ask_for_path(self, "Export", "clusters", ending):
            self.export(path, wish)
        else:
            self.update_outputs()
