"""Count a table's clusters by one or two of its columns, as Clusters by Group does."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ..analysis.cell_words import cell_words
from ..analysis.charts import chart_of
from ..analysis.differences import in_words
from ..analysis.groups import SIGNS, ByGroup, Groups, of_one_tone
from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part
from ..base.wording import percent
from ..clusters.bases import Base
from ..clusters.non_answers import find_non_answers, made_answers
from ..clusters.tones import passage_tones, tone_kinds, tones_of
from ..naming.options import NamingOptions
from ..naming.sample import Sample
from ..naming.shortlist import PhraseTable
from .building import select_rows
from .clustered_table import ClusteredTable, model_behind
from .documents import TableDocuments, read_documents
from .group_columns import counts_table, group_columns, read_groups
from .read_clusters import ClusterColumns, choose_clustering
from .study import read_questions
from .texts import has_prose
from .weights import read_chosen_weights, weight_choices

_SAMPLE = 1500  # documents on each side, in which phrases are compared


@dataclass(frozen=True, eq=False)
class GroupedTable:
    data: Table
    has_texts: bool
    found: ByGroup
    #: Of all the clusterings in the table.
    titles: list[str]
    #: For `HeatMap.set_counts`, with the largest cluster first.
    heat_map: tuple
    #: (clusters, groups) for two columns.
    words: np.ndarray | None
    findings: list[str]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]


class Choices(NamedTuple):
    """What a table offers for the widget's settings."""

    columns: list[str]
    weights: dict[str, str]
    questions: list[str]


def column_choices(data: Table, memo: Memo) -> Choices:
    def make() -> Choices:
        questions = memo.once("questions", None, partial(read_questions, data))
        columns = [each.name for each in group_columns(data)]
        return Choices(columns, weight_choices(data), questions.names if questions else [])

    return memo.once("columns", None, make)


def count_by_group(
    data: Table,
    memo: Memo,
    progress: Progress,
    *,
    clustering: str,
    group_by: str,
    then_by: str,
    period: str,
    question: str,
    tone: str,
    weights: str,
    without_non_answers: bool,
) -> GroupedTable:
    """The keywords are the widget's settings. A column that the table lacks is chosen anew."""

    def read() -> tuple:
        columns, titles = choose_clustering(data, clustering)
        return columns, titles, columns(data, of_members=True)

    columns, titles, clusters = memo.once("clustering", clustering, read, progress)
    own = [each.name for each in columns.variables]
    choices = column_choices(data, memo)
    names = [name for name in choices.columns if name not in own]
    likeliest = sorted(names, key=lambda name: name in (then_by, weights))
    groups = _first_groups(data, [group_by] if group_by in names else likeliest, period, progress)
    if then_by in names and then_by != groups.title:
        groups = groups.crossed(read_groups(data, then_by, part(progress, 0.1, 0.2), period))
    weighting = read_chosen_weights(data, weights)
    documents = memo.once("documents", None, partial(_documents, data), progress)
    model = model_behind(columns)
    if model and [each.name for each in model.children(None)] != clusters.names:
        model = None
    left_out = None
    if documents and without_non_answers:
        documents.all_tokens(part(progress, 0.2, 0.3))
        left_out = find_non_answers(documents)
        if model:
            model, keys = model.for_documents(documents)
            left_out &= ~made_answers(model, clusters.memberships, keys)
    if tone:
        judge = partial(_tones, data, columns, part(progress, 0.3, 0.5))
        clusters = of_one_tone(clusters, memo.once("tones", clustering, judge, progress), tone)
    questions = memo.once("questions", None, partial(read_questions, data))
    question = question if question in choices.questions else ""
    base = Base.of(len(data), weighting.values, left_out, questions, question)
    last = [place for place, each in enumerate(model.children(None)) if each.kind] if model else []
    found = ByGroup(clusters, groups, base, documents.texts if documents else (), tone, last)
    found = found.like_for_like(questions)
    progress(0.5)
    words = None
    if groups.parts and documents:
        words = cell_words(found, documents, part(progress, 0.5, 0.9))
    description = f'Clusters of "{columns.title}" by "{groups.title}"'
    if weighting.source:
        description += f", weighted by {weighting.source}"
    return GroupedTable(
        data,
        bool(documents),
        found,
        titles,
        _heat_map(found),
        words,
        in_words(found),
        description,
        found.notices + weighting.notices,
        {"counts": counts_table(found, words)},
    )


