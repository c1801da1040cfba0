"""The part of Cluster Explorer that runs the Check view.

A key press only shows a card that is ready. The worker then learns and deals new cards, and does
nothing else. The other views, the outputs and the stored model wait until the user pauses.
"""

from concurrent.futures import Future
from typing import Any

from AnyQt.QtCore import QTimer

from .browsing import Step, View
from .cards import Wanted
from .check_pane import CheckPane
from .check_queue import Queue
from .editing import EditingWidget
from .steps import Answers

_PAUSE = 3000  # milliseconds


class CheckingWidget(EditingWidget, openclass=True):
    def __init__(self) -> None:
        super().__init__()
        self.check_pane = CheckPane()
        self.is_checking = False
        #: Whether the last job that was started leaves out the outputs.
        self.is_brief = False
        self._queues = {False: Queue(), True: Queue(is_measuring=True)}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.update_outputs)
        self.check_pane.confirmed.connect(self._confirm_card)
        self.check_pane.skipped.connect(self._skip_card)
        self.check_pane.went_back.connect(self._go_back)
        self.check_pane.undone.connect(self.undo)
        self.check_pane.mode_chosen.connect(lambda: self.set_checking(True))

    @property
    def queue(self) -> Queue:
        return self._queues[self.check_pane.measure.isChecked()]

    def wanted(self) -> Wanted | None:
        return self.queue.wanted if self.is_checking else None

    def set_checking(self, is_checking: bool) -> None:
        self.is_checking = is_checking
        self._put_card_away()
        self.update_outputs()

    def forget_answers(self) -> None:
        """Row numbers mean nothing in other data."""
        self._queues = {False: Queue(), True: Queue(is_measuring=True)}
        self._pause.stop()
        self.is_brief = False
        self._show_card()

    def show_deck(self, view: View) -> None:
        if view.deck is not None and view.deck.wanted.is_measuring == self.queue.is_measuring:
            unlearnt = {row for s in self.pending if isinstance(s, Answers) for row in s.clusters}
            self.queue.deal(view.deck, unlearnt)
            self._show_card()

    def do(self, step: Step) -> None:
        self._put_card_away()
        super().do(step)

    def undo(self) -> None:
        self._put_card_away()
        super().undo()

    def redo(self) -> None:
        self._put_card_away()
        super().redo()

    def update_outputs(self) -> None:
        self._pause.stop()
        self.is_brief = False
        super().update_outputs()

    def hideEvent(self, event: Any) -> None:
        super().hideEvent(event)
        if self.is_brief:
            self.update_outputs()

    def onDeleteWidget(self) -> None:
        self.forget_answers()
        super().onDeleteWidget()

    def _confirm_card(self) -> None:
        ticked = self.check_pane.ticked
        row = self.queue.answer(ticked)
        self.pending.append(Answers({row: sorted(ticked, key=str)}, self.queue.is_measuring))
        self._show_card()
        self.check_pane.repaint()  # before the worker takes the processor
        if self.task is None or not self.is_brief:  # to start anew would lose what it has learnt
            self._learn()

    def _skip_card(self) -> None:
        self.queue.skip()
        self._show_card()
        if self.queue.current is None and self.task is None:
            self._learn()

    def _go_back(self) -> None:
        if (answer := self.queue.go_back()) is not None:
            self.check_pane.show_card(answer.card, self.queue.options, answer.ticked)
            self._show_card()

    def _put_card_away(self) -> None:
        """After an edit, its suggestions no longer hold."""
        self.queue.put_away()
        self._show_card()
        if self.is_checking:
            self.check_pane.setFocus()

    def _show_card(self) -> None:
        queue, pane = self.queue, self.check_pane
        pane.document.setPlaceholderText(
            "No document is left." if queue.is_over else "Choosing the next document…"
        )
        pane.show_card(queue.current, queue.options)
        pane.progress.setText(queue.progress)
        pane.back.setEnabled(bool(queue.answers))

    def _learn(self) -> None:
        self._pause.stop()
        self.is_brief = True
        super().update_outputs()

    def _on_task_done(self, future: Future) -> None:
        super()._on_task_done(future)
        if self.result is None or future.exception() is not None:
            return
        is_out_of_cards = self.is_checking and self.queue.current is None and not self.queue.is_over
        if (self.is_brief and self.pending) or is_out_of_cards:
            self._learn()
        elif self.is_brief:
            self.setInvalidated(True)  # so the widgets downstream know that more is to come
            self._pause.start()
