"""The Cluster Explorer widget: its signals, and how it shows what its worker has prepared.

Its other jobs are in the package `explorer`, each in a class that builds on the one before:
history, exporting, selecting, editing, checking and window.
"""

from functools import partial
from typing import Any

from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..legacy.edits import describe
from ..text.meaning import MissingModelError
from ..text.meaning.choice import WORDS
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.reports import report_settings, report_tree
from .explorer import steps
from .explorer.browsing import Browse, Browsed, View
from .explorer.export_steps import Draft
from .explorer.figures import Counting
from .explorer.session import FIND, Reading, Session
from .explorer.window import INTERSECTIONS, MAP, WindowWidget


class OWClusterExplorer(WindowWidget):
    name = "Cluster Explorer"
    description = "Find, read, teach and measure clusters of texts, and export them."
    icon = icon_path("ClusterExplorer")
    priority = 50
    keywords = "edit, code, check, measure, tone, search, upset, map, merge, split, html, excel"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        selected_data = table_output("Selected Data", default=True)
        data = table_output("Data")

    class Warning(WindowWidget.Warning):
        not_done = Msg("{}")
        about_clusters = Msg("{}")
        waiting = Msg("These edits are kept until their documents are in the data: {}.")

    class Information(OWWidget.Information):
        done = Msg("{}")

    graph_name = "shown_drawing"
    EMPTY_HINT = (
        "Connect a table with texts, for example from Import Texts, and it is clustered here. "
        "Or connect the output of Overlapping K-Means, or of another clustering widget."
    )

    #: See `Reading`.
    reads_categories = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        #: Whether the sentence model on offer is for tones, rather than for the clusters.
        self._is_offer_for_tones = False
        self.offer.downloaded.connect(self._take_model)
        self.offer.declined.connect(self._do_without_model)
        self.show_result()

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if version in (1, 2):
            settings["reads_categories"] = True
        if settings.get("order") == "offered":
            settings["order"] = "typical"

    @property
    def shown_drawing(self) -> Any:
        """For Save Image."""
        drawings = {MAP: self.map_view, INTERSECTIONS: self.upset_view}
        return drawings.get(self.tab, self.shares.chart).scene()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        options = self.meaning, self.reads_categories, self.fuller_names, self.keep_terms
        return partial(
            Session.open,
            self.data,
            Reading(*self.choices(), *options),
            self.autosave.recovery,
            self.kept,
        )

    def output_job(self) -> OutputJob:
        return Browse(
            kept=self.kept,
            old_edits=self.old_edits(),
            steps=list(self.pending),
            choice=self.choice(),
            counting=Counting(self.weights, self.without_non_answers, self.rating),
            columns=tuple(self.shown_columns),
            level=self.level,
            row=self.row,
            explored=self.explored,
            browsed=self.browsed,
            wanted=self.wanted(),
            is_brief=self.is_brief,
        )

    def clustering_choices(self, titles: list[str]) -> dict[str, str]:
        return {"": "Automatic", FIND: "Find them in the texts"} | super().clustering_choices(
            titles
        )

    def show_result(self) -> None:
        super().show_result()
        self.pages.setEnabled(self.result is not None)
        if self.result is None:
            self.explored = self.browsed = self.row = self.listed_change = None
            for view in (
                self.map_view,
                self.upset_view,
                self.heading,
                self.document_text,
                self.status,
            ):
                view.clear()
            self.tree.empty()
            self.document_view.show_listing(None)
            self.shares.show_figures(None)
            self.change_bar.show_change(None)
            self.banner.hide()
            self.recovery_bar.hide()
            self.offer.offer("")
            self.forget_answers()
            self.show_chosen()

    def show_selection(self, view: View) -> None:
        self.take_in(view)
        is_other, self.explored = view.explored is not self.explored, view.explored
        if view.browsed is not None:
            self._show_browsed(view.browsed, is_edited=len(view.states) > 1)
        elif self.browsed is not None:
            self.tree.show_clusters(view.explored, self.browsed.figures.base, None, set())
        if is_other:
            change = None if self.is_checking and self.queue.is_measuring else view.change
            self.change_bar.show_change(change, can_undo=len(view.states) > 1)
        self.show_deck(view)
        self.show_chosen()
        self.tree.reveal(view.made)
        self._show_messages(view)

    def on_exception(self, ex: Exception) -> None:
        super().on_exception(ex)
        if isinstance(ex, MissingModelError):
            self._is_offer_for_tones = False
            self.offer.offer_remedy(ex)
        else:
            self.pending.clear()
        self.show_chosen()

    def onDeleteWidget(self) -> None:
        self.offer.shutdown()
        super().onDeleteWidget()

    def send_report(self) -> None:
        if self.browsed is not None:
            whose = (
                "The workflow's own, as edited or loaded" if self.kept.model else "From the input"
            )
            settings = {
                "Input": self.result.description,
                "Clusters": whose,
                "Shares": self.shares.caption.text(),
            }
            report_settings(self, settings)
            report_tree(self, "Clusters", self.tree)
            self.report_plot("Shares", self.shares.chart.scene())
            self.report_plot("Map", self.map_view.scene())
            self.report_plot("Intersections", self.upset_view.scene())

    def _show_browsed(self, new: Browsed, is_edited: bool) -> None:
        """Fill the views whose contents have changed."""
        old, self.browsed, listing = self.browsed, new, new.listing
        result = listing.explored.clustering
        if old is None or old.pictures is not new.pictures:
            names = sorted(cluster.name for cluster in listing.clusters)
            self.selection = names or self.selection * (old is None)
            self.mode, self.order, self.tone = (
                listing.choice.mode,
                listing.choice.order,
                listing.choice.tone,
            )
            self.listed_change = listing.choice.change
            self.show_query(listing.choice.query if is_edited else self.query)
            self.map_view.draw(new.pictures)
            self.draw_upset()
        if old is None:
            self.shares.offer_columns(new.weight_choices)
        if old is None or old.figures is not new.figures:
            self.shares.show_figures(new.figures)
            locked = ["The clusters are locked."] * result.model.is_locked
            self.status.setText(" ".join([new.figures.base.statement, new.figures.status, *locked]))
        if old is None or old.figures is not new.figures or old.listing.hits is not listing.hits:
            self.tree.show_clusters(listing.explored, new.figures.base, listing, self.to_open)
            self.to_open = set()
        if old is None or old.listing is not listing or old.columns is not new.columns:
            self.document_view.show_listing(listing, new.columns)
            self.heading.setText(listing.heading)
        if new.row not in self.document_view.selected_rows():
            self.document_view.select_rows([] if new.row is None else [new.row], make_current=True)
        self.document_text.setHtml(new.document)
        self.shares.tones.setChecked(result.model.has_tones)
        self.controls.tone.setVisible(result.model.has_tones)

    def _show_messages(self, view: View) -> None:
        session, is_own = self.result, self.kept.model is not None
        self.banner.setVisible(is_own and session.basis not in ("", self.basis))
        self.recovery_bar.offer(session.unsaved)
        self.source_note.setText(session.description)
        waiting = "; ".join(describe(self.edits[position]) for position in self.waiting or ())
        self.Warning.waiting(waiting, shown=bool(waiting))
        notices = [*self.kept.notices, *(session.lost if is_own else session.finding_notices)]
        notices += self.browsed.figures.notices if self.browsed else ()
        self.Warning.about_clusters("\n".join(notices), shown=bool(notices))
        self.Information.done.clear()
        self._is_offer_for_tones = False
        self.offer.offer("" if is_own else session.offer)
        for answer in view.answers:
            if isinstance(answer, str):
                self.Information.done(answer)
            elif isinstance(answer, MissingModelError):
                self._is_offer_for_tones = True
                self.offer.offer_remedy(answer)
                view.problems.append(f"Tones are judged best with a sentence model. {answer}")
            elif isinstance(answer, Draft):
                self.review(answer)
        self.Warning.not_done("\n".join(view.problems), shown=bool(view.problems))

    def _take_model(self) -> None:
        if self._is_offer_for_tones:
            self.choose_tones(True)
        else:
            self.commit.now()

    def _do_without_model(self) -> None:
        if self._is_offer_for_tones:
            self.choose_tones(True, meaning=False)
        elif self.kept.model or self.kept.file or self.pending:
            self.do(steps.by_words)
        else:
            self.meaning = WORDS
            self.commit.now()
