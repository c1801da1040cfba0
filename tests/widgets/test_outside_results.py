"""Results of other programs in Compare Clusterings and Clustering Sweep."""

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table

from orangecontrib.textclustering import compare_clusterings
from orangecontrib.textclustering.tables.files import read_table
from tests.samples import LABELS, TEXTS, table
from tests.widgets.bench import (
    COMPARE,
    GRADES,
    SWEEP,
    Bench,
    choose,
    clustering,
    copies,
    messages,
    scores,
)
from tests.widgets.test_sweep import ONCE, click

TRUTH = LABELS[:, None] == np.arange(3)
#: Right, but for the 30 % that it leaves out.
TOPICS = np.where(np.arange(30) % 10 < 3, -1, LABELS)
EXPECTED = compare_clusterings(TRUTH, TOPICS[:, None] == np.arange(3))
NAMES = np.array(["0_ball_goal", "1_cake_oven", "2_moon_rocket", "-1_the_of"])
either_reader = pytest.mark.parametrize("read", [Table, read_table], ids=["File", "Import Texts"])


@pytest.fixture
def csv(tmp_path):
    def saved(read=Table, **columns):
        """As pandas writes it, in another order than that of the samples."""
        frame = pd.DataFrame(columns).sample(frac=1, random_state=0)
        frame.to_csv(tmp_path / "result.csv", index=False)
        return read(str(tmp_path / "result.csv"))

    return saved


def linked(bench, name, tables, **settings):
    widget = bench.add(name, **settings)
    for title, data in tables.items():
        bench.link(bench.source(data, title), "Data", name, "Data")
    bench.settle()
    return widget


def named(name, data):
    data.name = name
    return data


@either_reader
@pytest.mark.parametrize("with_names", [False, True])
def test_bertopics_file_is_scored_with_minus_one_as_no_cluster(bench, csv, read, with_names):
    more = {"Name": NAMES[TOPICS], "Probability": np.linspace(0, 1, 30)} if with_names else {}
    theirs = csv(read, Document=TEXTS, source=["web", "post"] * 15, Topic=TOPICS, **more)
    widget = linked(bench, COMPARE, {"ours": table(labels=LABELS, Cluster=LABELS), "BT": theirs})
    assert widget.column_choices["BT"].currentText() == "Automatic: Topic"
    for column in ("Topic", "Name")[: 1 + with_names]:
        choose(widget.column_choices["BT"], column)
        bench.settle()
        assert scores(bench, "Omega")["BT"] == pytest.approx(EXPECTED["omega"])
        assert scores(bench, "Clusters")["BT"] == 3
        assert f"column: {column}" in scores(bench, "Settings")["BT"]
    assert not messages(widget)


@pytest.mark.parametrize("form", ["{text}", "{title}. {text}"])
@pytest.mark.parametrize("order", [1, -1])
def test_documents_are_matched_however_the_titles_were_joined(bench, csv, form, order):
    titles = [" ".join(text.split()[:3]).upper() for text in TEXTS]
    documents = [form.format(title=a, text=b) for a, b in zip(titles, TEXTS, strict=True)]
    tables = [
        ("corpus", csv(read_table, title=titles, text=TEXTS, labels=NAMES[LABELS])[::-1]),
        ("BT", csv(Document=documents, Topic=TOPICS)),
    ]
    linked(bench, COMPARE, dict(tables[::order]))
    assert scores(bench, "Omega")["BT"] == pytest.approx(EXPECTED["omega"])


@pytest.mark.parametrize("cells", [TOPICS, TOPICS.astype(float), [f"{n}" for n in TOPICS]])
@pytest.mark.parametrize("heading", ["hdbscan", "label"])
def test_any_column_can_be_chosen_and_is_then_not_the_truth(bench, csv, cells, heading):
    theirs = csv(Document=TEXTS, **{heading: cells})
    if isinstance(cells[0], str):
        theirs = table(**{heading: cells})
    widget = linked(bench, COMPARE, {"theirs": theirs, "corpus": table(labels=LABELS)})
    choose(widget.column_choices["theirs"], heading)
    choose(widget.column_choices["corpus"], "None")
    bench.settle()
    assert scores(bench, "Omega")["theirs"] == pytest.approx(EXPECTED["omega"])
    assert not messages(widget)


def test_a_class_of_minus_one_is_still_a_label(bench):
    linked(bench, COMPARE, {"ours": table(labels=LABELS - 1, Cluster=LABELS)})
    assert scores(bench, "Kappa")["ours"] == pytest.approx(1)
    assert not messages(bench[COMPARE])


def test_a_column_that_is_gone_or_holds_fractions_gets_a_message(bench, csv):
    theirs = csv(Document=TEXTS, Topic=TOPICS, Probability=np.linspace(0, 1, 30))
    widget = linked(bench, COMPARE, {"BT": theirs})
    choose(widget.column_choices["BT"], "Probability")
    bench.settle()
    assert '"Probability" has fractions' in messages(widget)
    bench.send("BT", table(Cluster=LABELS))
    assert '"BT" has no column "Probability"' in messages(widget)
    choose(widget.column_choices["BT"], "Automatic")
    bench.settle()
    assert not messages(widget)


