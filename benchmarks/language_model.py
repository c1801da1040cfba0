"""What a language model adds. Its replies are files, so that any model can answer the prompts.

Each run writes the prompts that have no reply yet to the folder in LANGUAGE_MODEL_REPLIES, as
NAME.prompt. Put the reply beside each as NAME.reply, and run again, until the table is whole.
"""

import hashlib
import os
from pathlib import Path

import numpy as np
import pandas as pd

from orangecontrib.textclustering import InputError, cluster_documents, compare_clusterings

from .corpora import SUBJECTS, Corpus, load
from .report import show

CORPORA = """
    patient-feedback cannabis-arguments hotel-reviews happy-moments congress-bills
    cycling-consultation
""".split()


class Folder:
    """An `ask` that answers from files."""

    def __init__(self, job: str) -> None:
        self.job = job
        self.is_waiting = False

    def __call__(self, prompt: str) -> str:
        name = f"{self.job}-{hashlib.sha256(prompt.encode()).hexdigest()[:8]}"
        path = Path(os.environ["LANGUAGE_MODEL_REPLIES"], name)
        if path.with_suffix(".reply").exists():
            return path.with_suffix(".reply").read_text(encoding="utf-8")
        is_last_piece = self.job == "pieces" and self.is_waiting and "finishing" in prompt[:40]
        if not is_last_piece:
            path.with_suffix(".prompt").write_text(prompt, encoding="utf-8")
        self.is_waiting = True
        if self.job == "pieces":  # they do not depend on each other, and so are written at once
            tag = prompt.partition('Each id is "')[2].partition('"')[0]
            return f'{{"id": "{tag}1", "name": "Waiting"}}'
        raise InputError("No reply yet.")


def answered(job: str, method, *arguments, **options):
    """Give a job's result, or None while a reply is lacking."""
    ask = Folder(job)
    try:
        result = method(ask, *arguments, **options)
    except InputError:
        return None
    return None if ask.is_waiting else result


def results(name: str) -> dict:
    corpus, about = load(name), SUBJECTS[name]
    options = {"language": corpus.language, "meaning": corpus.sentence_model}
    found = cluster_documents(corpus.texts, corpus.k, **options)
    automatic = cluster_documents(corpus.texts, **options)
    drafted = answered("draft", found.drafted_by, corpus.k, about)
    return {
        "found": found,
        "drafted": drafted,
        "and 200 checks": drafted and answered("check", drafted.checked_by),
        "in pieces": answered("pieces", found.drafted_by, corpus.k, about, context=4096),
        "found, automatic": automatic,
        "drafted, automatic": answered("draft", automatic.drafted_by, about=about),
    }


def named(corpus: Corpus):
    """Give the automatic clusters with the model's names, for grading."""
    found = cluster_documents(corpus.texts, language=corpus.language, meaning=corpus.sentence_model)
    return answered("name", found.named_by, SUBJECTS[corpus.name])


def main() -> None:
    rows = {}
    for name in CORPORA:
        truth = load(name).truth
        rows[name] = {
            title: compare_clusterings(truth, own.memberships)["agreement"] if own else np.nan
            for title, own in results(name).items()
        }
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean(skipna=False)
    show("Agreement, model-labelled", table.reset_index(names="corpus"))
