"""The names that are to be graded, and grades as tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Table

from ..analysis.grades import (
    SCALE,
    Grade,
    GradeBook,
    Sketches,
    corpus_key,
    naming_score,
    phrase_key,
)
from ..base.clustering import are_numbered
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.sketches import sketch
from ..text.documents import digest, keys_of
from .building import new_table, strings
from .method_labels import Sender, method_titles
from .read_clusters import choose_clustering
from .texts import choose_text

_SAMPLE_DOCUMENTS = 8
_COLUMNS = ("Corpus", "Name", "Grader", "Grade")
_SKETCH = "Corpus sketch"


@dataclass(frozen=True)
class Item:
    """A name to grade. Nothing in it tells which method made it."""

    corpus: str
    name: str
    size: int
    documents: list[str]


@dataclass(frozen=True)
class NamedInputs:
    """The names of several clusterings."""

    #: Shuffled, and each name just once.
    items: list[Item]
    #: For each method, its corpus and its names.
    methods: dict[str, tuple[str, list[str]]]
    sketches: Sketches

    @classmethod
    def read(
        cls, tables: Sequence[Table], senders: Sequence[Sender], progress: Progress
    ) -> "NamedInputs":
        found = [choose_clustering(table)[0] for table in tables]
        items: dict[tuple[str, str], Item] = {}
        methods: dict[str, tuple[str, list[str]]] = {}
        sketches = {}
        for table, columns, title in zip(tables, found, method_titles(found, senders), strict=True):
            progress(len(methods) / len(tables))
            clustering, texts = columns(table), choose_text(table).texts(table)
            if are_numbered(clustering.names):
                raise InputError(
                    f'The clusters of "{title}" have numbers, not names. Put a Cluster Namer first.'
                )
            # The sample is random, not the most typical: that would flatter a narrow name.
            corpus, order = corpus_key(texts), np.argsort([digest(text) for text in texts])
            sketches[corpus] = sketch(keys_of(texts))
            filled = np.flatnonzero(clustering.sizes)
            methods[title] = corpus, [clustering.names[cluster] for cluster in filled]
            for cluster, name in zip(filled, methods[title][1], strict=True):
                members = order[clustering.memberships[order, cluster]]
                rows = np.random.default_rng(list(digest(name))).permutation(members)
                item = Item(
                    corpus, name, len(rows), [texts[row] for row in rows[:_SAMPLE_DOCUMENTS]]
                )
                items.setdefault((corpus, phrase_key(name)), item)
        return cls(
            [items[key] for key in sorted(items, key=lambda key: digest(str(key)))],
            methods,
            sketches,
        )

    def scores(self, book: GradeBook) -> dict[str, np.ndarray]:
        """For each method: how much is graded, its score, and its share of each grade."""
        counts, shares = zip(*(book.shares(*each) for each in self.methods.values()), strict=True)
        return {
            "Names": np.array([len(names) for _, names in self.methods.values()]),
            "Graded": np.array(counts),
            "Score": np.array([naming_score(each) for each in shares]),
            **{f"Share of {grade}": np.array(shares)[:, grade] for grade in range(len(SCALE))},
        }


def grades_table(book: GradeBook) -> Table | None:
    """A row for each grade."""
    if not (grades := book.grades()):
        return None
    texts = {title: [getattr(each, title.lower()) for each in grades] for title in _COLUMNS[:3]}
    # So that the grades are known again after the corpus has changed a little.
    texts[_SKETCH] = [" ".join(f"x{k:x}" for k in book.sketches.get(g.corpus, [])) for g in grades]
    return new_table("Grades", {"Grade": np.array([each.grade for each in grades])}, texts)


def read_grades(table: Table) -> list[Grade]:
    """The grades of such a table, whatever types its columns took on when it was saved."""
    for title in _COLUMNS:
        if title not in table.domain:
            raise InputError(f'The Grades input has no column "{title}".')
    grades = []
    cells = (strings(table, table.domain[title]) for title in _COLUMNS)
    for row, (corpus, name, grader, grade) in enumerate(zip(*cells, strict=True), 1):
        if not re.fullmatch(r"([012](\.0*)?)?", grade):
            raise InputError(f'Row {row} of the Grades input has "{grade}", not 0, 1 or 2.')
        if grade and name:
            grades.append(Grade(corpus, name, grader, int(grade[0])))
    return grades


def read_sketches(table: Table) -> Sketches:
    if _SKETCH not in table.domain:
        return {}
    cells = zip(
        *(strings(table, table.domain[title]) for title in ("Corpus", _SKETCH)), strict=True
    )
    found = {corpus: re.findall("x([0-9a-f]+)", cell) for corpus, cell in dict(cells).items()}
    return {corpus: [int(key, 16) for key in keys] for corpus, keys in found.items() if keys}
