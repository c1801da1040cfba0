"""The command line: print the named clusters of a table of texts."""

import argparse
import io
import json
import sys
import warnings
from collections.abc import Sequence

import numpy as np

from .clustering import Clustering
from .errors import DataNotice, InputError, warn_of
from .pipeline import cluster_documents
from .results import load_clusters
from .tables.documents import TableDocuments, TableReader
from .tables.files import read_table
from .tables.texts import choose_text

_SAMPLE = "reuters-r52-test"


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="python -m orangecontrib.textclustering",
        description="Sort the texts of a table into named clusters that may overlap.",
    )
    add = result.add_argument
    add(
        "file",
        nargs="?",
        default=_SAMPLE,
        help=f"a table that Orange reads, or a corpus of orange3-text (default: {_SAMPLE})",
    )
    add("-k", type=int, metavar="N", help="the number of clusters (default: automatic)")
    add(
        "--text",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="the columns that make a document (default: the title and the longest text)",
    )
    add("--language", default="", metavar="CODE", help="en, fr, de, ... (default: automatic)")
    add("--ban", nargs="+", default=[], metavar="WORD", help="words to keep out of names")
    add("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")
    add("--save", metavar="FILE", help="write the clusters to a file, for --use")
    add("--use", metavar="FILE", help="put the texts in saved clusters, and find no new ones")
    add("--json", action="store_true", help="print names and row numbers (from 0) as JSON")
    return result


def as_json(clustering: Clustering) -> str:
    clusters = [
        {"name": name, "documents": np.flatnonzero(members).tolist()}
        for name, members in zip(clustering.names, clustering.memberships.T, strict=True)
    ]
    return json.dumps({"clusters": clusters})


def as_text(clustering: Clustering) -> str:
    lines = [
        f"{len(clustering.memberships):,} documents in {len(clustering.names)} clusters, "
        f"{clustering.clusters_per_document:.2f} clusters a document",
        "",
        "documents   shared  name",
    ]
    for size, also, name in zip(clustering.sizes, clustering.shared, clustering.names, strict=True):
        lines.append(f"{size:9,}{also:9,}  {name}")
    return "\n".join(lines)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        data = read_table(options.file)
        source = choose_text(data, options.text, options.language)
        documents = TableDocuments(data, TableReader(source))
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always", DataNotice)
            if options.use:
                clustering = load_clusters(options.use).on(documents)
                warn_of([*source.notices, *clustering.unclustered_notices()])
            else:
                n_clusters = "auto" if options.k is None else options.k
                clustering = cluster_documents(
                    documents, n_clusters, random_state=options.seed, banned_words=options.ban
                )
        if options.save:
            clustering.save(options.save)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    print(f"Text: {documents.description}", file=sys.stderr)
    for notice in notices:
        print(f"Note: {notice.message}", file=sys.stderr)
    print(as_json(clustering) if options.json else as_text(clustering))
    return 0


if __name__ == "__main__":
    sys.exit(main())
