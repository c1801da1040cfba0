"""A chat server gets only what it should, and a bad one changes nothing."""

import json
import time

import pytest

from orangecontrib.textclustering import ChatServer, DataNotice, InputError, cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.chat import fitness
from orangecontrib.textclustering.chat import server as servers
from orangecontrib.textclustering.datasets import NEXT_SURVEY, SURVEY
from tests.chat.stand_ins import THEMES, Model, as_reply, serving
from tests.samples import TEXTS


@pytest.fixture(scope="module")
def found():
    return cluster_documents(TEXTS, 3)


def test_the_test_of_fitness_runs_once_and_sends_only_the_fictional_survey(found, monkeypatch):
    model = Model()
    with serving(model, monkeypatch) as running:
        server = ChatServer(running.address, "stand-in", "secret")
        assert found.drafted_by(server).checked_by(server, 5).names == list(THEMES)
    assert [next(iter(fitness.TEXTS)) in prompt for prompt in model.prompts] == [True, False, False]
    assert not any(text in model.prompts[0] for text in TEXTS)
    assert {headers["Authorization"] for _, headers, _ in running.requests} == {"Bearer secret"}
    survey = SURVEY.read_text("utf-8") + NEXT_SURVEY.read_text("utf-8")
    assert all(text in survey for text in fitness.TEXTS)


@pytest.mark.parametrize("themes", [[], [1], [1, 2, 3, 4, 5, 6, 7], "none"])
def test_a_weak_model_is_refused_before_it_gets_a_text(found, monkeypatch, themes):
    weak = serving(lambda prompt: as_reply(prompt, [{"themes": themes}] * 12), monkeypatch)
    with weak as running, pytest.raises(InputError, match="too weak"):
        found.drafted_by(ChatServer(running.address, "tiny"))
    assert sum(request is not None for *_, request in running.requests) == 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, {}), "needs a key"),
        ((400, {"error": "context exceeded for secret"}), r"400.*context exceeded for \[key\]"),
        ((200, {"error": "too long"}), "no reply.*too long"),
        ((200, {"choices": [{"message": {"content": None}}]}), "no reply"),
        ((200, []), "no reply"),
        ((307, {}, "/v1/elsewhere"), "redirects"),
        ((200, "x" * 2_000_000), "too long"),
    ],
)
def test_a_failure_names_its_cause_and_not_the_key(monkeypatch, reply, message):
    with serving(lambda _: reply, monkeypatch) as running:
        server = ChatServer(running.address, "stand-in", "secret")
        with pytest.raises(InputError, match=message) as error:
            server("Hello")
    assert "secret" not in str(error.value) + repr(server)
    assert running.address not in str(error.value)
    assert "/v1/elsewhere" not in [path for path, *_ in running.requests]


@pytest.mark.parametrize(
    ("model", "called"),
    [("/home/ann/big", "big"), (r"ann\big.gguf", "big.gguf"), ("maker/big:8b", "maker/big:8b")],
)
def test_the_path_of_a_model_is_not_kept(found, monkeypatch, model, called):
    with serving(Model(), monkeypatch) as running:
        named = found.named_by(ChatServer(running.address, model))
    assert named.placement.model.help_statement == f"named by {called}"


def test_a_key_is_hidden_also_where_its_slash_is_escaped():
    assert ChatServer("http://localhost/v1", "any", "ab/cd")._excerpt(r"no ab\/cd") == "no [key]"


def test_a_slow_reply_ends(monkeypatch):
    monkeypatch.setattr(servers, "MAX_SECONDS", 0.05)
    slow = serving(lambda _: time.sleep(0.5) or "late", monkeypatch)
    with slow as running, pytest.raises(InputError, match="in time"):
        ChatServer(running.address, "stand-in")("Hello")


@pytest.mark.parametrize(("n_read", "is_cut"), [(3500, False), (2048, True), (700, True)])
def test_a_prompt_that_the_server_has_cut_is_noticed(monkeypatch, n_read, is_cut):
    body = {"choices": [{"message": {"content": "Fine"}}], "usage": {"prompt_tokens": n_read}}
    with serving(lambda _: (200, body), monkeypatch) as running:
        server = ChatServer(running.address, "stand-in", context=8192)
        if is_cut:
            with pytest.raises(InputError, match="cut the prompt"):
                server("word " * 2800)
        else:
            assert server("word " * 2800) == "Fine"


