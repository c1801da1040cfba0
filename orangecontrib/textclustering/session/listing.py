"""The documents that a user has chosen to see. The worker lists them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..analysis.overlaps import documents_in
from ..base.arrays import Bools, Floats, Ints, count_true, dense, largest
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.wording import MAX_SHOWN, snippet
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters import choosing
from ..clusters.assisting import summaries
from ..clusters.emerging import Subject
from ..clusters.model import Cluster
from ..clusters.names import profiles_of, suggested_names
from ..clusters.placement import Placement
from ..clusters.tones import JUDGED_BY_PROGRAM, TONE_NAMES, tone_kinds, tones_of
from ..export.quoting import ClusterQuoter
from ..text.meaning import SentenceModel, default_model
from ..text.search import hit_spans, search
from .changes import Change
from .columns import OtherColumn, heading_markup, question_of
from .evidence import Highlighter, Span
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

    names: tuple[str, ...] = ()
    #: They are in "any", "all" or "exactly" those clusters, or in "none" at all.
    mode: str = "any"
    query: str = ""
    order: str = "typical"
    #: A key of `TONES`.
    tone: str = ""
    #: To see only the documents that an edit has moved.
    change: Change | None = None
    #: To see only the documents of a proposal.
    subject: Subject | None = None


class Listing:
    """The documents of a choice, among those that are `shown`."""

    def __init__(
        self, explored: Explored, choice: Choice, shown: Bools, progress: Progress
    ) -> None:
        self.explored = explored
        self.choice = choice
        self.placement = result = explored.placement
        self.clusters = [cluster for cluster in explored.clusters if cluster.name in choice.names]
        single = self.clusters[0] if len(self.clusters) == 1 else None
        #: (documents, clusters at the top as they are shown) see `tone_kinds`.
        self._tones = _tones(result, explored.top)
        tone = "" if self._tones is None else choice.tone
        #: Whether the user has chosen some documents, which then go to Selected Data.
        self.is_narrowed = any(
            (
                self.clusters,
                choice.query,
                choice.change,
                choice.subject,
                tone,
                choice.mode == "none",
            )
        )

        inside, strengths = _inside(explored, self.clusters, choice.mode)
        inside &= shown
        if choice.order == "decided":
            inside &= explored.decided
        if choice.change is not None:
            inside &= choice.change.moved
        if choice.subject is not None:
            inside &= np.isin(np.arange(len(inside)), choice.subject.rows)
        if tone:
            kind = next(kind for kind, name in TONE_NAMES.items() if name == tone)
            own = _tones(result, self.clusters) if self.clusters else self._tones
            inside &= np.any(own == kind, axis=1)
        rows: Ints = np.flatnonzero(inside)
        of_all = ""
        self._found = self.hits = None
        if choice.query:
            found = search(result.texts, choice.query, _model_for(result, choice.query), progress)
            self._found = found
            self.hits = found.hits & shown
            of_all = f" of {len(rows):,}"
            rows = rows[found.hits[rows]]
            strengths = strengths if found.closeness is None else found.closeness
        rows = rows[largest(strengths[rows], len(rows))]
        if choice.order == "doubtful":
            doubtful = choosing.doubtful(result, single.id if single else None)
            rows = doubtful[np.isin(doubtful, rows)]
        self.rows = rows[np.argsort(explored.non_answers[rows], kind="stable")]

        self.heading = f"{_heading(choice, self.clusters, tone)}: {len(rows):,}{of_all}"
        if self._tones is not None:
            self.heading += f". {JUDGED_BY_PROGRAM}"
        if single and single.summary and (summary := summaries(result, [single])[0]):
            self.heading += f"\n{WRITTEN_BY_MODEL}: {summary}"
        self._chosen_evidence = Highlighter(explored, self.clusters)
        self._top_evidence = Highlighter(explored, explored.top, self.clusters)
        #: For a single cluster: other names, and markup of its phrases and quotes.
        self.runners_up, self.description = _describe(explored, single, shown, progress)
        for row in self.rows[:_FIRST_SCREEN]:  # so that the window need not find their passages
            self.row_markup(row)

    def row_markup(self, row: int) -> str:
        """For the list: the text from its first hit, or else from its best passage."""
        text = self.placement.texts.texts[row]
        evidence = self._chosen_evidence
        marks = evidence.marks(row) if evidence.has_passages else []
        hits = self._hit_spans(text[:3000])
        start = evidence.best_start(row)
        if hits:  # a few words before it
            first = min(hits)[0]
            start = text.find(" ", max(first - _ONE_LINE // 2, 0), first) + 1 or first
            start = 0 if first < _ONE_LINE else start
        start = 0 if len(text) < 2 * _ONE_LINE else start
        return evidence.excerpt(text, (start, start + _EXCERPT), marks, hits, numbered=False)

    def row_labels(self, row: int) -> list[str]:
        """For the list: markup of what has happened to a document, and of its clusters."""
        places = np.flatnonzero(self._top_evidence.memberships[row]).tolist()
        chosen = {cluster.id for cluster in self.clusters}
        places.sort(key=lambda place: self.explored.top[place].id not in chosen)
        notes = ["✔ yours"] if self.explored.decided[row] else []
        if not notes and self.placement.keys[row] in self.explored.model_keys:
            notes = ["◆ the model's"]
        if self.choice.change is not None:
            notes.insert(0, escape(self.choice.change.of_row(row)))
        if question := question_of(self.placement, row):
            notes.insert(0, escape(snippet(question, 40)))
        own = [self._label(row, place) for place in places] or ["in no cluster"]
        return [*(f"<b>{note}</b>" for note in notes), *own]

    def document_markup(self, row: int, columns: Sequence[OtherColumn]) -> str:
        """Give a whole document with its evidence, its clusters, and the nearest other ones."""
        text = self.placement.texts.texts[row]
        evidence = self._top_evidence
        own = evidence.memberships[row]
        places = [self.explored.places[cluster.id] for cluster in self.explored.top]
        strengths = self.explored.everything.strengths[row, places]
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
            f"<p>{heading_markup(self.placement, columns, row)}</p>"
            f"<p>{evidence.markup(row, self._hit_spans(text[:MAX_SHOWN]))}</p>"
            f"<hr/><table><tr><td></td><td>Cluster</td><td>Strength</td></tr>{''.join(lines)}</table>"
        )

    def _label(self, row: int, place: int) -> str:
        cluster = self.explored.top[place]
        kind = np.nan if self._tones is None else self._tones[row, place]
        tone = "" if np.isnan(kind) else f"&nbsp;<i>({TONE_NAMES[int(kind)]})</i>"
        return f'<span style="color:{cluster.color}">■</span>&nbsp;{escape(cluster.name)}{tone}'

    def _hit_spans(self, text: str) -> list[Span]:
        if self._found is None:
            return []
        return hit_spans(text, self._found, self.placement.texts.all_tokens())


def _tones(result: Placement, clusters: Sequence[Cluster]) -> Floats | None:
    return (
        tone_kinds(tones_of(result, [each.id for each in clusters]))
        if result.model.has_tones
        else None
    )


def _heading(choice: Choice, clusters: Sequence[Cluster], tone: str) -> str:
    what = "Documents" if choice.change is None else "Documents that were moved"
    if choice.subject is not None:
        what = f"Documents that “{choice.subject.name}” would have"
    if tone:
        what += {"praise": " with praise", "complaint": " with a complaint"}.get(
            tone, " with a neutral tone"
        )
    if not clusters:
        return f"{what} in no cluster" if choice.mode == "none" else what
    names = (" or " if choice.mode == "any" else " and ").join(f"“{c.name}”" for c in clusters)
    return f"{what} in just {names}" if choice.mode == "exactly" else f"{what} in {names}"


def _inside(explored: Explored, chosen: list[Cluster], mode: str) -> tuple[Bools, Floats]:
    """The documents of some clusters, and how typical each is."""
    result = explored.placement
    clusters = [explored.places[cluster.id] for cluster in chosen]
    if not clusters:
        inside = result.strongest < 0 if mode == "none" else np.ones(len(result.memberships), bool)
        return inside, result.strengths.max(axis=1)
    memberships = explored.everything.memberships[:, clusters]
    strengths = explored.everything.strengths[:, clusters]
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


def _describe(
    explored: Explored, cluster: Cluster | None, shown: Bools, progress: Progress
) -> tuple[list[str], str]:
    result = explored.placement
    if cluster is not None and not explored.members(cluster.id).any():
        return [], "<p>No document matches this cluster.</p>"
    if cluster is None or not result.texts.are_prose:
        return [], ""
    [name] = suggested_names(result, [cluster], progress)
    quoter = ClusterQuoter(result, cluster)
    quotes = quoter.usual(shown)
    quotes.sort(key=lambda quote: -count_true(quoter.kinds[shown] == quoter.kinds[quote.row]))
    lines = ""
    for quote in quotes:
        label = f"<b>{quote.tone.capitalize()}:</b> " if quote.tone else ""
        lines += f"<p>{label}“{escape(quote.text)}” (row {quote.row + 1:,})</p>"
    if result.model.has_tones:
        lines += f"<p><i>{JUDGED_BY_PROGRAM}</i></p>"
    phrases = f"<p><b>{escape(' · '.join(name.key_phrases))}</b></p>"
    return [name.text, *name.key_phrases], phrases + lines
