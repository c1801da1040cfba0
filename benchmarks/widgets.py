"""Time through the real widgets, and the longest that the window goes without an answer."""

import gc
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtTest import QTest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, TimeVariable

from tools.canvas import Workflow, dialog_of, start_application, wait_for

from .corpora import load, newswire
from .report import show

APPLICATION = start_application()


def corpus_of(texts: list[str]):
    from orangecontrib.text import Corpus

    domain, metas = Domain([], metas=[StringVariable("document")]), np.array(texts, object)[:, None]
    return Corpus.from_numpy(domain, np.empty((len(texts), 0)), metas=metas, language="en")


def watch(workflow: Workflow, title: str, action: Callable[[], object]) -> dict:
    """Do something, and wait for its end while a timer tries to tick."""
    ticks, used = [time.perf_counter()], time.process_time()
    timer = QTimer(interval=10, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    workflow.settle()
    ticks.append(time.perf_counter())
    timer.stop()
    assert not workflow.errors(), workflow.errors()
    return {
        "what": title,
        "seconds": ticks[-1] - ticks[0],
        "of a processor, s": time.process_time() - used,
        "longest stall, s": np.diff(ticks).max(),
    }


def chain(
    workflow: Workflow, source: str, names: list[str], **settings: dict
) -> Callable[[], None]:
    """Add and open widgets. Gives what connects them, each to the one before."""
    for name in names:
        by_words = {"meaning": "words"} if name in ("Overlapping K-Means", "Cluster Namer") else {}
        workflow.add(name, **by_words | settings.get(name, {})).show()
    workflow.settle()

    def connect() -> None:
        for first, second in zip([source, *names], names, strict=False):
            output, signal = (
                workflow.node(first).output_channels(),
                workflow.node(second).input_channels(),
            )
            workflow.link(first, output[0].name, second, signal[0].name)

    return connect


def against_k_means() -> None:
    ours = ["Term Weighting", "Overlapping K-Means", "Cluster Namer"]
    settings = {"Overlapping K-Means": {"n_clusters": 15}, "k-Means": {"k": 15}}
    table = []
    for names in (ours, ["Bag of Words", "k-Means"]):
        with Workflow() as workflow:
            source = workflow.source(corpus_of(load("reuters-2000").texts))
            table.append(
                watch(workflow, " → ".join(names), chain(workflow, source, names, **settings))
            )
    show(f"reuters-2000; the ratio is {table[0]['seconds'] / table[1]['seconds']:.3f}", table)


def scale() -> None:
    table = []
    for size in (10_000, 100_000):
        with Workflow() as workflow:
            source = workflow.source(corpus_of(newswire(size)))
            steps = [
                (source, ["Term Weighting", "Overlapping K-Means", "Cluster Namer"]),
                ("Overlapping K-Means", ["Compare Clusterings"]),
                ("Cluster Namer", ["Cluster Explorer"]),
            ]
            for sender, names in steps:
                connect = chain(
                    workflow, sender, names, **{"Overlapping K-Means": {"n_clusters": 20}}
                )
                table.append({"documents": size} | watch(workflow, " → ".join(names), connect))
            table += [{"documents": size} | each for each in clicks(workflow)]
            stored = len(workflow["Cluster Explorer"].stored_model) / 2**20
            table.append({"documents": size, "what": f"the workflow keeps {stored:.2f} MB"})
    show("Scale through the widgets", table)


def clicks(workflow: Workflow):
    explorer = workflow["Cluster Explorer"]
    actions = {
        "select the largest": lambda: explorer.session.select([0]),
        "open a document": lambda: explorer.document_view.selectRow(5),
        "move it": lambda: explorer.commands.move(1),
        "strictness": lambda: explorer.details.strictness.setValue(3),
        "search": lambda: explorer.search.setText("share"),
        "rename": lambda: explorer.session.rename("Typed"),
        "split": explorer.session.split,
        "select an overlap": lambda: explorer.session.select([0, 1], "all"),
        "merge": explorer.commands["Merge"].trigger,
        "undo": explorer.session.undo,
        "other tab": lambda: explorer.tabs.setCurrentIndex(4),
    }
    for title, action in actions.items():
        yield watch(workflow, f"Explorer: {title}", action)


def checking() -> None:
    """Confirm 100 of 10,000 documents in the Check view, each after the last has been learnt."""
    table = []
    for meaning in ("words", ""):
        with Workflow() as workflow:
            source = workflow.source(corpus_of(load("assistant-148316").texts[:10_000]))
            name = "Cluster Explorer"
            chain(workflow, source, [name], **{name: {"meaning": meaning}})()
            explorer = workflow[name]
            workflow.settle()
            explorer.pages.setCurrentWidget(explorer.check_pane)
            workflow.settle()
            times = np.array([confirm_one(explorer) for _ in range(100)])
            for title, own in zip(("next document", "learnt"), times.T, strict=True):
                row = {"by": meaning or "meaning", "what": title}
                table.append(row | {"median, s": np.median(own), "longest, s": own.max()})
    show("The Check view, with 10,000 documents", table)


def confirm_one(explorer) -> tuple[float, float]:
    """Give the seconds until the next document is painted, and until the clusters have learnt."""
    card, start = explorer.check_pane.card, time.perf_counter()
    QTest.keyClick(explorer.check_pane.finder, Qt.Key_Return)
    shown = time.perf_counter()
    assert explorer.check_pane.card not in (None, card)
    wait_for(lambda: not explorer.session.history.pending)
    return shown - start, time.perf_counter() - start


def whole_chain() -> None:
    """To compare two commits, run this file's function with each on the path."""
    names = ["Term Weighting", "Overlapping K-Means", "Cluster Namer", "Cluster Explorer"]
    table = []
    for run in range(4):  # other texts each time, so that nothing is remembered
        with Workflow() as workflow:
            texts = [text + " " * run for text in load("reuters-2000").texts]
            connect = chain(workflow, workflow.source(corpus_of(texts)), names)
            table.append(watch(workflow, " → ".join(names), connect))
    show("reuters-2000", table)


def memory() -> None:
    def resident() -> float:
        gc.collect()
        return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 2**20

    with Workflow() as workflow:
        source = workflow.source(corpus_of(load("reuters-2000").texts))
        chain(workflow, source, ["Overlapping K-Means", "Cluster Namer", "Cluster Explorer"])()
        workflow.settle()
        used = []
        for change in range(50):
            workflow["Overlapping K-Means"].controls.overlap.setValue(5 + change % 9 * 10)
            workflow.settle()
            used.append(resident())
    show("Fifty changes of Overlap", [{"first, GB": used[0], "last / first": used[-1] / used[0]}])


def pick(table, row: int) -> None:
    table.setCurrentIndex(table.model().index(row, 0))


def handing_over() -> None:
    """100,000 documents in 100 clusters."""
    from orangecontrib.textclustering.session.exporting import Export

    data, groups = corpus_of(newswire(100_000)), "Clusters by Group"
    regions = np.random.default_rng(0).integers(8, size=len(data))
    data = data.add_column(DiscreteVariable("region", list("abcdefgh")), regions, to_metas=True)
    random = np.random.default_rng(1)
    days = 86_400.0 * random.integers(365, size=len(data))
    data = data.add_column(TimeVariable("date", have_date=1), days, to_metas=True)
    weights = random.lognormal(0, 0.5, len(data))
    data = data.add_column(ContinuousVariable("weight"), weights, to_metas=True)
    with Workflow() as workflow, TemporaryDirectory() as folder:
        names, settings = ["Overlapping K-Means", "Cluster Explorer"], {"n_clusters": 100}
        chain(workflow, workflow.source(data), names, **{names[0]: settings})()
        workflow.settle()
        explorer = workflow[names[1]]
        widget = workflow.add(groups, group_by="region")
        widget.show()

        def change(**settings) -> None:
            for name, value in settings.items():
                setattr(widget, name, value)
            widget.commit.now()

        wish = Export(group_by="region", weights="weight", without_non_answers=True)
        actions = {
            groups: lambda: workflow.link(names[1], "Data", groups, "Data"),
            "select a cell": lambda: pick(workflow[groups].table, 0),
            "select another": lambda: pick(workflow[groups].table, 4),
            "weights": lambda: change(weights="weight", selection=[]),
            "without non-answers": lambda: change(without_non_answers=True),
            "then by month": lambda: change(then_by="date"),
            "workbook": lambda: explorer.export(f"{folder}/a.xlsx", wish),
            "summary page": lambda: explorer.export(f"{folder}/a.html", wish),
            "full page": lambda: explorer.export(
                f"{folder}/b.html", replace(wish, full_texts=True)
            ),
        }
        table = [watch(workflow, title, action) for title, action in actions.items()]
    show("100,000 documents in 100 clusters", table)


def study(runs=((1_000, ""), (10_000, ""), (10_000, "words"), (100_000, "words"))) -> None:
    """Each step of a study with two questions and two equal waves, for so many answers in all."""
    columns = {}
    for seed, (size, meaning) in enumerate(runs):  # other texts, so that none is embedded already
        with Workflow() as workflow, TemporaryDirectory() as folder:
            write_waves(Path(folder), size, seed)
            steps = study_steps(workflow, Path(folder), meaning)
            times = {title: watch(workflow, title, action) for title, action in steps}
        columns[f"{size:,} by {meaning or 'meaning'}"] = {
            title: each["of a processor, s"] for title, each in times.items()
        }
    table = pd.DataFrame(columns).rename_axis("step").reset_index()
    show("A whole study, in seconds of a processor", table)


def write_waves(folder: Path, n_answers: int, seed: int) -> None:
    """An answer is one or two requests to an assistant."""
    random = np.random.default_rng(seed)
    texts = np.array(load("assistant-148316").texts, object)
    size = n_answers // 4
    for wave, start in (("first", "2025-01-01"), ("second", "2025-07-01")):
        columns = {
            question: [
                ". ".join(random.choice(texts, count)) for count in random.integers(1, 3, size)
            ]
            for question in ("Q1", "Q2")
        }
        columns["weight"] = random.lognormal(0, 0.4, size).round(2)
        columns["date"] = np.datetime64(start) + random.integers(180, size=size)
        columns["channels"] = random.choice(["App", "App;Phone", "Phone;Web", "Web"], size)
        pd.DataFrame(columns).to_csv(folder / f"{wave}.csv", index=False)


def study_steps(workflow: Workflow, folder: Path, meaning: str) -> Iterator[tuple[str, Callable]]:
    """Yield each step once the last is done. Those after the wave have all the answers."""
    from orangecontrib.textclustering.files.codebook import read_codebook
    from orangecontrib.textclustering.session import codebooks, steps

    names = "Import Texts", "Cluster Explorer", "Clusters by Group"
    files = workflow.add(names[0], questions=["Q1", "Q2"])
    explorer = workflow.add(names[1], meaning=meaning)
    groups = workflow.add(names[2])
    for widget in (files, explorer, groups):
        widget.show()
    session = explorer.session
    book = str(folder / "codebook.xlsx")
    workflow.settle()

    def change(widget, **settings) -> None:
        for name, value in settings.items():
            setattr(widget, name, value)
        (widget.update_outputs if widget is explorer else widget.commit.now)()

    def check(is_measuring: bool) -> None:
        explorer.check_pane.measure.setChecked(is_measuring)
        explorer.pages.setCurrentWidget(explorer.check_pane)
        wait_for(lambda: explorer.check_pane.card is not None)
        confirm_one(explorer)
        explorer.pages.setCurrentIndex(0)

    def read_back() -> None:
        session.do(partial(codebooks.preview, partial(read_codebook, book)))
        wait_for(lambda: dialog_of(explorer) is not None)
        dialog_of(explorer).accept()

    yield "import", partial(files.add_wave, str(folder / "first.csv"))
    yield "cluster", partial(workflow.link, names[0], "Data", names[1], "Data")
    yield "select", partial(session.select, [1])
    yield "rename", partial(session.rename, "Typed")
    yield "add the wave", partial(files.add_wave, str(folder / "second.csv"))
    yield "New…", partial(session.edit, steps.with_own_cluster, "Snow", ["ice"], "")
    session.select([2, 3])
    yield "merge", explorer.commands["Merge"].trigger
    yield "teach one", partial(check, False)
    yield "measure one", partial(check, True)
    yield "weights", partial(change, explorer, weights="weight")
    yield "one question", partial(change, explorer, question="Q1")
    yield "tones", partial(session.choose_tones, True, meaning != "words")
    yield "save the codebook", partial(session.do, partial(codebooks.save, book))
    yield "read it back", read_back
    yield "copy a chart", explorer.commands["Copy Chart"].trigger
    yield "compare by wave", partial(workflow.link, names[1], "Data", names[2], "Data")
    yield "complaints only", partial(change, groups, tone="complaint")
    yield "over time", partial(change, groups, group_by="date")
    yield "by a tick-all column", partial(change, groups, group_by="channels")
    yield "export the page", partial(explorer.export, str(folder / "study.html"))
    yield "export the workbook", partial(explorer.export, str(folder / "study.xlsx"))
    yield "save the workflow", partial(workflow.save, folder / "study.ows")