def test_a_local_request_uses_no_proxy(monkeypatch):
    with serving(Model(), monkeypatch) as proxy, serving(lambda _: "Hi", monkeypatch) as running:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.address.removesuffix("/v1"))
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        assert ChatServer(running.address, "stand-in")("Hello") == "Hi"
    assert not proxy.requests


@pytest.mark.parametrize("name", ["far", "FAR", "library/far:latest", "big:120b-Cloud"])
def test_a_local_server_that_forwards_is_refused_unless_that_is_allowed(monkeypatch, name):
    tags = [{"name": "far:latest", "remote_host": "https://example.org"}, {"name": "near"}]
    with serving(lambda _: "Hi", monkeypatch, tags) as running:
        with pytest.raises(InputError, match="cloud"):
            ChatServer(running.address, name)("Hello")
        assert not any(request for *_, request in running.requests)
        assert ChatServer(running.address, name, allow_forwarding=True)("Hello") == "Hi"
        assert ChatServer(running.address, "near")("Hello") == "Hi"


@pytest.mark.parametrize("address", ["", "127.0.0.1:1", "file:///v1", "http://a:secret@x.org/v1"])
def test_a_bad_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError, match="An address is like") as error:
        ChatServer(address, "any")
    assert "secret" not in str(error.value)


def test_only_this_computer_is_local():
    hosts = ["localhost", "127.0.0.1", "[::1]", "localhost.example.org", "192.168.1.2"]
    is_local = [ChatServer(f"http://{host}:1/v1", "any").is_local for host in hosts]
    assert is_local == [True, True, True, False, False]


def test_the_usual_servers_are_looked_for(monkeypatch):
    with serving(Model(), monkeypatch) as running:
        monkeypatch.setattr(servers, "USUAL_ADDRESSES", [running.address])
        assert servers.local_servers() == {running.address: ["stand-in"]}


def test_a_failure_keeps_what_has_been_done(monkeypatch):
    model = Model()
    texts = [f"{text} {'And so on, at some length. ' * 20}" for text in TEXTS]
    found = cluster_documents(texts, 3, known=THEMES)
    failing = serving(lambda p: model(p) if len(model.prompts) < 2 else (500, {}), monkeypatch)
    with failing as own, pytest.warns(DataNotice) as notices:
        checked = found.checked_by(ChatServer(own.address, "stand-in"), 30)
    assert "answered 500" in str(notices[0].message)
    assert "of the 30 documents" in str(notices[1].message)
    assert checked.placement.model.help_statement == "checked by stand-in"


def test_the_command_line_drafts_checks_and_says_who_helped(tmp_path, monkeypatch, capsys):
    rows = [f'"{text}",private{row}' for row, text in enumerate(TEXTS)]
    (tmp_path / "a.csv").write_text("\n".join(["text,owner", *rows]), encoding="utf-8")
    monkeypatch.setenv("TEXTCLUSTERING_CHAT_KEY", "secret")
    model = Model()
    with serving(model, monkeypatch) as running:
        chat = ["--chat", running.address, "stand-in", "--about", "hobbies", "--summaries"]
        page = tmp_path / "a.html"
        assert main([str(tmp_path / "a.csv"), *chat, "--json", "--export", str(page)]) == 0
    clusters = json.loads(capsys.readouterr().out)["clusters"]
    assert [each["name"] for each in clusters] == list(THEMES)
    assert [each["documents"] for each in clusters] == [list(range(n, n + 10)) for n in (0, 10, 20)]
    assert clusters[0]["summary"] == model.summary
    assert "hobbies" in model.prompts[1]
    assert not any("private" in prompt for prompt in model.prompts)
    written = page.read_text(encoding="utf-8")
    assert "drafted by stand-in, checked by stand-in, named by stand-in" in written
    assert "secret" not in written
    assert running.requests[0][1]["Authorization"] == "Bearer secret"


def test_the_command_line_summarises_clusters_that_are_all_checked(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.csv").write_text("\n".join(["text", *TEXTS]), encoding="utf-8")
    model = Model()
    cluster_documents(TEXTS, 3).checked_by(model).save(tmp_path / "a.clusters")
    with serving(model, monkeypatch) as running:
        options = [str(tmp_path / "a.csv"), "--use", str(tmp_path / "a.clusters")]
        options += ["--chat", running.address, "stand-in"]
        assert main(options) == 1
        assert main([*options, "--summaries"]) == 0
    assert model.summary in capsys.readouterr().out
