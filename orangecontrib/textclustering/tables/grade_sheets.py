"""The names that are to be graded, and grades as tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from Orange.data import Table

from ..analysis.grades import (
    Grade,
    GradeBook,
    Sketches,
    corpus_key,
    phrase_key,
)
from ..base.clustering import are_numbered, free_names
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.sketches import sketch
from ..text.documents import digest, keys_of
from .building import new_table, strings
from .inputs import Input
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


def read_names(inputs: Sequence[Input], progress: Progress) -> NamedInputs:
    """Collect the names of some tables' clusters, each with a sample of its documents.

    Parameters
    ----------
    inputs : list of Input
    progress : callable

    Returns
    -------
    names : NamedInputs
    """
    found = [choose_clustering(each.data)[0] for each in inputs]
    items: dict[tuple[str, str], Item] = {}
    methods: dict[str, tuple[str, list[str]]] = {}
    sketches = {}
    for each, columns in zip(inputs, found, strict=True):
        progress(len(methods) / len(inputs))
        # The method says more than a title such as Cluster Namer, if it tells the input apart.
        title = columns.method
        is_telling = title != columns.title and [own.method for own in found].count(title) == 1
        if each.sender.is_renamed or not is_telling:
            title = each.name
        clustering = columns(each.data)
        if are_numbered(clustering.names):
            raise InputError(
                f'The clusters of "{title}" have numbers, not names. Put a Cluster Namer first.'
            )
        texts = choose_text(each.data).texts(each.data)
        corpus = corpus_key(texts)
        sketches[corpus] = sketch(keys_of(texts))
        names = list(compress(clustering.names, clustering.sizes))
        methods[free_names([title], list(methods))[0]] = corpus, names
        order = np.argsort([digest(text) for text in texts])
        for name, members in zip(clustering.names, clustering.memberships[order].T, strict=True):
            # The sample is random, not the most typical: that would flatter a narrow name.
            rows = np.random.default_rng(list(digest(name))).permutation(order[members])
            if len(rows):
                sample = [texts[row] for row in rows[:_SAMPLE_DOCUMENTS]]
                items.setdefault((corpus, phrase_key(name)), Item(corpus, name, len(rows), sample))
    shuffled = [items[key] for key in sorted(items, key=lambda key: digest(str(key)))]
    return NamedInputs(shuffled, methods, sketches)


def grade_tables(book: GradeBook, inputs: NamedInputs, progress: Progress) -> dict:
    """Give a table with a row for each grade, one with each method's scores, and what to show."""
    book = book.merged((), inputs.sketches)
    rows = pd.DataFrame([book.scores(*each) for each in inputs.methods.values()])
    scores = {title: rows[title].to_numpy() for title in rows}
    outputs: dict = {"grades": None, "scores": None, "view": (scores, book.agreement())}
    if scores:
        outputs["scores"] = new_table("Scores", scores, {"Method": list(inputs.methods)})
    if grades := book.grades():
        texts = dict(zip(_COLUMNS, zip(*grades, strict=True), strict=True))
        # So that the grades are known again after the corpus has changed a little.
        keys = (book.sketches.get(corpus, []) for corpus in texts["Corpus"])
        texts[_SKETCH] = tuple(" ".join(f"x{key:x}" for key in own) for own in keys)
        outputs["grades"] = new_table("Grades", {"Grade": texts.pop("Grade")}, texts)
    return outputs


def read_grades(table: Table) -> tuple[list[Grade], Sketches]:
    """Read a table of grades, whatever types its columns took on when it was saved."""
    for title in _COLUMNS:
        if title not in table.domain:
            raise InputError(f'The Grades input has no column "{title}".')
    titles = [title for title in (*_COLUMNS, _SKETCH) if title in table.domain]
    rows = zip(*(strings(table, table.domain[title]) for title in titles), strict=True)
    grades = []
    sketches = {}
    for row, (corpus, name, grader, grade, *more) in enumerate(rows, 1):
        if not re.fullmatch(r"([012](\.0*)?)?", grade):
            raise InputError(f'Row {row} of the Grades input has "{grade}", not 0, 1 or 2.')
        if grade and name:
            grades.append(Grade(corpus, name, grader, int(grade[0])))
        if keys := re.findall("x([0-9a-f]+)", "".join(more)):
            sketches[corpus] = [int(key, 16) for key in keys]
    return grades, sketches
