"""Write sheets for grading names blind, and add up the grades.

python -m benchmarks.grading sheet FOLDER SEED   writes sheet-*.txt, and key.json to keep aside
python -m benchmarks.grading store FOLDER        reads grades-*.txt into name_grades.csv
python -m benchmarks names                       prints the means of name_grades.csv
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from orangecontrib.textclustering import cluster_documents

from .corpora import MAIN, UNLABELLED, load, stored_peer
from .report import show

GRADES = Path(__file__).with_name("name_grades.csv")
_CLUSTERS, _DOCUMENTS, _CHARACTERS, _ITEMS_PER_SHEET = 8, 8, 800, 40
_INSTRUCTIONS = """\
Each item is a name, and some random documents of the cluster that it names. For each, write a line
"item grade true ready". The grade is 0 if the name is meaningless or misleading, 1 if it gives some
idea of the documents, and 2 if it sums them up. True is the number of the documents for which a
careful coder would accept the name as a label; a name of several phrases needs one to be apt. Ready
is 1 if you would put the name on a client's chart unchanged, and otherwise 0.
"""
#: What to remember about a name, the name, and its cluster's texts.
Entry = tuple[dict, str, list[str]]


def write_sheets(folder: Path, entries: list[Entry], seed: int) -> None:
    random, key, items = np.random.default_rng(seed), [], []
    for number, index in enumerate(random.permutation(len(entries))):
        facts, name, texts = entries[index]
        sample = [texts[row] for row in random.permutation(len(texts))[:_DOCUMENTS]]
        key.append({"item": number, **facts, "name": name, "shown": len(sample)})
        lines = "".join(f"  - {' '.join(text.split())[:_CHARACTERS]}\n" for text in sample)
        items.append(f"ITEM {number}: {name}\n{lines}")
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


def entries_of_peers() -> list[Entry]:
    """The largest clusters of ours, with all defaults and at both levels, and of BERTopic's."""
    entries = []
    for corpus in map(load, [*MAIN, *UNLABELLED]):
        peer = stored_peer(corpus, "BERTopic")
        results = {"BERTopic": peer} if peer else {}
        for view, meaning in (("words", False), ("meaning", corpus.sentence_model)):
            ours = cluster_documents(corpus.texts, language=corpus.language, meaning=meaning)
            for level, own in (("broad", ours), ("fine", ours.subclusters)):
                results[f"{view}, {level}"] = own.memberships, own.names
        for method, (found, names) in results.items():
            facts = {"corpus": corpus.name, "method": method}
            facts["clustered"] = found.any(axis=1).mean().round(2)
            for cluster in np.argsort(-found.sum(axis=0), kind="stable")[:_CLUSTERS]:
                texts = [corpus.texts[row] for row in np.flatnonzero(found[:, cluster])]
                entries.append((facts, names[cluster], texts))
    return entries


def means() -> None:
    graded = pd.read_csv(GRADES).eval("true = true / shown")
    for measure in ("grade", "true", "ready", "clustered"):
        table = graded.pivot_table(measure, "corpus", "method")
        table.loc["mean"] = table.mean()
        show(f"Names: {measure}", table.reset_index())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["sheet", folder, seed]:
            write_sheets(Path(folder), entries_of_peers(), int(seed))
        case ["store", folder]:
            graded = read_grades(Path(folder)).sort_values(["corpus", "method", "name"])
            graded.assign(grader="model").to_csv(GRADES, index=False)
        case _:
            sys.exit(__doc__)
