"""Grades for cluster names, on the thesis's scale (6.2)."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics import cohen_kappa_score

from ..base.sketches import resemblance
from ..text.documents import digest

SCALE = ("Meaningless", "Somewhat", "Sums it up")
#: By the key of each corpus.
Sketches = dict[str, list[int]]
_SAME_CORPUS = 0.6  # of the documents of either are in both


def corpus_key(texts: Iterable[str]) -> str:
    """What identifies a corpus, in any order."""
    digests = sorted(map(digest, texts))
    return "corpus-" + hashlib.blake2b(b"".join(digests), digest_size=6).hexdigest()


def phrase_key(name: str) -> str:
    """Names that differ only in case or spacing are graded once."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@dataclass(frozen=True)
class Grade:
    corpus: str
    name: str
    grader: str
    #: An index into `SCALE`.
    grade: int


@dataclass(frozen=True)
class Agreement:
    graders: tuple[str, str]
    #: The names that both have graded, and the share of those that got the same grade.
    n_names: int
    same: float
    #: Cohen's κ with quadratic weights: 0 is chance. NaN if all their grades are alike.
    kappa: float

    def __str__(self) -> str:
        kappa = "" if np.isnan(self.kappa) else f"; weighted κ = {self.kappa:.2f}"
        both = " and ".join(self.graders)
        return f"{both} agree on {self.same:.0%} of {self.n_names:,} names{kappa}."


class GradeBook:
    """Grades from any graders and corpora. A grader has one grade for a name in a corpus."""

    def __init__(self, grades: Iterable[Grade] = (), sketches: Sketches | None = None) -> None:
        #: Corpora with much the same documents share their grades.
        self.sketches = sketches = dict(sketches or {})
        self._first_like = {
            key: next(k for k in sketches if resemblance(sketches[k], own) >= _SAME_CORPUS)
            for key, own in sketches.items()
        }
        self._grades: dict[tuple[str, str], dict[str, Grade]] = defaultdict(dict)
        self.merge(grades)

    def grades(self) -> list[Grade]:
        return [grade for by_grader in self._grades.values() for grade in by_grader.values()]

    def give(self, grade: Grade) -> None:
        """Add a grade, or change it."""
        self._grades[self._key(grade.corpus, grade.name)][grade.grader] = grade

    def merge(self, grades: Iterable[Grade]) -> None:
        """Add grades from elsewhere. They never overwrite one that is here."""
        for grade in grades:
            self._grades[self._key(grade.corpus, grade.name)].setdefault(grade.grader, grade)

    def knowing(self, sketches: Sketches) -> "GradeBook":
        return GradeBook(self.grades(), self.sketches | sketches)

    def of(self, corpus: str, name: str) -> dict[str, int]:
        """The grades of a name, by grader."""
        by_grader = self._grades.get(self._key(corpus, name), {})
        return {grader: each.grade for grader, each in by_grader.items()}

    def agreement(self) -> list[Agreement]:
        """Of each two graders who have names in common."""
        shared = defaultdict(list)
        for by_grader in self._grades.values():
            for first, second in combinations(sorted(by_grader), 2):
                shared[first, second].append((by_grader[first].grade, by_grader[second].grade))
        found = []
        for graders, grades in sorted(shared.items()):
            own, other = np.array(grades).T
            kappa = np.nan
            if np.ptp(grades):
                kappa = cohen_kappa_score(own, other, labels=range(len(SCALE)), weights="quadratic")
            found.append(Agreement(graders, len(own), float((own == other).mean()), kappa))
        return found

    def n_elsewhere(self, corpora: Iterable[str]) -> int:
        """How many grades were given on other documents."""
        here = {self._key(corpus, "") for corpus in corpora}
        return sum(self._key(grade.corpus, "") not in here for grade in self.grades())

    def _key(self, corpus: str, name: str) -> tuple[str, str]:
        return self._first_like.get(corpus, corpus), phrase_key(name)

    def shares(self, corpus: str, names: Sequence[str]) -> tuple[int, np.ndarray]:
        """How many of the names are graded, and the share of each grade among those.

        Each name counts once, however many have graded it.
        """
        graded = [list(grades.values()) for name in names if (grades := self.of(corpus, name))]
        shares = [np.bincount(grades, minlength=len(SCALE)) / len(grades) for grades in graded]
        return len(graded), np.mean(shares, axis=0) if graded else np.full(len(SCALE), np.nan)


def naming_score(shares: np.ndarray) -> float:
    """From 0, if every name is meaningless, to 1, if every name sums up its cluster."""
    return float(shares @ np.linspace(0, 1, len(SCALE)))
