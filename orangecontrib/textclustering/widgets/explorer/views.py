"""What Cluster Explorer shows of its clusters and documents. It is all made in the worker."""

from dataclasses import dataclass
from html import escape

import numpy as np
from AnyQt.QtGui import QColor
from Orange.data import Table

from ...base.arrays import Bools, Floats, Ints, dense, largest
from ...base.clustering import Clustering, positions_of, shared_counts
from ...base.errors import InputError
from ...base.progress import Progress
from ...clusters.results import ClusteredDocuments
from ...naming import Profiles
from ...review.layout import ClusterMap, lay_out
from ...review.overlaps import Intersection, documents_in, intersections
from ...review.pulls import pulls
from ...tables.building import select_rows
from ...text.meaning import SentenceModel, default_model
from ...text.search import Found, hit_spans, search
from ..common.text_view import HIGHLIGHT, MAX_SHOWN, marked_text, snippet, tint
from .session import Session, colors_of

ORDERS = {
    "typical": "Most typical first",
    "doubtful": "Most doubtful first",
    "decided": "Placed by you",
}
_INTERSECTIONS, _NEAREST = 40, 4


@dataclass(frozen=True, eq=False)
class Explored:
    """One state of the clusters."""

    clustering: ClusteredDocuments
    #: The clusters of all levels, in the order of the model's.
    everything: Clustering
    colors: list[str]
    cluster_map: ClusterMap
    #: Those of several clusters, and all.
    overlaps: list[Intersection]
    combinations: list[Intersection]
    decided: Bools
    n_poor: int
    output: Table

    @classmethod
    def of(
        cls, session: Session, result: ClusteredDocuments, level: str, former: "Explored | None"
    ) -> "Explored":
        model, memberships = result.cluster_model, result.memberships
        nodes = (
            dict(zip(former.clustering.ids or [], former.cluster_map.nodes, strict=True))
            if former
            else {}
        )
        places = {place: nodes[id_] for place, id_ in enumerate(result.ids or []) if id_ in nodes}
        return cls(
            result,
            result.showing(list(model.clusters)),
            colors_of(result),
            lay_out(result.names, shared_counts(memberships, memberships), places),
            intersections(memberships, 2, _INTERSECTIONS),
            intersections(memberships, 1, _INTERSECTIONS),
            result.decided(),
            int((result.fits_nowhere() & (result.strongest >= 0)).sum()),
            session.write(result.under(model.flattened()) if level == "fine" else result),
        )


@dataclass(frozen=True)
class Choice:
    """Which documents a user wants to see."""

    names: tuple[str, ...]
    #: They are in "any", "all" or "exactly" those clusters, or in "none" at all.
    mode: str
    query: str
    order: str