def _documents(data: Table) -> TableDocuments | None:
    with suppress(InputError):  # clusters can be counted without a text
        if has_prose(data):
            return read_documents(data)
    return None


def _tones(data: Table, columns: ClusterColumns, progress: Progress) -> Floats:
    """(documents, clusters) give the kinds of the tones, with the user's corrections."""
    model = model_behind(columns)
    if model and model.tone_judge:
        result = ClusteredTable.read(data, columns.title, "", "", part(progress, 0, 0.3)).result
        if result.model.tone_judge:
            passage_tones(result.model.tone_judge, result.corpus, part(progress, 0.3, 1))
            return tone_kinds(tones_of(result, None))
    raise InputError(
        "These clusters have no tones. Turn on the tones in Cluster Explorer, and connect its "
        "output Data. Or count all documents."
    )


def _first_groups(data: Table, names: list[str], period: str, progress: Progress) -> Groups:
    """Group by the first of the columns that can be read, or say why the first cannot."""
    errors = []
    for name in names:
        try:
            return read_groups(data, name, part(progress, 0, 0.1), period)
        except InputError as error:
            errors.append(error)
    errors.append(InputError("The data has no categorical, numeric or date column to group by."))
    raise errors[0]


def _heat_map(found: ByGroup) -> tuple:
    order = found.order
    as_text = np.frompyfunc(lambda n, share, mark: f"{n:,} · {percent(share)}{SIGNS[mark]}", 3, 1)
    return (
        np.where(found.are_thin, 0, found.shares[order]),
        [found.clustering.names[cluster] for cluster in order],
        found.groups.names,
        as_text(found.counts, found.shares, found.marks)[order],
        [f"n = {size:,}" for size in found.sizes],
    )


def select_cells(
    cells: list[list[str]], chart_kind: str, table: GroupedTable, progress: Progress
) -> dict:
    """Give the documents of some cells, each named by its cluster and its group.

    Their "view" is a chart, and the lines under each heading that describe the documents.
    """
    found = table.found
    clustering = found.clustering
    groups = found.groups
    places = [
        (clustering.names.index(cluster), groups.names.index(group))
        for cluster, group in cells
        if cluster in clustering.names and group in groups.names
    ]
    chosen = np.zeros(len(groups.labels), bool)
    for cluster, group in places:
        chosen |= found.documents(cluster) & groups.documents(group)
    clusters = list(dict.fromkeys(cluster for cluster, _ in places))
    others = np.any([found.documents(cluster) for cluster in clusters], axis=0) & ~chosen
    about = {}
    if table.words is not None and len(places) == 1 and chosen.any():
        about["Words of these documents"] = [table.words[places[0]]]
    if table.has_texts and chosen.any() and others.any():
        heading = "What sets these documents apart from the others in their cluster"
        about[heading] = _distinctive(table.data, chosen, others, progress)
    return {
        "selected_data": select_rows(table.data, np.flatnonzero(chosen)),
        "view": (chart_of(found, clusters, chart_kind), about),
    }


def _distinctive(data: Table, chosen: Bools, others: Bools, progress: Progress) -> list[str]:
    sides = map(np.flatnonzero, (chosen, others))
    rows = np.concatenate([side[:: len(side) // _SAMPLE + 1] for side in sides])
    documents = read_documents(data[rows])
    counted = np.flatnonzero(documents.counts(progress).counted)
    table = PhraseTable(Sample(documents, counted), NamingOptions(), progress)
    found = table.distinctive(chosen[rows], 10) if len(counted) else []
    lines = [f"{text}: {percent(here)}, against {percent(there)}" for text, here, there in found]
    return lines or ["No phrase does."]
