"""The command line: print the named clusters of a table of texts."""

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from .analysis.bins import PERIODS
from .analysis.nouns import Nouns
from .base.archive import save_archive
from .base.arrays import Bools
from .base.clustering import Clustering
from .base.errors import DataNotice, InputError, warn_of
from .base.progress import silent
from .base.versions import as_record
from .base.wording import percent, quoted, snippet
from .chat.fitness import start_conversation
from .chat.screening import WRITTEN_BY_MODEL
from .chat.server import ChatServer
from .clusters import correcting
from .clusters.bases import Base
from .clusters.codebook import apply_codebook, codebook_table
from .clusters.correcting import absence_notices
from .clusters.known import add_known
from .clusters.model import ClusterModel
from .clusters.names import with_names
from .clusters.placement import Placement
from .clusters.shares import base_of
from .clusters.tones import JUDGED_BY_PROGRAM, TONE_NAMES, tone_kinds, tones_of, with_tones
from .datasets import SURVEY
from .export.content import Report
from .export.writing import check_ending, export
from .files.codebook import check_codebook_ending, read_codebook, write_codebook
from .files.reading import file_kind
from .loading import read_model, with_sentence_model
from .pipeline import Codes, cluster_documents
from .result import ClusteredDocuments
from .tables.codes import known_table, read_codes
from .tables.documents import TableDocuments, TableReader
from .tables.files import Imported, OpenFile, locate, read_table
from .tables.group_columns import read_crossed
from .tables.own_cells import own_cells
from .tables.study import WAVE, study_column
from .tables.study_files import join_waves, open_questions, stack_questions, text_of_waves
from .tables.texts import choose_text, found_columns
from .tables.weights import read_weights
from .text.codebook import ROLES, Codebook
from .text.meaning import ENGLISH, SentenceModel

_KEY_VARIABLE = "TEXTCLUSTERING_CHAT_KEY"
_OF_EXPORTS = "group", "period", "count", "words", "full-texts", "title"


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="python -m orangecontrib.textclustering",
        description="Sort the texts of a table into named clusters that may overlap.",
    )
    add = result.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="a spreadsheet, a CSV file, or a corpus of orange3-text, and any later waves "
        "(default: a fictional survey, with the sentence model if that is on this computer)",
    )
    add("--sheet", default="", metavar="NAME", help="the sheet (default: the one with most text)")
    add(
        "--heading-rows",
        type=int,
        metavar="N",
        help="how many rows stand above the data, but for empty ones (default: automatic)",
    )
    add("--encoding", default="", metavar="NAME", help="utf-8, cp1250, ... (default: automatic)")
    add("-k", type=int, metavar="N", help="the number of clusters (default: automatic)")
    add_columns = partial(add, nargs="+", action="extend", default=[], metavar="COLUMN")
    add_columns("--text", help="the columns that make a document (default: title and longest text)")
    add_columns("--questions", help="several open questions, which share one set of clusters")
    add("--language", default="", metavar="CODE", help="en, fr, de, ... (default: automatic)")
    add("--ban", nargs="+", default=[], metavar="WORD", help="words to keep out of names")
    add("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")
    add(
        "--meaning",
        nargs="?",
        const=True,
        metavar="MODEL",
        help="add a sentence model, which is downloaded once: by default the language's own",
    )
    add(
        "--whole-documents",
        action="store_true",
        help="cluster whole documents, and not their passages",
    )
    add("--known", metavar="FILE", help="a codebook; with --use, it edits the saved clusters")
    add(
        "--known-column",
        nargs=2,
        action="append",
        default=[],
        metavar=("HEADING", "ROLE"),
        help=f"say what a column of the codebook holds: {', '.join(ROLES)}",
    )
    add("--save-codebook", metavar="FILE", help="write the codebook to a spreadsheet (.xlsx)")
    add_columns("--codes", help="learn the clusters from the rows that have codes here")
    add(
        "--chat",
        nargs=2,
        metavar=("ADDRESS", "MODEL"),
        help="send texts to a language model, which drafts a codebook unless you give one, and "
        f"checks documents; any key is read from the variable {_KEY_VARIABLE}",
    )
    add("--about", default="", metavar="TEXT", help="tell the language model what the texts answer")
    add("--checks", type=int, default=200, metavar="N", help="the model's checks (default: 200)")
    add("--summaries", action="store_true", help="let the model also name and summarise")
    add("--context", type=int, default=4096, metavar="N", help="its tokens (default: 4096)")
    add("--allow-forwarding", action="store_true", help="let a local server pass texts to a cloud")
    add("--export", metavar="FILE", help="write a workbook (.xlsx) or a summary page (.html)")
    add("--full-texts", action="store_true", help="put every document in the exported page")
    add("--title", default="", help="the title of the export")
    add(
        "--group",
        action="append",
        default=[],
        metavar="COLUMN",
        help="compare the clusters by this column in the export; give it twice to cross two",
    )
    add("--period", default="", choices=list(PERIODS), help="how a group of dates is divided")
    add("--count", default="", choices=["complaint", "praise"], help="count only these by group")
    add(
        "--words",
        nargs=2,
        default=[],
        metavar=("CLUSTER", "DOCUMENT"),
        help="what the page and the charts call them, as in: theme answer",
    )
    add(
        "--weights",
        default="",
        metavar="COLUMN",
        help="survey weights (default: the rows' own, if the file has Orange's weights)",
    )
    add(
        "--without-non-answers",
        action="store_true",
        help='leave empty texts, "n/a" and the like out of the base of the shares',
    )
    add(
        "--tones",
        action="store_true",
        help="tell praise from complaints, with a sentence model that is downloaded once",
    )
    add("--save", metavar="FILE", help="write the clusters to a file, for --use")
    add("--use", metavar="FILE", help="put the texts in saved clusters, and find no new ones")
    add("--json", action="store_true", help="print names and row numbers (from 0) as JSON")
    return result