@dataclass(frozen=True, eq=False)
class Listing:
    """The documents of a choice."""

    explored: Explored
    choice: Choice
    #: Positions in `explored.everything`.
    clusters: list[int]
    rows: Ints
    #: (all documents,)
    strengths: Floats
    found: Found | None
    #: For each cluster of any level, and last for the documents in none.
    hits: Ints | None
    heading: str
    #: For a single cluster: other names, and markup of its phrases and quotes.
    runners_up: list[str]
    description: str
    selected_data: Table | None

    @classmethod
    def of(cls, explored: Explored, choice: Choice, progress: Progress) -> "Listing":
        result, everything = explored.clustering, explored.everything
        clusters = [] if choice.mode == "none" else positions_of(choice.names, everything.names)
        if choice.mode != "any" and len(clusters) < len(choice.names):
            clusters = []
        single = result.cluster_model.clusters[clusters[0]].id if len(clusters) == 1 else None
        inside, strengths = _inside(explored, clusters, choice.mode)
        rows: Ints = np.flatnonzero(
            inside & explored.decided if choice.order == "decided" else inside
        )
        found, hits, of_all = None, None, ""
        if choice.query:
            found = search(result.texts, choice.query, _model_for(result, choice.query), progress)
            columns = np.column_stack((everything.memberships, result.strongest < 0))
            hits, of_all = columns[found.hits].sum(axis=0), f" of {len(rows):,}"
            rows, strengths = (
                rows[found.hits[rows]],
                strengths if found.closeness is None else found.closeness,
            )
        rows = rows[largest(strengths[rows], len(rows))]
        if choice.order == "doubtful":
            doubtful = result.doubtful(single)
            rows = doubtful[np.isin(doubtful, rows)]
        names = (" or " if choice.mode == "any" else " and ").join(
            f"“{everything.names[i]}”" for i in clusters
        )
        place = (
            f" in {'just ' * (choice.mode == 'exactly')}{names}"
            if clusters
            else " in no cluster" * (choice.mode == "none")
        )
        is_chosen = clusters or choice.query or choice.mode == "none"
        selected = select_rows(explored.output, rows) if is_chosen else None
        about = ([], "") if single is None else _describe(explored, clusters[0], progress)
        heading = f"Documents{place}: {len(rows):,}{of_all}"
        return cls(
            explored,
            choice,
            clusters,
            rows,
            strengths,
            found,
            hits,
            heading,
            *about,
            selected,
        )

    def row_markup(self, row: int) -> str:
        """For the list: the text from near its first hit, and its clusters."""
        result = self.explored.clustering
        text, spans = result.texts.texts[row][:3000], []
        if self.found is not None:
            first = min(hit_spans(text, self.found, result.texts.all_tokens()), default=(0, 0))[0]
            text = text if first < 100 else "…" + text[first - 40 :].partition(" ")[2]
        text = snippet(text, 300)
        if self.found is not None:
            spans = hit_spans(text, self.found, result.texts.all_tokens())
        return marked_text(text, [(*span, HIGHLIGHT, 0.4) for span in spans])

    def row_clusters(self, row: int) -> str:
        result, colors = self.explored.clustering, self.explored.colors
        own = (
            f'<span style="color:{colors[c]}">■</span>&nbsp;{escape(result.names[c])}'
            for c in np.flatnonzero(result.memberships[row])
        )
        return "<b>✔ yours</b> " * bool(self.explored.decided[row]) + (
            " &nbsp;".join(own) or "in no cluster"
        )

    def document_markup(self, row: int) -> str:
        """A document's strengths, and its telling words in the colours of their clusters."""
        result, colors = self.explored.clustering, self.explored.colors
        text, own, lines = result.texts.texts[row], result.memberships[row], []
        for cluster in largest(result.strengths[row] + own, max(_NEAREST, int(own.sum()))):
            strength, name = result.strengths[row, cluster], escape(result.names[cluster])
            bar = tint("\u00a0" * (2 + round(16 * strength)), QColor(colors[cluster]), 0.9)
            label = f"<b>{name}</b>" if own[cluster] else f"{name} (not in it)"
            lines.append(
                f"<tr><td>{strength:.2f}&nbsp;</td><td>{bar}&nbsp;</td><td>{label}</td></tr>"
            )
        marks = []
        if self.found is not None:
            spans = hit_spans(text[:MAX_SHOWN], self.found, result.texts.all_tokens())
            marks = [(*span, HIGHLIGHT, 0.45) for span in spans]
        if result.texts.are_prose:
            profiles = Profiles.of(result.texts, result.memberships)
            telling = pulls(profiles, text[:MAX_SHOWN], row, np.flatnonzero(own))
            marks += [
                (pull.start, pull.end, QColor(colors[pull.cluster]), 0.22) for pull in telling
            ]
        body = f"<b>Row {row + 1:,}</b><br/>{marked_text(text, marks)}"
        return f"<table>{''.join(lines)}</table><p>{body}</p>"


def _inside(explored: Explored, clusters: list[int], mode: str) -> tuple[Bools, Floats]:
    """The documents of some clusters, and how typical each is."""
    result, everything = explored.clustering, explored.everything
    if not clusters:
        inside = result.strongest < 0 if mode == "none" else np.ones(len(result.memberships), bool)
        return inside, result.strengths.max(axis=1)
    memberships, strengths = everything.memberships[:, clusters], everything.strengths[:, clusters]
    inside = documents_in(memberships, range(len(clusters)), "any" if mode == "any" else "all")
    if mode == "exactly":
        inside &= result.memberships.sum(axis=1) == len(clusters)
    if result.texts.are_prose and np.allclose(strengths, memberships):  # the method gave none
        profiles = Profiles.of(result.texts, result.memberships)
        strengths = (profiles.weights @ dense(profiles.centroids).T)[
            :, np.minimum(clusters, len(result.names) - 1)
        ]
    own = strengths * memberships
    return inside, own.max(axis=1) if mode == "any" else own.min(axis=1)


def _model_for(result: ClusteredDocuments, query: str) -> SentenceModel | None:
    if not query.startswith("~") or result.cluster_model.naming.meaning is not None:
        return result.cluster_model.naming.meaning
    try:
        return SentenceModel.find(default_model(result.texts))
    except InputError:
        return None


def _describe(explored: Explored, position: int, progress: Progress) -> tuple[list[str], str]:
    result, members = explored.clustering, explored.everything.memberships[:, [position]]
    if not result.texts.are_prose or not members.any():
        return [], "" if members.any() else "<p>No document matches this cluster.</p>"
    cluster = result.cluster_model.clusters[position]
    [name] = result.suggested_names([cluster], progress)
    [quotes] = result.quotes([cluster], progress)
    lines = "".join(f"<p>“{escape(quote.text)}” [{quote.document + 1}]</p>" for quote in quotes)
    return [
        name.text,
        *name.key_phrases,
    ], f"<p><b>{escape(' · '.join(name.key_phrases))}</b></p>{lines}"
