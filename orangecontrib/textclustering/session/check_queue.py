"""The documents that wait in the Check view, and the answers that the user has given."""

from dataclasses import dataclass

from ..base.wording import counted
from ..clusters.placement import Which
from .cards import Card, Deck, Option, Wanted

#: The number of answers over which the suggestions are scored, and the size of a good sample.
RECENT, SAMPLE = 20, 200


@dataclass(frozen=True)
class Answer:
    card: Card
    #: The ids of the ticked clusters, and the names of the new ones.
    ticked: frozenset[Which]


class Queue:
    """It hands out the next card at once, while the worker still learns from the last ones."""

    def __init__(self, is_measuring: bool = False) -> None:
        self.is_measuring = is_measuring
        self.deck: Deck | None = None
        self.current: Card | None = None
        self._cards: list[Card] = []
        #: The ids of the clusters as they were first listed, so that their keys stay the same.
        self._order: dict[Which, int] = {}
        self.answers: list[Answer] = []
        #: Whether the worker has found no more documents.
        self.is_over = False
        #: The rows that are answered, but that the clusters have not yet learnt from.
        self._unlearnt: set[int] = set()
        self._skipped: list[int] = []
        self._returned: list[Card] = []

    @property
    def wanted(self) -> Wanted:
        shown = [self.current.row] if self.current else []
        return Wanted(self.is_measuring, self._skipped + shown)

    @property
    def options(self) -> list[Option]:
        """The clusters that can be ticked, with those that are still being made."""
        options = [] if self.deck is None else self.deck.options
        options = sorted(options, key=lambda each: self._order.get(each.which, 0))
        asked = (each for a in self.answers if a.card.row in self._unlearnt for each in a.ticked)
        new = {each for each in asked if isinstance(each, str)} - {each.name for each in options}
        return [*options, *(Option(name, name) for name in sorted(new))]

    def deal(self, deck: Deck, unlearnt: set[int]) -> None:
        """Take the worker's cards. The current one stays, and answers that were undone go."""
        self.deck = deck
        self._cards = deck.cards
        self._unlearnt = unlearnt
        self.is_over = not deck.cards
        for option in deck.options:
            self._order.setdefault(option.which, len(self._order))
        self.answers = [
            each
            for each in self.answers
            if deck.is_done[each.card.row] or each.card.row in unlearnt
        ]
        if self.current is None:
            self._advance()

    def put_away(self) -> None:
        """Show no card until the next ones are dealt."""
        self.current = None
        self._returned = []
        self._cards = []
        self._order = {}
        self.is_over = False

    def answer(self, ticked: frozenset[Which]) -> int:
        """Record the answer for the current card, go on to the next, and give the answered row."""
        assert self.current is not None
        row = self.current.row
        self.answers.append(Answer(self.current, ticked))
        self._unlearnt.add(row)
        self._advance()
        return row

    def skip(self) -> None:
        """A random sample is no longer one if the hard documents are left out."""
        if self.current is not None and not self.is_measuring:
            self._skipped.append(self.current.row)
            self._advance()

    def go_back(self) -> Answer | None:
        """Show the last answered card again, to be answered anew."""
        if not self.answers:
            return None
        self._returned += [self.current] if self.current else []
        last = self.answers.pop()
        self.current = last.card
        return last

    @property
    def n_done(self) -> int:
        if self.deck is None:
            return 0
        return self.deck.n_done + sum(not self.deck.is_done[row] for row in self._unlearnt)

    @property
    def progress(self) -> str:
        if self.is_measuring:
            n_questions = self.deck.n_questions if self.deck else 1
            if self.n_done < n_questions * SAMPLE:
                each = f", or about {SAMPLE} for each question" if n_questions > 1 else ""
                return f"Measured: {self.n_done:,} of {n_questions * SAMPLE:,}{each}."
            return f"Measured: {self.n_done:,}, which is enough. See Shares, under Documents."
        text = f"Checked: {self.n_done:,}."
        recent, earlier = self.answers[-RECENT:], self.answers[-2 * RECENT : -RECENT]
        if recent:
            text += f" For the last {counted(len(recent), 'document')}, {_score(recent)}."
        if len(earlier) == RECENT:
            text += f" For the {RECENT} before, {_score(earlier)}."
        if self.deck is not None and self.deck.is_locked:
            text += " The clusters are locked, and do not learn."
        return text

    def _advance(self) -> None:
        if self._returned:
            self.current = self._returned.pop()
            return
        gone = {*self._unlearnt, *self._skipped, *(answer.card.row for answer in self.answers)}
        self.current = next((card for card in self._cards if card.row not in gone), None)


def _score(answers: list[Answer]) -> str:
    """Say how many documents needed no change, and how many of all ticks were as suggested."""
    n_right = sum(answer.ticked == answer.card.suggested for answer in answers)
    agreed = sum(len(answer.ticked & answer.card.suggested) for answer in answers)
    either = sum(len(answer.ticked | answer.card.suggested) for answer in answers)
    ticks = f" and {agreed / either:.0%} of the ticks were right" if either else ""
    return f"{n_right} needed no change{ticks}"