def as_json(clustering: Placement, base: Base, by_question: dict[str, Base]) -> str:
    clusters = [
        {"name": name, "documents": np.flatnonzero(members).tolist()}
        for name, members in zip(clustering.names, clustering.memberships.T, strict=True)
    ]
    for cluster, summary in zip(clusters, ClusteredDocuments(clustering).summaries, strict=True):
        cluster.update({"summary": summary} if summary else {})
    for tone, members in by_tone(clustering).items():
        for cluster, own in zip(clusters, members.T, strict=True):
            cluster[tone] = np.flatnonzero(own).tolist()
    for question, asked in by_question.items():
        for cluster, share in zip(clusters, asked.shares(clustering.memberships), strict=True):
            cluster.setdefault("questions", {})[question] = float(share)
    if base.is_plain:
        return json.dumps({"clusters": clusters})
    for cluster, share in zip(clusters, base.shares(clustering.memberships).tolist(), strict=True):
        cluster["share"] = share
    return json.dumps({"clusters": clusters, "base": base.statement})


def as_text(clustering: Placement, base: Base, by_question: dict[str, Base]) -> str:
    memberships = base.pooled(clustering.memberships)[base.included]
    counted = Clustering(memberships, memberships.astype(float), clustering.names)
    unit = "document" if clustering.questions is None else "respondent"
    table = {f"{unit}s": [f"{size:,}" for size in counted.sizes]}
    if not base.is_plain:
        table["share"] = [percent(share) for share in base.shares(clustering.memberships)]
    table["shared"] = [f"{size:,}" for size in counted.shared]
    for question, own in by_question.items():
        table[f" {snippet(question, 20)}"] = list(map(percent, own.shares(clustering.memberships)))
    for tone, members in by_tone(clustering).items():
        table[f" {tone}"] = [f"{size:,}" for size in base.counts(members)]
    rows = [list(table), *zip(*table.values(), strict=True)]
    widths = [max(len(heading), 9) for heading in table]
    lines = [
        f"{base.size:,} {unit}s in {len(counted.names)} clusters, "
        f"{counted.clusters_per_document:.2f} clusters a {unit}",
        "",
    ]
    for row, name in zip(rows, ["name", *counted.names], strict=True):
        lines.append("".join(map(str.rjust, row, widths)) + f"  {name}")
    for name, summary in zip(counted.names, ClusteredDocuments(clustering).summaries, strict=True):
        lines += ["", f"{name}: {summary} ({WRITTEN_BY_MODEL})"] if summary else []
    return "\n".join(lines if base.is_plain else [*lines, "", base.statement])


def by_tone(clustering: Placement) -> dict[str, Bools]:
    """Give the memberships that are praise, and those that are complaints, if there are tones."""
    if not clustering.model.has_tones:
        return {}
    kinds = tone_kinds(tones_of(clustering, None))
    return {TONE_NAMES[kind]: kinds == kind for kind in (1, -1)}


def take_sample(options: argparse.Namespace) -> None:
    """With no file, cluster the survey that comes with the add-on. Nothing is downloaded."""
    options.files = [str(SURVEY)]
    note(["No file was given, so this is a fictional survey, which a language model wrote."])
    if options.meaning is None and not options.use:
        try:
            options.meaning = SentenceModel.find(ENGLISH).name
        except InputError:
            note(["Add --meaning for better clusters. It downloads a sentence model once."])


