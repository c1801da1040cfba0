"""The list of documents: a few lines of each, with its clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QAbstractTextDocumentLayout, QFont, QPalette, QTextDocument
from AnyQt.QtWidgets import QStyledItemDelegate

from ...session.columns import OtherColumn
from ...session.listing import Listing
from ..common.table_view import Column, TableView
from ..common.text_view import Snippets

_WIDEST_COLUMN = 110  # pixels
_SHORT = 45  # characters, which fit on one line even beside other columns
_MOST_LABELS = 10  # under a document


class _Rows(QStyledItemDelegate):
    """Draws only the rows that come into view."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: Any, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        view = self.parent()
        row = int(view.shown_rows[index.row()])
        line = option.fontMetrics.lineSpacing()
        context = QAbstractTextDocumentLayout.PaintContext()
        is_selected = view.selectionModel().isSelected(index)
        context.palette.setColor(
            QPalette.Text,
            option.palette.color(QPalette.HighlightedText if is_selected else QPalette.Text),
        )
        width = option.rect.width() - 10
        text = _document(view.listing.row_markup(row), option.font)
        text.setTextWidth(width)
        labels = _on_one_line(view.listing.row_labels(row), option.font, width)
        for document, first, count in ((text, 0, view.lines), (labels, view.lines, 1)):
            painter.save()
            painter.translate(option.rect.left() + 5, option.rect.top() + 2 + first * (line + 1))
            document.size()  # which lays out the lines
            height = count * document.firstBlock().layout().lineAt(0).height()
            painter.setClipRect(QRectF(0, 0, width, height), Qt.IntersectClip)
            document.documentLayout().draw(painter, context)
            painter.restore()


def _document(markup: str, font: QFont) -> QTextDocument:
    document = QTextDocument(documentMargin=0, defaultFont=font)
    document.setHtml(markup)
    return document


def _on_one_line(labels: list[str], font: QFont, width: int) -> QTextDocument:
    """Give as many labels as fit, and the number of the others."""
    for count in range(min(len(labels), _MOST_LABELS), 0, -1):
        more = [f"+{len(labels) - count}"] if count < len(labels) else []
        document = _document(f"<small>{' &nbsp;'.join(labels[:count] + more)}</small>", font)
        if document.idealWidth() <= width:
            break
    return document


class DocumentList(TableView):
    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._others: Sequence[OtherColumn] = ()
        self.lines = 2
        self.setItemDelegateForColumn(0, _Rows(self))
        self.setDragEnabled(True)
        self.setContextMenuPolicy(Qt.ActionsContextMenu)

    def show_listing(
        self, listing: Listing | None, columns: Sequence[OtherColumn] = (), row: int | None = None
    ) -> None:
        """`row` is the document that is open."""
        if listing is not self.listing or columns is not self._others:
            self._fill(listing, columns)
        if row not in self.selected_rows():
            self.select_rows([] if row is None else [row], make_current=True)

    def next_row(self) -> int | None:
        """Give the document that is listed after the last of those that are selected."""
        places = np.flatnonzero(np.isin(self.shown_rows, self.selected_rows()))
        following = self.shown_rows[places.max(initial=-1) + 1 :]
        return int(following[0]) if len(following) else None

    def _fill(self, listing: Listing | None, columns: Sequence[OtherColumn]) -> None:
        """After an edit, the list stays where it was."""
        is_same = listing and self.listing and listing.choice == self.listing.choice
        position = self.verticalScrollBar().value() if is_same else 0
        self.listing = listing
        self._others = columns
        self.horizontalHeader().setVisible(bool(columns))
        if not is_same or not columns:
            self.horizontalHeader().setSortIndicator(-1, Qt.AscendingOrder)
        if listing is None:
            self.set_columns([])
            return
        texts = listing.placement.texts.texts
        self.lines = 2 if any(len(text) > _SHORT for text in texts[:: len(texts) // 20 + 1]) else 1
        self.verticalHeader().setDefaultSectionSize(
            (self.lines + 1) * (self.fontMetrics().lineSpacing() + 1) + 4
        )
        ranks = np.zeros(len(texts), int)  # a click on this heading restores the listing's order
        ranks[listing.rows] = np.arange(len(listing.rows))
        own = Column("Document", Snippets(texts), ranks, wide=True)
        self.set_columns(
            [own, *(Column(each.title, each.cells, each.order) for each in columns)], listing.rows
        )
        for place in range(1, len(columns) + 1):
            self.setColumnWidth(place, min(self.columnWidth(place), _WIDEST_COLUMN))
        self.verticalScrollBar().setValue(position)
