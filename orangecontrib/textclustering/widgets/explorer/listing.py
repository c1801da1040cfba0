"""The documents that a user has chosen to see. The worker lists them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Self

import numpy as np

from ...analysis.overlaps import documents_in
from ...base.arrays import Bools, Floats, Ints, dense, largest
from ...base.clustering import positions_of
from ...base.errors import InputError
from ...base.progress import Progress
from ...clusters import choosing
from ...clusters.model import Cluster
from ...clusters.names import profiles_of, quotes_of, suggested_names
from ...clusters.placement import Placement
from ...clusters.tones import JUDGED_BY_PROGRAM, TONE_NAMES, tone_kinds, tones_of
from ...text.meaning import SentenceModel, default_model
from ...text.search import Found, hit_spans, search
from ..common.table_view import Column
from ..common.text_view import MAX_SHOWN
from .changes import Change
from .columns import cells_markup
from .evidence import Highlighter, Span, swatch
from .explored import Explored

ORDERS = {
    "typical": "Most typical first",
    "doubtful": "Most doubtful first",
    "decided": "Placed by you",
}
TONES = {"": "Any tone", "praise": "Praise", "complaint": "Complaints", "neutral": "Neutral"}
_ONE_LINE, _EXCERPT = 60, 300  # characters of a document in the list
_FIRST_SCREEN = 30  # documents
_NEAREST = 3  # clusters that a document is not in


@dataclass(frozen=True)
class Choice:
    """Which documents a user wants to see."""

    names: tuple[str, ...]
    #: They are in "any", "all" or "exactly" those clusters, or in "none" at all.
    mode: str
    query: str
    order: str
    #: A key of `TONES`.
    tone: str
    #: To see only the documents that an edit has moved.
    change: Change | None


@dataclass(frozen=True, eq=False)
class Listing:
    """The documents of a choice."""

    explored: Explored
    choice: Choice
    clusters: list[Cluster]
    rows: Ints
    found: Found | None
    #: For each cluster of any level, and last for the documents in none.
    hits: Ints | None
    heading: str
    #: For the chosen clusters, and for all those at the top.
    chosen_evidence: Highlighter
    top_evidence: Highlighter
    #: (documents, clusters at the top as they are shown) see `tone_kinds`.
    tones: Floats | None
    #: For a single cluster: other names, and markup of its phrases and quotes.
    runners_up: list[str]
    description: str

    @classmethod
    def of(cls, explored: Explored, choice: Choice, progress: Progress) -> Self:
        result, everything = explored.clustering, explored.everything
        places = [] if choice.mode == "none" else positions_of(choice.names, everything.names)
        if choice.mode != "any" and len(places) < len(choice.names):
            places = []
        clusters = [explored.clusters[place] for place in places]
        single = clusters[0] if len(clusters) == 1 else None
        tones = _tones(result, explored.top)

        inside, strengths = _inside(explored, places, choice.mode)
        if choice.order == "decided":
            inside = inside & explored.decided
        if choice.change is not None:
            inside = inside & np.isin(np.arange(len(inside)), choice.change.rows)
        if choice.tone and (own := _tones(result, clusters) if clusters else tones) is not None:
            kind = next(kind for kind, name in TONE_NAMES.items() if name == choice.tone)
            inside = inside & (own == kind).any(axis=1)
        rows: Ints = np.flatnonzero(inside)
        found, hits, of_all = None, None, ""
        if choice.query:
            found = search(result.texts, choice.query, _model_for(result, choice.query), progress)
            columns = np.column_stack((everything.memberships, result.strongest < 0))
            hits, of_all = columns[found.hits].sum(axis=0), f" of {len(rows):,}"
            rows = rows[found.hits[rows]]
            strengths = strengths if found.closeness is None else found.closeness
        rows = rows[largest(strengths[rows], len(rows))]
        if choice.order == "doubtful":
            doubtful = choosing.doubtful(result, single.id if single else None)
            rows = doubtful[np.isin(doubtful, rows)]
        rows = rows[np.argsort(explored.non_answers[rows], kind="stable")]

        heading = f"{_heading(choice, clusters, tones is not None)}: {len(rows):,}{of_all}"
        if tones is not None:
            heading += f". {JUDGED_BY_PROGRAM}"
        evidence = Highlighter(explored, clusters), Highlighter(explored, explored.top, clusters)
        about = ([], "") if single is None else _describe(explored, single, progress)
        listing = cls(
            explored, choice, clusters, rows, found, hits, heading, *evidence, tones, *about
        )
        for row in rows[:_FIRST_SCREEN].tolist():  # so that the window need not find their passages
            listing.row_markup(row)
        return listing

    @property
    def is_narrowed(self) -> bool:
        """Whether the user has chosen some documents, which then go to Selected Data."""
        choice = self.choice
        is_by_tone = choice.tone and self.tones is not None
        return bool(
            self.clusters or choice.query or choice.mode == "none" or choice.change or is_by_tone
        )

    def row_markup(self, row: int) -> str:
        """For the list: the text from its first hit, or else from its best passage."""
        text, evidence = self.explored.clustering.texts.texts[row], self.chosen_evidence
        marks = evidence.marks(row) if evidence.has_passages else []
        hits, start = self._hit_spans(text[:3000]), evidence.best_start(row)
        if hits:  # a few words before it
            first = min(hits)[0]
            start = text.find(" ", max(first - _ONE_LINE // 2, 0), first) + 1 or first
            start = 0 if first < _ONE_LINE else start
        start = 0 if len(text) < 2 * _ONE_LINE else start
        return evidence.excerpt(text, (start, start + _EXCERPT), marks, hits, numbered=False)

    def row_labels(self, row: int) -> list[str]:
        """For the list: markup of what has happened to a document, and of its clusters."""
        places = np.flatnonzero(self.top_evidence.memberships[row]).tolist()
        chosen = {cluster.id for cluster in self.clusters}
        places.sort(key=lambda place: self.explored.top[place].id not in chosen)
        notes = ["✔ yours"] if self.explored.decided[row] else []
        if self.choice.change is not None:
            notes.insert(0, escape(self.choice.change.of_row(row)))
        own = [self._label(row, place) for place in places] or ["in no cluster"]
        return [*(f"<b>{note}</b>" for note in notes), *own]

    def document_markup(self, row: int, columns: Sequence[Column]) -> str:
        """Give a whole document with its evidence, its clusters, and the nearest other ones."""
        explored, evidence = self.explored, self.top_evidence
        text, own = explored.clustering.texts.texts[row], evidence.memberships[row]
        strengths = explored.everything.strengths[
            row, [explored.place_of(c.id) for c in explored.top]
        ]
        lines = []
        for place in largest(strengths + own, min(int(own.sum()) + _NEAREST, len(own))):
            number = f"<b>{place + 1}</b>" if own[place] and evidence.has_passages else ""
            label = self._label(row, place)
            label = f"<b>{label}</b>" if own[place] else f"{label} (not in it)"
            lines.append(
                f"<tr><td>{number}&nbsp;</td><td>{label}&nbsp;&nbsp;</td>"
                f'<td align="right">{strengths[place]:.2f}</td></tr>'
            )
        return (
            f"<p>{cells_markup(columns, row)}</p>"
            f"<p>{evidence.markup(row, self._hit_spans(text[:MAX_SHOWN]))}</p>"
            f"<hr/><table><tr><td></td><td>Cluster</td><td>Strength</td></tr>{''.join(lines)}</table>"
        )

    def _label(self, row: int, place: int) -> str:
        cluster = self.explored.top[place]
        kind = np.nan if self.tones is None else self.tones[row, place]
        tone = "" if np.isnan(kind) else f"&nbsp;<i>({TONE_NAMES[int(kind)]})</i>"
        return swatch(cluster.color, cluster.name) + tone

    def _hit_spans(self, text: str) -> list[Span]:
        if self.found is None:
            return []
        return hit_spans(text, self.found, self.explored.clustering.texts.all_tokens())


def _tones(result: Placement, clusters: Sequence[Cluster]) -> Floats | None:
    return (
        tone_kinds(tones_of(result, [each.id for each in clusters]))
        if result.model.has_tones
        else None
    )


def _heading(choice: Choice, clusters: Sequence[Cluster], has_tones: bool) -> str:
    what = "Documents" if choice.change is None else "Documents that were moved"
    if choice.tone and has_tones:
        what += {"praise": " with praise", "complaint": " with a complaint"}.get(
            choice.tone, " with a neutral tone"
        )
    if not clusters:
        return what + " in no cluster" * (choice.mode == "none")
    names = (" or " if choice.mode == "any" else " and ").join(f"“{c.name}”" for c in clusters)
    return f"{what} in {'just ' * (choice.mode == 'exactly')}{names}"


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
        profiles = profiles_of(result, result.memberships)
        strengths = (profiles.weights @ dense(profiles.centroids).T)[
            :, np.minimum(clusters, len(result.names) - 1)
        ]
    own = strengths * memberships
    return inside, own.max(axis=1) if mode == "any" else own.min(axis=1)


def _model_for(result: Placement, query: str) -> SentenceModel | None:
    if not query.startswith("~") or result.model.naming.meaning is not None:
        return result.model.naming.meaning
    try:
        return SentenceModel.find(default_model(result.texts))
    except InputError:
        return None


def _describe(explored: Explored, cluster: Cluster, progress: Progress) -> tuple[list[str], str]:
    result = explored.clustering
    if not explored.members(cluster.id).any():
        return [], "<p>No document matches this cluster.</p>"
    if not result.texts.are_prose:
        return [], ""
    [name] = suggested_names(result, [cluster], progress)
    [quotes] = quotes_of(result, [cluster], progress)
    lines = "".join(
        f"<p>“{escape(quote.text)}” (row {quote.document + 1:,})</p>" for quote in quotes
    )
    phrases = f"<p><b>{escape(' · '.join(name.key_phrases))}</b></p>"
    return [name.text, *name.key_phrases], phrases + lines