def check(options: argparse.Namespace) -> None:
    """Before any work is done."""
    if options.use and (options.k is not None or options.ban):
        raise InputError("--use finds no new clusters, so it takes no -k or --ban.")
    if options.export:
        check_ending(options.export)
    elif misplaced := [name for name in _OF_EXPORTS if getattr(options, name.replace("-", "_"))]:
        raise InputError(f"--{misplaced[0]} is for an export. Add --export.")
    if not options.chat and (options.about or options.summaries or options.allow_forwarding):
        raise InputError("--about, --summaries and --allow-forwarding need --chat.")
    if options.known_column and not options.known:
        raise InputError("--known-column is for a codebook. Add --known.")
    if options.save_codebook:
        check_codebook_ending(options.save_codebook)
    if options.heading_rows is not None and options.heading_rows < 0:
        raise InputError("--heading-rows must be 0 or more.")
    if options.text and options.questions:
        raise InputError("--text joins columns and --questions keeps them apart. Give only one.")
    paths = list(map(locate, options.files))
    kinds = set(map(file_kind, paths))
    for option, is_misplaced in (
        ("--sheet", options.sheet and "workbook" not in kinds),
        ("--encoding", options.encoding and "text" not in kinds),
        ("--heading-rows", options.heading_rows is not None and kinds == {"orange"}),
    ):
        if is_misplaced:
            raise InputError(f'{option} does not apply to a file like "{paths[0].name}".')
    for name in (options.save, options.export, options.save_codebook):
        if any(is_same_file(name, path) for path in (*paths, options.known)):
            raise InputError(f'"{name}" is your data, and would be overwritten. Give another name.')
    files = {
        "--export": options.export,
        "--save-codebook": options.save_codebook,
        "--save": options.save,
        "--use": options.use,
    }
    for writer, option in combinations(files, 2):
        if writer != "--save" and is_same_file(files[writer], files[option]):
            raise InputError(
                f'{writer} would overwrite the clusters in "{files[option]}", the file of '
                f"{option}. Give another name."
            )


def is_same_file(first: str | Path | None, second: str | Path | None) -> bool:
    """Case does not count, since on Windows and macOS it does not tell files apart."""
    if not first or not second:
        return False
    return str(Path(first).resolve()).casefold() == str(Path(second).resolve()).casefold()


def note(notices: Iterable[object]) -> None:
    for notice in notices:
        print(f"Note: {notice}", file=sys.stderr)


def read_study(options: argparse.Namespace, saved: ClusterModel | None) -> TableDocuments:
    """Read the files. Notes are printed at once, since they may explain an error that follows."""
    waves: list[Imported] = []
    for path in map(locate, options.files):
        sheet = options.sheet if file_kind(path) == "workbook" else ""
        file = OpenFile.read(path, options.encoding)
        waves.append(file.imported(sheet, options.heading_rows, as_written=bool(waves)))
    study = join_waves(waves, [wave.table.name for wave in waves], {})
    note(study.notices)
    questions, columns = options.questions, options.text
    if saved and not questions and not columns:
        questions = [
            own for name, _ in saved.questions for own in found_columns(study.table, [name])
        ]
        columns = found_columns(study.table, saved.text_columns)
    if questions or waves[1:]:
        columns = text_of_waves(waves, questions or columns, study.table)
    if questions and len(columns) > 1:
        study = stack_questions(replace(study, notices=()), columns)
        note(study.notices)
        columns = []
    source = choose_text(study.table, columns, options.language)
    others = [name for name in open_questions(study.table) if name not in source.columns]
    if others and not options.text:
        note([f"There seem to be more open questions, for --questions: {quoted(others)}."])
    return TableDocuments(study.table, TableReader(source))


def read_known(options: argparse.Namespace) -> Codebook:
    path = Path(options.known)
    is_orange = file_kind(path) == "orange"
    table = known_table(read_table(options.known)) if is_orange else read_codebook(path)
    return Codebook.of(table, dict(options.known_column))


def placed(
    saved: ClusterModel, documents: TableDocuments, known: Codebook | None, codes: Codes | None
) -> Placement:
    """Put documents in saved clusters, which follow any codebook and learn from any codes."""
    result = Placement.of(saved, documents)
    notices = absence_notices(result)
    if known is not None:
        result, changes = apply_codebook(result, known)
        result = with_names(result)
        notices += changes
    if codes:
        names = {name for own in codes.values() for name in own}
        taken = {cluster.name.casefold() for cluster in result.model.clusters}
        new = sorted(name for name in names if name.casefold() not in taken)
        result = correcting.check(
            add_known(result, dict.fromkeys(new, ())) if new else result, codes
        )
    warn_of([*saved.notices, *notices, *documents.source.notices, *result.unclustered_notices()])
    return result


