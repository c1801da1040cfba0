"""Downloads from a mock of the hub. They run in other processes, which may connect to it."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import onnxruntime
import pytest

from orangecontrib.textclustering.text.meaning import ENGLISH, MULTILINGUAL, SentenceModel, hub
from tests.test_model_folders import settings_files

FIRST, SECOND = "1" * 40, "2" * 40
OTHER = "someone/model"


class Hub(ThreadingHTTPServer):
    def __init__(self, cache):
        super().__init__(("127.0.0.1", 0), Handler)
        self.cache = cache
        #: The files of each revision. The last is the main branch.
        self.revisions = {}
        self.requests = []
        self.credentials = set()
        self.is_broken = False
        self.is_filtered = False

    def ask(self, script, **variables):
        """Give the `answer` of a script, which runs with a user's defaults."""
        start = """
import json, time
from orangecontrib.textclustering.text.meaning import *
time.sleep = lambda _: None  # the hub's client waits between its tries
def outcome(work):
    try:
        return work()
    except Exception as error:
        return str(error)
"""
        env = {
            name: value
            for name, value in os.environ.items()
            if "proxy" not in name.lower() and (not name.startswith("HF_") or "SYMLINKS" in name)
        }
        env["HF_ENDPOINT"] = f"http://127.0.0.1:{self.server_port}"
        env["HF_HOME"] = str(self.cache)
        command = [sys.executable, "-c", f"{start}\n{script}\nprint(json.dumps(answer))"]
        return json.loads(subprocess.check_output(command, env=env | variables))


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self, with_body=False):
        self.server.requests.append(self.path)
        self.server.credentials.add(self.headers["Authorization"])
        if self.server.is_filtered:
            self.send_error(403)
            return
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        if revision == "main":
            revision = list(self.server.revisions)[-1]
        body = self.server.revisions.get(revision, {}).get(name, b"")
        headers = {"X-Repo-Commit": revision, "Content-Length": len(body)}
        if body:
            digest = hashlib.sha256(body).hexdigest()
            route = f"http://127.0.0.1:{self.server.server_port}/xet-token"
            headers |= {"ETag": f'"{digest}"', "X-Xet-Hash": digest, "X-Xet-Refresh-Route": route}
        else:
            headers["X-Error-Code"] = "EntryNotFound"
        self.send_response(200 if body else 404)
        for header, value in headers.items():
            self.send_header(header, str(value))
        self.end_headers()
        if with_body:
            self.wfile.write(body[:1000] if self.server.is_broken else body)

    def do_GET(self):
        self.do_HEAD(with_body=True)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    with Hub(tmp_path / "home") as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        yield mock
        mock.shutdown()


def english_files(network="onnx/model.onnx"):
    paths = SentenceModel.find(ENGLISH).files()
    return {network: paths[0].read_bytes(), "tokenizer.json": paths[1].read_bytes()}


def test_our_models_come_in_their_pinned_revision_even_after_a_cancel_or_a_failure(server):
    files = english_files("onnx/model_quint8_avx2.onnx")
    server.revisions = {
        hub.REVISIONS[MULTILINGUAL]: files,
        SECOND: files | {"tokenizer.json": b"2"},
    }
    script = """
progresses = [lambda done: 1 / 0, lambda done: None, lambda done: None]
answer = [outcome(lambda: download(MULTILINGUAL, each).digest) for each in progresses]
"""
    server.is_broken = True
    failed = server.ask(script)
    server.is_broken = False
    succeeded = server.ask(script)
    assert failed[0] == succeeded[0] == "division by zero"
    assert "could not be downloaded" in failed[2]
    assert succeeded[2] == SentenceModel.find(ENGLISH).digest
    assert [path for path in server.requests if "xet" in path] == []


def test_a_recorded_model_outlives_its_publishers_next_commit(server, tmp_path):
    server.revisions = {FIRST: english_files() | settings_files()}
    name, digest = server.ask(f"answer = list(vars(download({OTHER!r})).values())")
    assert name == f"{OTHER}@{FIRST}"
    server.revisions[SECOND] = english_files() | settings_files("cls")
    server.revisions[SECOND]["tokenizer.json"] += b" "
    script = f"""
from huggingface_hub import constants, hf_hub_download
constants.HF_HUB_DISABLE_XET = True  # which the mock lacks
hf_hub_download({OTHER!r}, "modules.json")  # as another program might, which moves "main" on
answer = SentenceModel({OTHER!r}, {digest!r}).files()[0].parent.parent.name
"""
    assert server.ask(script) == FIRST
    server.cache = tmp_path / "another computer"
    assert server.ask(f"answer = download({name!r}).digest") == digest


def test_weights_in_a_file_of_their_own_are_fetched(server, tmp_path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(tmp_path / "model.onnx")
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "model.onnx_data"
    )
    onnxruntime.InferenceSession(SentenceModel.find(ENGLISH).files()[0], options)
    parts = {f"onnx/{path.name}": path.read_bytes() for path in tmp_path.glob("model.onnx*")}
    assert len(parts["onnx/model.onnx_data"]) > 10 * len(parts["onnx/model.onnx"])
    server.revisions = {FIRST: english_files() | settings_files() | parts}
    script = f"""
vectors = embed(download({OTHER!r}), ["cheap", "inexpensive", "a rude waiter"])
answer = (vectors[1:] @ vectors[0]).tolist()
"""
    synonym, other = server.ask(script)
    assert synonym > other + 0.3


def test_the_name_of_a_folder_is_never_sent_to_the_hub(server):
    answer = server.ask("answer = outcome(lambda: download('ward-7-model'))")
    assert "is not on this computer" in answer
    assert server.requests == []


def test_the_users_token_is_not_sent(server):
    server.revisions = {hub.REVISIONS[ENGLISH]: english_files()}
    assert server.ask("answer = download(ENGLISH).name", HF_TOKEN="hf_made_up") == ENGLISH
    assert server.credentials == {None}


def test_a_filter_and_the_offline_switch_are_named_as_the_cause(server):
    script = "answer = outcome(lambda: download(ENGLISH))"
    assert "HF_HUB_OFFLINE" in server.ask(script, HF_HUB_OFFLINE="1")
    assert server.requests == []
    server.is_filtered = True
    assert "a filter in your network, refused the request (HTTP status 403)" in server.ask(script)