def test_a_file_with_no_documents_is_told_to_be_merged(bench, csv):
    widget = linked(bench, COMPARE, {"corpus": table(labels=LABELS), "BT": csv(Topic=TOPICS)})
    assert "Merge Data" in messages(widget)


def test_the_choice_follows_its_input_through_renaming_and_saving(bench, tmp_path):
    data = table(labels=LABELS, Cluster=LABELS, theirs=TOPICS)
    widget = linked(bench, COMPARE, {"first": data, "second": data.copy()})
    choose(widget.column_choices["second"], "theirs")
    bench.settle()
    bench.node("second").title = "BT"
    bench.settle()
    expected = scores(bench, "Omega")
    assert [expected["first"], expected["BT"]] == pytest.approx([1, EXPECTED["omega"]])
    for title in ("first", "BT"):
        bench.scheme.remove_node(bench.node(title))
    bench.save(tmp_path / "saved.ows")
    with Bench(tmp_path / "saved.ows") as again:
        for title in ("BT", "first"):
            again.link(again.source(data.copy(), title), "Data", COMPARE, "Data")
        again.settle()
        assert scores(again, "Omega") == pytest.approx(expected)


def test_the_share_of_unclustered_documents_is_shown_and_exported(bench):
    widget = linked(bench, COMPARE, {"BT": table(labels=LABELS, Topic=TOPICS)})
    shown = {column.title: column.text(0) for column in widget.view.columns}
    assert shown["Unclustered"] == "0.300"
    assert scores(bench, "ARI")["BT"] == pytest.approx(scores(bench, "Omega")["BT"])
    assert r"30.0\% by" in copies(widget)["LaTeX"]
    assert '30.0% by "BT"' in scores(bench, "Caveats")["BT"]


def test_the_folder_of_an_imported_result_stays_out_of_the_scores(bench, csv, tmp_path):
    csv(Document=TEXTS, Topic=TOPICS)
    bench.add("Import Texts", path=str(tmp_path / "result.csv"))
    bench.after("Import Texts", COMPARE)
    settings = scores(bench, "Settings")["Import Texts"]
    assert "column: Topic" in settings
    assert tmp_path.name not in settings


def test_the_name_of_bertopics_outliers_is_not_graded(bench, csv):
    widget = bench.run(GRADES, csv(Document=TEXTS, Topic=TOPICS, Name=NAMES[TOPICS]))
    assert sorted(item.name for item in widget.items) == list(NAMES[:3])


def two_corpora():
    return {
        "large": named("large", table(labels=LABELS)),
        "small": named("small", table(TEXTS[:20], labels=LABELS[:20])),
    }


def test_outside_results_join_the_table_and_the_figure_of_a_sweep(bench, csv):
    results = {
        "BT": csv(Document=TEXTS[:20], Topic=TOPICS[:20]),
        "BT (1)": csv(read_table, Document=TEXTS, Topic=TOPICS),
    }
    widget = linked(bench, SWEEP, results | two_corpora(), **ONCE | {"steadiness": True})
    assert not messages(widget)
    methods, large, small, ranks = widget.table.columns
    assert (large.title, small.title, methods.values[2]) == ("large", "small", "BT")
    assert large.order[2] == pytest.approx(EXPECTED["agreement"])
    assert np.isfinite([small.order[2], ranks.order[2]]).all()
    for caption in (copies(widget)["Markdown"], widget.plot.caption.toPlainText()):
        assert '"BT" has its own number of clusters: 3' in caption
        assert '30.0% by "BT"' in caption
    point = widget.plot.curves[-1]
    assert (point.title, point.x, point.y) == ("BT", [3], [large.order[2]])
    assert click(bench, point) is results["BT (1)"]
    assert clustering(results["BT (1)"]).sizes.sum() == 21
    assert list(bench.output(SWEEP, "Scores").get_column("Method")).count("BT") == 2
    choose(widget.controls.measure, "Steadiness")
    assert len(widget.plot.curves) == 2


def test_a_result_that_a_corpus_lacks_has_a_gap_and_no_rank(bench, csv):
    widget = linked(bench, SWEEP, two_corpora() | {"BT": csv(Document=TEXTS, Topic=TOPICS)}, **ONCE)
    assert [column.text(2) for column in widget.table.columns[2:]] == ["–", "–"]
    assert "Wilcoxon" in widget.caption.text()


def test_a_corpus_may_bring_a_result_in_a_column_of_its_own(bench):
    widget = linked(bench, SWEEP, {"corpus": table(labels=LABELS, Cluster=TOPICS)}, **ONCE)
    assert len(widget.plot.curves) == 2
    result = widget.result
    bench.node("corpus").title = "mine"
    bench.settle()
    assert widget.result is result
    choose(widget.column_choices["mine"], "Cluster")
    bench.settle()
    assert widget.plot.curves[2].title == "Cluster"
    assert widget.plot.curves[2].y == pytest.approx([EXPECTED["agreement"]])