def find(
    options: argparse.Namespace, documents: TableDocuments, saved: ClusterModel | None
) -> Placement:
    """The clusters that the options ask for."""
    if saved is not None and options.meaning is not None:
        saved = with_sentence_model(saved, options.meaning != "none" and options.meaning)
    codes, notices = None, list[str]()
    if options.codes:
        codes, notices = read_codes(documents.table, options.codes, documents)
    warn_of(notices)
    known = read_known(options) if options.known else None
    codes = known.named(codes) if known and codes else codes
    if saved is not None:
        return placed(saved, documents, known, codes)
    return cluster_documents(
        documents,
        "auto" if options.k is None else options.k,
        random_state=options.seed,
        banned_words=options.ban,
        meaning=options.meaning != "none" and options.meaning,
        known=known,
        codes=codes,
        passages=not options.whole_documents,
    ).placement


def fit_server(options: argparse.Namespace) -> ChatServer:
    """Test the language model, before any work is done."""
    address, model = options.chat
    key = os.environ.get(_KEY_VARIABLE)
    server = ChatServer(
        address, model, key, options.context, allow_forwarding=options.allow_forwarding
    )
    start_conversation(server, None, silent)
    return server


def helped(placement: Placement, server: ChatServer, options: argparse.Namespace) -> Placement:
    """Let a language model do its jobs. Once there are clusters, one that fails stops no other."""
    result = first = ClusteredDocuments(placement)
    if not (options.use or options.known or options.codes):
        result = result.drafted_by(server, options.k or "auto", options.about)
    failures = []
    try:
        result = result.checked_by(server, options.checks) if options.checks else result
    except InputError as error:
        failures.append(error)
    try:
        result = result.named_by(server, options.about) if options.summaries else result
    except InputError as error:
        failures.append(error)
    if failures and result is first:
        raise failures[0]
    warn_of(map(str, failures))
    return result.placement


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if not options.files:
        take_sample(options)
    try:
        check(options)
        server = options.chat and fit_server(options)
        saved = read_model(Path(options.use)) if options.use else None
        documents = read_study(options, saved)
        data = documents.table
        wave = study_column(data, WAVE) if options.export and options.files[1:] else None
        compared = options.group or ([wave.name] if wave else [])
        groups = read_crossed(data, compared, period=options.period) if compared else None
        weights = read_weights(data, options.weights)
        note([*weights.notices, *(groups.notices if groups else ())])
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always", DataNotice)
            clustering = find(options, documents, saved)
            if server:
                clustering = helped(clustering, server, options)
            if options.tones:
                meaning = True if options.meaning is None else options.meaning
                clustering = with_tones(clustering, meaning=meaning != "none" and meaning)
            warn_of([JUDGED_BY_PROGRAM] if clustering.model.has_tones else [])
        base = partial(base_of, clustering, weights.values, not options.without_non_answers)
        questions = clustering.questions.names if clustering.questions else []
        by_question = {question: base(question) for question in questions}
        printed = (as_json if options.json else as_text)(clustering, base(), by_question)
        if options.save:
            model = replace(clustering.model, text_columns=documents.source.columns)
            save_archive(model, options.save)
        if options.save_codebook:
            write_codebook(codebook_table(clustering), options.save_codebook)
        if options.export:
            method = {
                "Text": documents.description,
                "Method": "Saved clusters" if options.use else "OKM",
            }
            if clustering.estimator is not None:
                used = clustering.model.naming.meaning
                method["Settings"] = as_record(
                    clustering.estimator.get_params()
                    | {"init": None}  # the start is a matrix, and no setting
                    | {"meaning": used and used.name, "passages": not options.whole_documents}
                )
            report = Report.of(
                options.title or f"Clusters of {data.name}", clustering, method, silent
            )
            report = replace(
                report.weighted(weights.values, weights.source),
                groups=groups,
                tone=options.count,
                nouns=Nouns(*options.words),
                columns=own_cells(data),
                without_non_answers=options.without_non_answers,
            )
            export(report, options.export, options.full_texts)
            note(report.by_group.copy_notices if report.by_group else ())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    print(f"Text: {documents.description}", file=sys.stderr)
    note(notice.message for notice in notices)
    print(printed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
