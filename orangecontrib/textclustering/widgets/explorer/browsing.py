"""What Cluster Explorer computes, in its thread, after each click."""

from dataclasses import dataclass
from html import escape

import numpy as np
from AnyQt.QtGui import QColor
from Orange.data import Table

from ...arrays import Floats, Ints, largest
from ...errors import InputError
from ...explore.history import Edit
from ...explore.overlaps import documents_in
from ...explore.page import html_page
from ...progress import Progress
from ...saving import replacing
from ...tables.building import select_rows
from ...text.words import search_pattern
from ..common.text_view import MAX_SHOWN, marked_text, summaries_markup, tint
from .session import Explored, Session


@dataclass(frozen=True, eq=False)
class Listing:
    """The documents of a selection, most typical first."""

    explored: Explored
    clusters: list[int]
    mode: str
    query: str
    rows: Ints
    #: (all documents,)
    strengths: Floats
    heading: str
    selected_data: Table | None


@dataclass(frozen=True)
class Browse:
    """The state of the widget's views."""

    edits: list[Edit]
    names: list[str]
    mode: str
    query: str
    document: int | None
    #: What is shown now, which is kept if it still holds.
    listing: Listing | None
    export_to: str
    #: Whether to select what the last edit has made, whose names are not yet known.
    to_newest: bool

    def __call__(self, session: Session, progress: Progress) -> dict:
        explored = session.after(self.edits, progress)
        names, listing = explored.clustering.names, self.listing
        clusters = [cluster for cluster, name in enumerate(names) if name in self.names]
        if self.to_newest:
            clusters = explored.newest
        elif self.mode != "any" and len(clusters) < len(self.names):
            clusters = []
        wanted = explored, clusters, self.mode, self.query
        if (
            listing is None
            or (listing.explored, listing.clusters, listing.mode, listing.query) != wanted
        ):
            listing = _listing(session, *wanted)
        row = self.document if self.document in listing.rows else next(iter(listing.rows), None)
        text = (
            "" if row is None else _document(session.table.documents.texts[row], int(row), explored)
        )
        problem = _export(self.export_to, session, explored) if self.export_to else ""
        view = listing, row, text, self.export_to, problem
        return {"selected_data": listing.selected_data, "data": explored.output, "view": view}


def _listing(
    session: Session, explored: Explored, clusters: list[int], mode: str, query: str
) -> Listing:
    clustering, typicality = explored.clustering, explored.overview.typicality
    rows: Ints
    if clusters:
        rows = np.flatnonzero(documents_in(clustering.memberships, clusters, mode))
        own = typicality[:, clusters] * clustering.memberships[:, clusters]
        strengths = own.max(axis=1) if mode == "any" else own.min(axis=1)
    else:
        rows, strengths = (
            np.arange(len(typicality)),
            (typicality * clustering.memberships).max(axis=1),
        )
    of_all = f" of {len(rows):,}" if query else ""
    if query:
        holds, texts = search_pattern(query).search, session.table.documents.texts
        rows = rows[[bool(holds(texts[row])) for row in rows.tolist()]]
    rows = rows[largest(strengths[rows], len(rows))]
    names = (" or " if mode == "any" else " and ").join(clustering.names[i] for i in clusters)
    place = f" in {'just ' * (mode == 'exactly')}{names}" if clusters else ""
    summaries = explored.overview.summaries
    heading = f"<p><b>Documents{escape(place)}: {len(rows):,}{of_all}</b></p>"
    heading += summaries_markup(
        clustering.names, summaries, [i for i in clusters[:5] if summaries[i]]
    )
    if not clusters:
        heading += (
            "<p>Click a cluster, a line or a column. Ctrl-click selects several clusters.</p>"
        )
    selected = select_rows(explored.output, rows) if clusters or query else None
    return Listing(explored, clusters, mode, query, rows, strengths, heading, selected)


def _document(text: str, row: int, explored: Explored) -> str:
    """Markup for a document's strengths, and for its words in the colours of their clusters."""
    clustering, overview = explored.clustering, explored.overview
    clusters, lines = overview.nearest_clusters(clustering, row), []
    for cluster in clusters:
        strength, is_in = overview.typicality[row, cluster], clustering.memberships[row, cluster]
        bar = tint("\u00a0" * (2 + round(24 * strength)), QColor(explored.colors[cluster]), 0.9)
        name = escape(clustering.names[cluster])
        label = f"<b>{name}</b>" if is_in else f"{name} (not in it)"
        lines.append(f"<tr><td>{strength:.2f}&nbsp;</td><td>{bar}&nbsp;</td><td>{label}</td></tr>")
    marks = [
        (pull.start, pull.end, QColor(explored.colors[pull.cluster]), 0.2 + 0.35 * pull.strength)
        for pull in overview.pulls(text[:MAX_SHOWN], row, clusters)
    ]
    return f"<table>{''.join(lines)}</table><p>{marked_text(text, marks)}</p>"


def _export(path: str, session: Session, explored: Explored) -> str:
    """Write the page, and say what went wrong, if anything did."""
    name, overview = session.table.documents.table.name, explored.overview
    page = html_page(
        "Clusters" if name in ("", Table.name) else f"Clusters of {name}",
        session.table.documents.texts,
        explored.clustering,
        overview.typicality,
        explored.colors,
        overview.summaries,
        explored.cluster_map,
    )
    try:
        with replacing(path) as file:
            file.write(page.encode(errors="replace"))
    except InputError as error:
        return str(error)
    return ""
