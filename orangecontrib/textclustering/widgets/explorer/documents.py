"""The list of documents: a few lines of each, with its clusters."""

from typing import Any

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QAbstractTextDocumentLayout, QPalette, QTextDocument
from AnyQt.QtWidgets import QStyledItemDelegate

from ..common.table_view import Column, TableView
from ..common.text_view import Snippets
from .views import Listing


class _Rows(QStyledItemDelegate):
    """Draws only the rows that come into view."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: Any, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        view = self.parent()
        row, line = int(view.shown_rows[index.row()]), option.fontMetrics.lineSpacing()
        context, is_selected = (
            QAbstractTextDocumentLayout.PaintContext(),
            view.selectionModel().isSelected(index),
        )
        context.palette.setColor(
            QPalette.Text,
            option.palette.color(QPalette.HighlightedText if is_selected else QPalette.Text),
        )
        parts = (
            (view.listing.row_markup(row), 0, view.lines),
            (f"<small><nobr>{view.listing.row_clusters(row)}</nobr></small>", view.lines, 1),
        )
        for markup, first, count in parts:
            document = QTextDocument(documentMargin=0, defaultFont=option.font)
            document.setHtml(markup)
            document.setTextWidth(option.rect.width() - 10)
            painter.save()
            painter.translate(option.rect.left() + 5, option.rect.top() + 2 + first * (line + 1))
            painter.setClipRect(
                QRectF(0, 0, option.rect.width() - 10, count * (line + 1)), Qt.IntersectClip
            )
            document.documentLayout().draw(painter, context)
            painter.restore()


class DocumentList(TableView):
    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.lines = 2
        self.setItemDelegate(_Rows(self))
        self.horizontalHeader().hide()
        self.setDragEnabled(True)
        self.setContextMenuPolicy(Qt.ActionsContextMenu)

    def show_listing(self, listing: Listing | None) -> None:
        """After an edit, the list stays where it was."""
        is_same = listing and self.listing and listing.choice == self.listing.choice
        position, self.listing = self.verticalScrollBar().value() if is_same else 0, listing
        if listing is None:
            self.set_columns([])
            return
        texts = listing.explored.clustering.texts.texts
        self.lines = 2 if any(len(text) > 70 for text in texts[:: len(texts) // 20 + 1]) else 1
        self.verticalHeader().setDefaultSectionSize(
            (self.lines + 1) * (self.fontMetrics().lineSpacing() + 1) + 4
        )
        self.set_columns([Column("Document", Snippets(texts), wide=True)], listing.rows)
        self.verticalScrollBar().setValue(position)
