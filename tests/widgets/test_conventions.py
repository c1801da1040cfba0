"""What every widget must do."""

import random
import threading
from pathlib import Path

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QPalette, QTextDocument
from AnyQt.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QSpinBox
from Orange.data import ContinuousVariable, Domain, Table
from orangecanvas.help import HelpManager
from orangecanvas.resources import icon_loader

from orangecontrib.textclustering.tables.building import rebuild
from orangecontrib.textclustering.text import tokenizer
from orangecontrib.textclustering.widgets.common.table_view import TableView
from tests.samples import LABELS, TEXTS, posts, table
from tests.widgets.bench import ALL, GRADES, NAMER, OKM, STEPS, SWEEP, Bench, messages
from tools.canvas import registry, wait_for

every_widget = pytest.mark.parametrize("name", ALL)
QUICK = {SWEEP: {"k_to": 5, "restarts": 1}, GRADES: {"grader": "A"}}


def usable(texts=TEXTS, labels=LABELS, prefix="group"):
    """A table that every widget can work on."""
    plane = np.random.default_rng(0).normal(size=(len(texts), 2))
    data = table(
        texts, Cluster=[f"{prefix} {label}" for label in labels], side=np.arange(len(texts)) % 2
    )
    return rebuild(data, features=([ContinuousVariable(name) for name in "xy"], plane))


def has_output(bench, name):
    return any(value is not None for value in bench.outputs(name).values())


@every_widget
def test_the_hints_in_its_fields_can_be_read_in_the_dark_theme(bench, name):
    usual, dark = QApplication.palette(), QPalette(Qt.black)
    dark.setColor(QPalette.PlaceholderText, Qt.black)
    QApplication.setPalette(dark)
    try:
        field = QLineEdit(bench.add(name))
        assert field.palette().color(QPalette.PlaceholderText).lightness() > 100
    finally:
        QApplication.setPalette(usual)


@every_widget
def test_it_has_an_icon_and_a_help_page(name):
    description = next(each for each in registry().widgets() if each.name == name)
    assert description.category == "Text Clustering"
    assert Path(description.icon).is_file()
    assert not icon_loader.from_description(description).get(description.icon).pixmap(32).isNull()
    manager = HelpManager()
    manager.set_registry(registry())
    page = Path(manager.search({"id": description.qualified_name}).toLocalFile())
    text = page.read_text(encoding="utf-8")
    assert f">{name}</h1>" in text
    assert all(signal.name in text for signal in (*description.inputs, *description.outputs))
    assert (page.parent / text.split(' src="')[1].split('"')[0]).is_file()


@every_widget
def test_bad_input_gets_a_message_and_clears_the_outputs(bench, name):
    widget = bench.run(name, usable(), **QUICK.get(name, {}))
    good = bench.outputs(name)
    assert has_output(bench, name)
    assert not widget.Error.active
    for bad in (
        usable()[:0],
        table(["the of", "", "and"]),
        Table.from_numpy(Domain([]), np.empty((3, 0))),
    ):
        bench.send("input", bad)
        assert widget.Error.active
        assert not has_output(bench, name)
    bench.send("input", None)
    assert not messages(widget)
    bench.send("input", usable())
    assert bench.outputs(name) == good


@every_widget
@pytest.mark.parametrize("texts", [TEXTS[:1], TEXTS[:2], TEXTS[::6], TEXTS[:1] * 20, ["cake"] * 5])
def test_very_little_gives_a_result_or_a_message(bench, name, texts):
    widget = bench.run(name, usable(texts, np.arange(len(texts)) % 2), **QUICK.get(name, {}))
    assert has_output(bench, name) != bool(widget.Error.active)


@every_widget
def test_markup_stays_text_in_views_and_reports(bench, name):
    texts = [f"{text} <blink>x</blink>" for text in TEXTS]
    data = usable(texts, prefix="<blink>")
    data.domain["text"].attributes["note"] = "<blink>"
    widget = bench.run(name, data, **QUICK.get(name, {}))
    widget.create_report_html()
    assert len(widget.report_html) > 200 or name == GRADES
    assert "<blink>" not in widget.report_html
    for view in widget.findChildren(TableView):
        for column in range(view.model().columnCount() if view.model().rowCount() else 0):
            index, shown = view.model().index(0, column), QTextDocument()
            shown.setHtml(index.data(Qt.ToolTipRole) or "")
            assert shown.toPlainText() in ("", index.data())


@every_widget
def test_it_fits_a_small_screen(bench, name):
    widget = bench.run(name, usable(), **QUICK.get(name, {}))
    for size in (widget.sizeHint(), widget.minimumSizeHint()):
        assert size.width() <= 1366
        assert size.height() <= 700


