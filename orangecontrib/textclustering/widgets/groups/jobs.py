"""What Clusters by Group does in its thread."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import Table

from ...analysis.cell_words import cell_words
from ...analysis.differences import in_words
from ...analysis.groups import SIGNS, ByGroup, Groups
from ...base.arrays import Bools
from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress, part
from ...base.wording import percent
from ...clusters.bases import Base
from ...clusters.non_answers import find_non_answers, made_answers
from ...naming import NamingOptions
from ...naming.sample import Sample
from ...naming.shortlist import PhraseTable
from ...tables.building import select_rows
from ...tables.clustered import model_behind
from ...tables.documents import TableDocuments, read_documents
from ...tables.group_columns import counts_table, group_columns, read_groups
from ...tables.read_clusters import choose_clustering
from ...tables.texts import has_prose
from ...tables.weights import read_chosen_weights, weight_choices
from ..common.base import TaskProgress

_SAMPLE = 1500  # documents on each side, in which phrases are compared


@dataclass(frozen=True, eq=False)
class Result:
    data: Table
    documents: TableDocuments | None
    found: ByGroup
    titles: list[str]
    #: (clusters, groups) what each cell shows, and for two columns its words.
    cells: np.ndarray
    words: np.ndarray | None
    findings: list[str]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]


@dataclass(frozen=True)
class Choices:
    """The widget's settings."""

    clustering: str
    group_by: str
    then_by: str
    weights: str
    without_non_answers: bool


@dataclass(frozen=True)
class Columns:
    """What the widget offers for its settings."""

    groups: list[str]
    weights: dict[str, str]


def run(data: Table, choices: Choices, memo: Memo, progress: TaskProgress) -> Result:
    def read() -> tuple:
        columns, titles = choose_clustering(data, choices.clustering)
        return columns, titles, columns(data, of_members=True)

    variables = memo.once("columns", None, partial(group_columns, data), progress)
    offered = memo.once("weights", None, partial(weight_choices, data), progress)
    progress.report(Columns([variable.name for variable in variables], offered))
    columns, titles, clustering = memo.once("clustering", choices.clustering, read, progress)
    names = [v.name for v in variables if v not in columns.variables]
    groups = _groups(data, names, choices, progress)
    weights = read_chosen_weights(data, choices.weights)
    documents = memo.once("documents", None, partial(_documents, data), progress)
    left_out = None
    if documents is not None and choices.without_non_answers:
        documents.all_tokens(part(progress, 0.2, 0.5))
        left_out = find_non_answers(documents)
        model = model_behind(columns)
        if model and [each.name for each in model.children(None)] == clustering.names:
            model, keys = model.for_documents(documents)
            left_out &= ~made_answers(model, clustering.memberships, keys)
    base = Base.of(len(data), weights.values, left_out)
    found = ByGroup(clustering, groups, base, () if documents is None else documents.texts)
    progress(0.5)
    words = None
    if groups.parts and documents is not None:
        words = cell_words(found, documents, part(progress, 0.5, 0.9))
    description = f'Clusters of "{columns.title}" by "{groups.title}"'
    if weights.source:
        description += f", weighted by {weights.source}"
    cell = np.frompyfunc(lambda n, share, mark: f"{n:,} · {percent(share)}{SIGNS[mark]}", 3, 1)
    return Result(
        data,
        documents,
        found,
        titles,
        cell(found.counts, found.shares, found.marks),
        words,
        in_words(found),
        description,
        (*found.notices, *weights.notices),
        {"counts": counts_table(found, words)},
    )


def _documents(data: Table) -> TableDocuments | None:
    with suppress(InputError):  # clusters can be counted without a text
        return read_documents(data) if has_prose(data) else None
    return None


def _groups(data: Table, names: list[str], choices: Choices, progress: Progress) -> Groups:
    if not names:
        raise InputError("The data has no categorical, numeric or date column to group by.")
    likeliest = sorted(names, key=lambda name: name in (choices.then_by, choices.weights))
    tried = [choices.group_by] if choices.group_by in names else likeliest
    groups = _first_groups(data, tried, progress)
    if choices.then_by in names and choices.then_by != groups.title:
        return groups.crossed(read_groups(data, choices.then_by, part(progress, 0.1, 0.2)))
    return groups


def _first_groups(data: Table, names: list[str], progress: Progress) -> Groups:
    """Group by the first of the columns that can be read, or say why the first cannot."""
    errors = []
    for name in names:
        try:
            return read_groups(data, name, part(progress, 0, 0.1))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def selected(cells: list[list[str]], result: Result, progress: Progress) -> dict:
    """Give the documents of some cells, each named by its cluster and its group."""
    clustering, groups, base = result.found.clustering, result.found.groups, result.found.base
    places = [
        (clustering.names.index(cluster), groups.names.index(group))
        for cluster, group in cells
        if cluster in clustering.names and group in groups.names
    ]
    chosen = np.zeros(len(groups.labels), bool)
    for cluster, group in places:
        chosen |= clustering.memberships[:, cluster] & (groups.labels == group) & base.included
    clusters = list(dict.fromkeys(cluster for cluster, _ in places))
    others = clustering.memberships[:, clusters].any(axis=1) & ~chosen & base.included
    phrases = []
    if chosen.any() and others.any() and result.documents is not None:
        phrases = _distinctive(result.data, chosen, others, progress)
    words = result.words[places[0]] if result.words is not None and len(places) == 1 else ""
    return {
        "selected_data": select_rows(result.data, np.flatnonzero(chosen)),
        "view": (clusters, words, phrases),
    }


def _distinctive(data: Table, chosen: Bools, others: Bools, progress: Progress) -> list[str]:
    sides = (np.flatnonzero(side) for side in (chosen, others))
    rows = np.concatenate([side[:: len(side) // _SAMPLE + 1] for side in sides])
    documents = read_documents(data[rows])
    counted = np.flatnonzero(documents.counts(progress).counted)
    table = PhraseTable(Sample(documents.tokens(), counted), NamingOptions(), progress)
    found = table.distinctive(chosen[rows], 10) if len(counted) else []
    lines = [f"{text}: {percent(here)}, against {percent(there)}" for text, here, there in found]
    return lines or ["No phrase does."]
