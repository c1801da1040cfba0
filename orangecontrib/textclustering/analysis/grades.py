"""Grades for cluster names, on the thesis's scale (6.2)."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from sklearn.metrics import cohen_kappa_score

from ..base.sketches import resemblance
from ..text.documents import digest

SCALE = ("Meaningless", "Somewhat", "Sums it up")
#: By the key of each corpus.
Sketches = dict[str, list[int]]
_SAME_CORPUS = 0.6  # of the documents of either are in both


def corpus_key(texts: Iterable[str]) -> str:
    """Give what identifies a corpus, in any order."""
    digests = sorted(map(digest, texts))
    return "corpus-" + hashlib.blake2b(b"".join(digests), digest_size=6).hexdigest()


def phrase_key(name: str) -> str:
    """Names that differ only in case or spacing are graded once."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


class Grade(NamedTuple):
    """Workflows store the fields in this order."""

    corpus: str
    name: str
    grader: str
    #: An index into `SCALE`.
    grade: int


class GradeBook:
    """Grades from any graders and corpora. A grader has one grade for a name in a corpus.

    Parameters
    ----------
    grades : iterable of Grade
        Of two by one grader for the same name, the first is kept.
    sketches : dict of str to list of int, optional
        Corpora with much the same documents share their grades.
    """

    def __init__(self, grades: Iterable[Grade] = (), sketches: Sketches | None = None) -> None:
        self.sketches = sketches = sketches or {}
        self._first_like = {
            key: next(k for k in sketches if resemblance(sketches[k], own) >= _SAME_CORPUS)
            for key, own in sketches.items()
        }
        self._grades: dict[tuple[str, str], dict[str, Grade]] = defaultdict(dict)
        for grade in grades:
            self._grades[self._key(grade.corpus, grade.name)].setdefault(grade.grader, grade)

    def grades(self) -> list[Grade]:
        return [grade for by_grader in self._grades.values() for grade in by_grader.values()]

    def give(self, grade: Grade) -> None:
        """Add a grade, or change it."""
        self._grades[self._key(grade.corpus, grade.name)][grade.grader] = grade

    def merged(self, grades: Iterable[Grade], sketches: Sketches) -> "GradeBook":
        """Give a copy with more grades and sketches. No grade that is here is overwritten."""
        return GradeBook([*self.grades(), *grades], self.sketches | sketches)

    def renamed(self, former: str, grader: str) -> "GradeBook":
        """Give a copy in which one grader has another's grades, unless they have their own."""
        grades = (
            each._replace(grader=grader)
            if each.grader == former and grader not in self.of(each.corpus, each.name)
            else each
            for each in self.grades()
        )
        return GradeBook(grades, self.sketches)

    def of(self, corpus: str, name: str) -> dict[str, int]:
        """Give the grades of a name, by grader."""
        by_grader = self._grades.get(self._key(corpus, name), {})
        return {grader: each.grade for grader, each in by_grader.items()}

    def scores(self, corpus: str, names: Sequence[str]) -> dict[str, float]:
        """Give how many of some names are graded, their score, and the share of each grade.

        Each name counts once, however many have graded it.
        """
        graded = [list(grades.values()) for name in names if (grades := self.of(corpus, name))]
        by_name = [np.bincount(grades, minlength=len(SCALE)) / len(grades) for grades in graded]
        shares = np.mean(by_name, axis=0) if graded else np.full(len(SCALE), np.nan)
        scores = {"Names": len(names), "Graded": len(graded), "Score": naming_score(shares)}
        return scores | {f"Share of {grade}": share for grade, share in enumerate(shares)}

    def agreement(self) -> list[str]:
        """Say how well each two graders agree, with Cohen's κ under quadratic weights."""
        shared = defaultdict(list)
        for by_grader in self._grades.values():
            for first, second in combinations(sorted(by_grader), 2):
                shared[first, second].append((by_grader[first].grade, by_grader[second].grade))
        lines = []
        for (first, second), grades in sorted(shared.items()):
            own, other = np.transpose(grades)
            line = (
                f"{first} and {second} agree on {np.mean(own == other):.0%} of {len(own):,} names"
            )
            if np.ptp(grades):  # or κ is not defined
                kappa = cohen_kappa_score(own, other, labels=range(len(SCALE)), weights="quadratic")
                line += f"; weighted κ = {kappa:.2f}"
            lines.append(f"{line}.")
        return lines

    def n_elsewhere(self, corpora: Iterable[str]) -> int:
        """Count the grades that were given on other documents than these."""
        here = {self._key(corpus, "") for corpus in corpora}
        return sum(self._key(grade.corpus, "") not in here for grade in self.grades())

    def _key(self, corpus: str, name: str) -> tuple[str, str]:
        return self._first_like.get(corpus, corpus), phrase_key(name)


def naming_score(shares: np.ndarray) -> float:
    """Give 0 if every name is meaningless, up to 1 if every name sums up its cluster."""
    return float(shares @ np.linspace(0, 1, len(SCALE)))