@every_widget
def test_touching_a_control_recomputes_nothing(bench, name):
    widget = bench.run(name, usable(), **QUICK.get(name, {}))
    result = widget.result
    for field in (*widget.findChildren(QLineEdit), *widget.findChildren(QAbstractSpinBox)):
        field.editingFinished.emit()
    for combo in widget.findChildren(QComboBox):
        if combo.currentIndex() == 0 and not combo.isEditable() and name != STEPS:
            combo.activated.emit(0)
    bench.settle()
    assert widget.result is result


def test_work_is_done_off_the_gui_thread_and_can_be_cancelled(bench, monkeypatch):
    started, go_on, split = threading.Event(), threading.Event(), tokenizer.split_at_spaces

    def slow_split(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        started.set()
        assert go_on.wait(60)
        return split(*arguments)

    widget = bench.run(OKM, table())
    monkeypatch.setattr(tokenizer, "split_at_spaces", slow_split)
    widget.controls.n_clusters.setValue(2)
    bench["input"].Outputs.data.send(table([f"{text} Indeed." for text in TEXTS]))
    wait_for(started.is_set)
    future = widget.task.future
    widget.cancel_button.click()
    go_on.set()
    assert "Cancelled" in type(future.exception()).__name__
    assert "Cancelled" in messages(widget)
    assert not has_output(bench, OKM)
    widget.cancel_button.click()
    bench.settle()
    assert len(bench.output(OKM, "Centroids")) == 2


def test_nothing_is_recomputed_until_apply_if_the_user_wishes(bench):
    widget = bench.run(NAMER, usable(), auto_commit=False)
    result = widget.result
    widget.controls.min_frequency.setValue(2)
    bench.settle()
    assert widget.result is result
    widget.commit.now()
    bench.settle()
    assert widget.result is not result


@every_widget
@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_with_the_outputs_of_a_fresh_widget(name, seed):
    rng, threads = random.Random(f"{name}{seed}"), set(threading.enumerate())
    inputs = [
        usable(),
        usable(*posts(each=15)),
        usable(TEXTS[:12], LABELS[:12]),
        usable()[:0],
        None,
    ]
    with Bench() as bench:
        source, link = bench.source(inputs[0]), None
        widget = bench.add(name, **QUICK.get(name, {}))
        for _ in range(25):
            action = rng.choice(
                ["plug", "plug", "send", "spin", "combo", "cancel", "wait", "delete"]
            )
            if action == "plug" and link:
                link = bench.scheme.remove_link(link)
            elif action == "plug":
                link = bench.link(source, "Data", name, "Data")
            elif action == "send":
                bench[source].Outputs.data.send(rng.choice(inputs))
            elif action == "spin" and (spins := widget.controlArea.findChildren(QSpinBox)):
                rng.choice(spins).stepBy(rng.choice([-1, 1]))
            elif action == "combo" and (combos := widget.controlArea.findChildren(QComboBox)):
                combo = rng.choice(combos)
                if combo.count() and "thesis" not in combo.itemText(1) and not combo.isEditable():
                    combo.setCurrentIndex(
                        rng.randrange(min(combo.count(), 4)) if combo.itemText(2) != "Custom" else 0
                    )
                    combo.activated.emit(combo.currentIndex())
            elif action == "cancel":
                widget.cancel_button.click()
            elif action == "wait":
                bench.settle()
            elif action == "delete" and rng.random() < 0.5:
                bench.scheme.remove_node(bench.node(name))
                widget, link = bench.add(name, **QUICK.get(name, {})), None
            wait_for(lambda: True)
        if not link:
            bench.link(source, "Data", name, "Data")
        bench.settle()
        if widget.Warning.cancelled.is_shown():
            widget.cancel_button.click()
        bench.after(source, name, "fresh", **widget.settingsHandler.pack_data(widget))
        assert bench.outputs(name) == bench.outputs("fresh")
    wait_for(lambda: set(threading.enumerate()) <= threads, 20)


@every_widget
def test_an_empty_widget_says_what_to_connect(bench, name):
    widget = bench.add(name, **QUICK.get(name, {}))
    hint = widget.empty_hint
    assert hint.isVisibleTo(widget)
    assert hint.text().startswith("Connect")
    bench.link(bench.source(usable(), "input"), "Data", name, "Data")
    bench.settle()
    assert not hint.isVisibleTo(widget)
    bench.send("input", None)
    assert hint.isVisibleTo(widget)
