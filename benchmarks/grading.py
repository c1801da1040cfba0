"""Write sheets for grading names blind, and add up the grades.

python -m benchmarks.grading sheet FOLDER SEED   writes sheet-*.txt, and key.json to keep aside
python -m benchmarks.grading store FOLDER        reads grades-*.txt into name_grades.csv
python -m benchmarks names                       prints the means of name_grades.csv
"""

import json
import sys
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from orangecontrib.textclustering import cluster_documents

from . import language_model
from .corpora import SUBJECTS, Corpus, load, stored_peer
from .report import show

GRADES = Path(__file__).with_name("name_grades.csv")
CORPORA = [name for name in SUBJECTS if name not in ("reuters-262", "cycling-consultation")]
_CLUSTERS, _CHARACTERS, _ITEMS_PER_SHEET = 7, 700, 6
_INSTRUCTIONS = """\
Each item is a name, and some random documents of the cluster that it names. For each, write a line
"item grade true ready". The grade is 0 if the name is meaningless or misleading, 1 if it gives some
idea of the documents, and 2 if it sums them up. True is the number of the documents in which some
part is about the name. Ready is 1 if the name could go on a client's chart unchanged: it reads
well, fits, and says something beyond the study's own subject. Otherwise it is 0.
"""
#: What to remember about a name, the name, and its cluster's texts.
Entry = tuple[dict, str, list[str]]


def write_sheets(folder: Path, entries: list[Entry], seed: int, shown: int = 6) -> None:
    random, key, items = np.random.default_rng(seed), [], []
    for number, index in enumerate(random.permutation(len(entries))):
        facts, name, texts = entries[index]
        sample = [texts[row] for row in random.permutation(len(texts))[:shown]]
        key.append({"item": number, **facts, "name": name, "shown": len(sample)})
        lines = "".join(f"  - {' '.join(text.split())[:_CHARACTERS]}\n" for text in sample)
        items.append(f"ITEM {number}: {name} (the study: {SUBJECTS[facts['corpus']]})\n{lines}")
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(items), _ITEMS_PER_SHEET):
        sheet = "\n".join([_INSTRUCTIONS, *items[start : start + _ITEMS_PER_SHEET]])
        (folder / f"sheet-{start // _ITEMS_PER_SHEET:02}.txt").write_text(sheet, encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


def read_grades(folder: Path) -> pd.DataFrame:
    """The key, with the grades of each item."""
    grades = pd.concat(
        pd.read_csv(path, sep=r"\s+", names=["item", "grade", "true", "ready"])
        for path in folder.glob("grades-*.txt")
    )
    return pd.read_json(folder / "key.json").merge(grades, on="item").drop(columns="item")


def _entries(corpus: Corpus, method: str, found, names, random) -> list[Entry]:
    """Draw clusters in proportion to their size, leaving out the non-answers."""
    sizes = found.sum(axis=0) * (np.array(names) != "No answer")
    drawn = random.choice(len(names), min(_CLUSTERS, len(names)), False, sizes / sizes.sum())
    facts = {"corpus": corpus.name, "method": method}
    return [(facts, names[c], list(compress(corpus.texts, found[:, c]))) for c in drawn]


def all_entries(seed: int) -> list[Entry]:
    """Our names with all defaults, BERTopic's, and those that a language model has written."""
    random, entries = np.random.default_rng(seed), []
    for corpus in map(load, CORPORA):
        for view, meaning in (("words", False), ("meaning", True)):
            ours = cluster_documents(corpus.texts, meaning=meaning)
            entries += _entries(corpus, view, ours.memberships, ours.names, random)
        if peer := stored_peer(corpus, "BERTopic"):
            entries += _entries(corpus, "BERTopic", *peer, random)
    for corpus in map(load, language_model.CORPORA):
        if named := language_model.named(corpus):
            entries += _entries(corpus, "language model", named.memberships, named.names, random)
    return entries


def means() -> None:
    graded = pd.read_csv(GRADES).eval("true = true / shown")
    for measure in ("grade", "true", "ready"):
        table = graded.pivot_table(measure, "corpus", "method")
        table.loc["mean"] = table.mean()
        show(f"Names: {measure}", table.reset_index())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["sheet", folder, seed]:
            write_sheets(Path(folder), all_entries(int(seed)), int(seed))
        case ["store", folder]:
            graded = read_grades(Path(folder)).sort_values(["corpus", "method", "name"])
            graded.assign(grader="model").to_csv(GRADES, index=False)
        case _:
            sys.exit(__doc__)
