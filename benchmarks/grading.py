"""Write sheets for grading names blind, and add up the grades.

python -m benchmarks.grading sheet FOLDER   writes sheet-*.txt, and key.json to keep aside
python -m benchmarks.grading score FOLDER   reads grades*.txt: lines of "item grade"
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from orangecontrib.textclustering import cluster_documents, name_clusters

from .corpora import MAIN, load, stored_peer
from .report import show

_DOCUMENTS, _CHARACTERS, _ITEMS_PER_SHEET = 8, 280, 40


def write_sheets(folder: Path, entries: list[tuple[dict, str, list[str]]]) -> None:
    """Each entry is what to remember about a name, the name, and its cluster's texts."""
    random, key, items = np.random.default_rng(0), [], []
    for number, index in enumerate(random.permutation(len(entries))):
        facts, name, texts = entries[index]
        key.append({"item": number, "name": name, **facts})
        sample = [texts[row] for row in random.permutation(len(texts))[:_DOCUMENTS]]
        lines = "".join(f"  - {' '.join(text.split())[:_CHARACTERS]}\n" for text in sample)
        items.append(f"ITEM {number}: {name}\n{lines}")
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(items), _ITEMS_PER_SHEET):
        sheet = folder / f"sheet-{start // _ITEMS_PER_SHEET:02}.txt"
        sheet.write_text("\n".join(items[start : start + _ITEMS_PER_SHEET]), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


def read_grades(folder: Path) -> pd.DataFrame:
    """The key, with the mean grade of each item."""
    grades = pd.concat(
        pd.read_csv(path, sep=r"\s+", names=["item", "grade"])
        for path in folder.glob("grades*.txt")
    )
    return pd.read_json(folder / "key.json").merge(grades.groupby("item").mean(), on="item")


def entries_of_peers() -> list[tuple[dict, str, list[str]]]:
    """Our names, plain and fuller, and those of the k largest clusters of Lingo and BERTopic."""
    entries = []
    for corpus in map(load, MAIN):
        ours = cluster_documents(corpus.texts, corpus.k, corpus.language)
        results = {peer: stored_peer(corpus, peer) for peer in ("Lingo", "BERTopic")}
        fuller = name_clusters(corpus.texts, ours.memberships, corpus.language, fuller_names=True)
        results |= {"ours": (ours.memberships, ours.names), "fuller": (ours.memberships, fuller)}
        for method, (found, names) in results.items():
            for cluster in np.argsort(-found.sum(axis=0), kind="stable")[: corpus.k]:
                facts = {"method": method, "corpus": corpus.name, "language": corpus.language}
                texts = [corpus.texts[row] for row in np.flatnonzero(found[:, cluster])]
                entries.append((facts, names[cluster], texts))
    return entries


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("sheet", "score"):
        sys.exit(__doc__)
    if sys.argv[1] == "sheet":
        write_sheets(Path(sys.argv[2]), entries_of_peers())
    else:
        graded = read_grades(Path(sys.argv[2]))
        for by in ("corpus", "language"):
            show(f"Mean grade by {by}", graded.pivot_table("grade", by, "method").reset_index())
