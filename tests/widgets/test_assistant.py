"""The dialog of a language model, in Cluster Namer."""

import threading

import numpy as np
import pytest
from AnyQt.QtCore import QSettings, Qt
from AnyQt.QtTest import QTest

from orangecontrib.textclustering import ChatServer
from orangecontrib.textclustering.chat import server as servers
from orangecontrib.textclustering.chat.screening import WRITTEN_BY_MODEL
from orangecontrib.textclustering.widgets.assistant.pages import Consent
from tests.chat.stand_ins import THEMES, Model, as_reply, serving
from tests.samples import NAMES, TEXTS, table
from tests.widgets.assisting import by_paste, paste, press, use_server
from tests.widgets.bench import COMPARE, NAMER, OKM, WEIGHTING, clustering, messages
from tools.canvas import Workflow, dialog_of, wait_for

pytestmark = pytest.mark.usefixtures("user")


@pytest.fixture
def namer(bench):
    bench.run(OKM, table(), n_clusters=3)
    return bench.after(OKM, NAMER)


def ask(namer):
    namer.ask_button.click()
    return dialog_of(namer)


def names(bench, title=NAMER):
    bench.settle()
    return set(clustering(bench.output(title, "Data")).names)


def test_k_means_is_named_and_reopening_asks_nothing(bench, user, monkeypatch, tmp_path):
    lines = ["text", *(f'"{text}"' for text in TEXTS)]
    (tmp_path / "a.csv").write_text("\n".join(lines), encoding="utf-8")
    bench.add("Import Texts", path=str(tmp_path / "a.csv"))
    bench.after("Import Texts", WEIGHTING)
    bench.after(WEIGHTING, "k-Means", k=3, normalize=False)
    namer = bench.after("k-Means", NAMER)
    before = clustering(bench.output(NAMER, "Data")).memberships
    model = Model("Some say “chocolate cake needs butter”. People write about it.")
    with serving(model, monkeypatch) as running:
        dialog = ask(namer)
        use_server(dialog, running.address, "secret")
        assert not running.requests
        assert press(dialog) is None
        assert names(bench) == set(THEMES)
        assert np.array_equal(clustering(bench.output(NAMER, "Data")).memberships, before)
        said = list(bench.output(NAMER, "Names").get_column(WRITTEN_BY_MODEL))
        assert model.summary in said
        bench.save(tmp_path / "a.ows")
        running.requests.clear()
        with Workflow(tmp_path / "a.ows") as again:
            assert names(again) == set(THEMES)
            assert list(again.output(NAMER, "Names").get_column(WRITTEN_BY_MODEL)) == said
            assert not messages(again[NAMER])
            assert not running.requests
            assert press(ask(again[NAMER])) is None  # with the address and the key of last time
    assert {headers["Authorization"] for _, headers, _ in running.requests} == {"Bearer secret"}
    assert user == {running.address: "secret"}
    settings = QSettings()
    assert not any("secret" in str(settings.value(key)) for key in settings.allKeys())
    namer.create_report_html()
    assert "named by stand-in" in namer.report_html
    saved = (tmp_path / "a.ows").read_text(encoding="utf-8")
    assert 'format="pickle"' not in saved.partition('<properties node_id="3"')[2]
    assert "needs butter" not in saved
    assert not any(each in saved + namer.report_html for each in ("secret", "127.0.0.1"))


def test_written_names_stay_with_their_clusters_and_through_another_namer(bench, namer):
    assert by_paste(ask(namer), Model()) is None
    bench.after(NAMER, NAMER, "second", rule="thesis")
    assert names(bench, "second") == set(THEMES)
    bench.after(NAMER, COMPARE)
    assert "helped by a chat assistant" in bench.output(COMPARE, "Scores").get_column("Method")[0]
    bench.send("input", table(TEXTS[1:]))
    assert names(bench) == set(THEMES)
    namer.banned_words = "travels"
    namer.setting_changed()
    assert names(bench) == {"Football matches", "Home baking", "Space station"}
    bench[OKM].controls.n_clusters.setValue(2)
    assert len(names(bench) & set(THEMES)) < 2
    assert "No language model has named" in messages(namer)


