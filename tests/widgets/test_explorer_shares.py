"""Weights, the base, tones and ratings in Cluster Explorer."""

import numpy as np
import pytest
from huggingface_hub import constants
from Orange.data import ContinuousVariable

from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import LABELS, TEXTS, table
from tests.widgets.bench import EXPLORER, choose, messages
from tests.widgets.exploring import click, current, pick, press, reopened

PRAISE = ["The food was delicious.", "Wonderful food, very tasty.", "Excellent fresh food."]
COMPLAINTS = ["The food was awful.", "Cold and disgusting food."]
OTHERS = ["The parking was terrible.", "Horrible parking, far too small."]


def with_numbers(data, **columns):
    return rebuild(
        data, added={ContinuousVariable(n): np.array(v, float) for n, v in columns.items()}
    )


def shares(bench):
    """Give the shares in the tree, having checked that the chart has the same."""
    bench.settle()
    widget = bench[EXPLORER]
    cells = {item.text(0): item.text(2) for item in widget.tree.rows.values()}
    assert all(
        cells[bar.cluster.name] == f"{bar.share:.0%}"
        for bar in widget.session.view.browsed.figures.bars
    )
    return [cells[name] for name in "abc"]


def lettered(texts=TEXTS):
    return table(texts, Cluster=[*np.array(list("abc"))[LABELS], *[None] * (len(texts) - 30)])


def test_shares_use_the_weights_of_a_column_or_of_the_rows(bench):
    data = with_numbers(lettered(), weight=np.array([5, 1, 4])[LABELS], bad=-LABELS)
    widget = bench.run(EXPLORER, data)
    assert shares(bench) == ["33%"] * 3
    choose(widget.controls.weights, "weight")
    assert shares(bench) == ["50%", "10%", "40%"]
    assert "weighted" in widget.status.text()
    choose(widget.controls.weights, "bad")
    assert shares(bench) == ["33%"] * 3
    assert "not weighted" in messages(widget)
    choose(widget.controls.weights, "None")
    weighted = lettered()
    with weighted.unlocked():
        weighted.W = np.array([2.0, 1, 1])[LABELS]
    bench.send("input", weighted)
    assert shares(bench) == ["50%", "25%", "25%"]


def test_non_answers_can_be_left_out_of_the_base(bench):
    widget = bench.run(EXPLORER, lettered([*TEXTS, *["no comment", ""] * 5]))
    assert shares(bench) == ["25%"] * 3
    widget.controls.without_non_answers.click()
    assert shares(bench) == ["33%"] * 3
    for label in (widget.status, widget.caption):
        assert "Base: 30 documents, without 10 non-answers." in label.text()


def test_a_click_on_a_bar_selects_its_cluster_and_ratings_rank_the_bars(bench):
    ratings = np.array([4, 5, 1])[LABELS] + np.arange(30) % 2 / 2
    widget = bench.run(EXPLORER, with_numbers(lettered(), stars=ratings))
    widget.show()
    choose(widget.controls.rating, "stars")
    bench.settle()
    bars = widget.session.view.browsed.figures.bars
    assert [bar.cluster.name for bar in bars] == ["c", "a", "b"]
    assert bars[0].lines == ["Mean stars 1.25, and of others 4.75 (a clear gap)."]
    click(widget.shares_chart, widget.shares_chart.parts[0][0])
    bench.settle()
    assert sorted(widget.document_view.shown_rows) == list(range(20, 30))


def test_means_without_non_answers_are_not_called_weighted(bench):
    ratings = np.append(np.nan, np.arange(39) % 5)
    data = with_numbers(lettered([*TEXTS, *["no comment", ""] * 5]), stars=ratings)
    widget = bench.run(EXPLORER, data, without_non_answers=True)
    choose(widget.controls.rating, "stars")
    bench.settle()
    assert "The means are from the 29 documents" in widget.caption.text()
    assert "weight" not in widget.caption.text()


def reviews():
    return table(PRAISE + COMPLAINTS + OTHERS, Cluster=["Food"] * 5 + ["Parking"] * 2)


def test_tones_are_an_option_and_can_be_filtered_corrected_and_split(bench):
    widget = bench.run(EXPLORER, reviews())
    assert not widget.controls.tone.isVisibleTo(widget)
    assert not widget.commands["Split by Tone"].isVisible()
    widget.tones_box.click()
    bench.settle()
    assert widget.session.view.browsed.figures.bars[0].tones == pytest.approx((2 / 7, 0, 3 / 7))
    pick(bench, "Food")
    praise, complaint, note = widget.details.summary.toPlainText().splitlines()[1:]
    assert any(praise.startswith(f"Praise: “{text}”") for text in PRAISE)
    assert any(complaint.startswith(f"Complaint: “{text}”") for text in COMPLAINTS)
    assert "A program judged the tones" in note
    choose(widget.controls.tone, "Complaints")
    bench.settle()
    assert sorted(bench.output(EXPLORER, "Selected Data").documents) == sorted(COMPLAINTS)
    assert "(complaint)" in "".join(widget.session.view.browsed.listing.row_labels(3))
    widget.document_view.select_rows([3])
    press(bench, "Mark as Praise")
    assert widget.document_view.shown_rows.tolist() == [4]
    press(bench, "Split by Tone")
    assert np.flatnonzero(current(bench).members("Food: praise")).tolist() == [0, 1, 2, 3]
    assert reopened(bench, reviews()).tones_box.isChecked()
    widget.tones_box.click()
    bench.settle()
    assert len(widget.document_view.shown_rows) == 5  # the hidden filter hides nothing


def test_tones_download_nothing_unasked(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    widget = bench.run(EXPLORER, reviews())
    widget.tones_box.click()
    bench.settle()
    assert not widget.tones_box.isChecked()
    assert widget.offer.button.isVisibleTo(widget)
    assert bench.output(EXPLORER, "Data") is not None
    widget.offer.words_button.click()
    assert current(bench).tones[0, 0] > 0 > current(bench).tones[3, 0]
    assert widget.offer.isHidden()


def test_tones_say_when_they_cannot_judge_a_language(bench):
    texts = ["Janaria oso ona zen eta merkea ere bai", "Aparkalekua txikiegia da eta garestia"] * 3
    widget = bench.run(EXPLORER, table(texts, Cluster=list("ab") * 3), language="eu")
    widget.tones_box.click()
    bench.settle()
    assert "Tones cannot be judged in Basque" in messages(widget)
    assert not widget.tones_box.isChecked()