def test_the_usual_servers_are_looked_for_only_on_a_press(namer, monkeypatch):
    with serving(Model(), monkeypatch) as running:
        monkeypatch.setattr(servers, "USUAL_ADDRESSES", [running.address])
        form = ask(namer).set_up.connection
        form.by_server.click()
        form.key.setText("for another server")
        assert not running.requests
        form.look.click()
        wait_for(lambda: form.task is None)
    assert (form.address.currentText(), form.model.currentText()) == (running.address, "stand-in")
    assert not form.key.text()


@pytest.mark.parametrize("is_forwarding", [True, False])
@pytest.mark.parametrize("agrees", [True, False])
def test_no_text_leaves_without_consent(bench, namer, monkeypatch, is_forwarding, agrees):
    model = Model()
    tags = [{"name": "stand-in", "remote_host": "https://example.org"}] if is_forwarding else []
    monkeypatch.setattr(ChatServer, "is_local", is_forwarding)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "*")
    with serving(model, monkeypatch, tags) as running:
        dialog = ask(namer)
        use_server(dialog, running.address)
        page = press(dialog)
        assert isinstance(page, Consent)
        assert running.address in page.message.text()
        assert ("cloud" in page.message.text()) == is_forwarding
        assert "30 texts" in page.message.text()
        QTest.keyClick(dialog, Qt.Key_Return)
        assert dialog.page is page
        assert not any(text in prompt for prompt in model.prompts for text in TEXTS)
        shown = page.prompt.toPlainText()
        work = dialog.task.future
        press(dialog, dialog.go_button if agrees else dialog.cancel_button)
        wait_for(work.done)
    assert model.prompts[1:] == ([shown] if agrees else [])
    assert names(bench) == (set(THEMES) if agrees else NAMES)


def test_a_weak_model_and_a_bad_address_are_told_of(bench, namer, monkeypatch):
    dialog = ask(namer)
    use_server(dialog, "http://me:secret@example.org/v1")
    assert "An address is like" in press(dialog).problem.text()
    assert "address" not in "".join(QSettings().allKeys())
    with serving(lambda _: "<b>Hello</b>", monkeypatch) as running:
        use_server(dialog, running.address)
        assert "too weak" in press(dialog).problem.text()
    assert names(bench) == NAMES


@pytest.mark.parametrize("how", ["cancel", "delete"])
def test_a_job_can_end_while_the_server_is_silent(bench, namer, monkeypatch, how):
    asked, released = threading.Event(), threading.Event()
    with serving(lambda _: asked.set() or str(released.wait(60)), monkeypatch) as running:
        dialog = ask(namer)
        use_server(dialog, running.address)
        dialog.go_button.click()
        wait_for(asked.is_set)
        work = dialog.task.future
        if how == "cancel":
            dialog.cancel_button.click()
            assert names(bench) == NAMES
        else:
            bench.scheme.remove_node(bench.node(NAMER))
        wait_for(work.done, 30)
        released.set()
    assert work.exception()


def test_a_wrong_reply_is_asked_for_again_and_a_cut_one_says_what_is_missing(bench, namer):
    dialog = ask(namer)
    press(dialog)
    page = paste(dialog, lambda _: '{"id": "k000-1", "name": "Of another prompt"}')
    assert "Nothing in that reply" in page.problem.text()
    page = paste(dialog, lambda prompt: f"Sure!\n```json\n{Model()(prompt)[:-9]}")
    assert "named 2 of the 3" in page.message.text()
    assert press(dialog) is None
    assert len(names(bench) & set(THEMES)) == 2
    assert "has named 1 cluster yet" in messages(namer)


def test_a_reply_stays_text(bench, namer):
    item = {"name": "<b>Bold</b>", "summary": "They <i>lean</i> & nod."}
    by_paste(ask(namer), lambda prompt: as_reply(prompt, [item] * 3))
    assert item["name"] in names(bench)
    namer.view.selectAll()
    bench.settle()
    assert f"{item['name']}\n{WRITTEN_BY_MODEL}: {item['summary']}" in namer.summary.toPlainText()
