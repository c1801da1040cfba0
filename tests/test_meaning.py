"""The real English sentence model, which the README's set-up has fetched."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.clusters import joint
from orangecontrib.textclustering.text.meaning import (
    ENGLISH,
    MULTILINGUAL,
    SentenceModel,
    embed,
    encoder,
)
from tests.samples import BAKING, FOOTBALL, TEXTS, groups, posts, true_groups

SYNONYMS = ["cheap", "inexpensive", "low price", "affordable", "not pricey", "costs little"]
SYNONYMS += ["rude", "impolite", "bad manners", "disrespectful", "an insult", "very unfriendly"]


def copy_model(folder):
    (folder / "onnx").mkdir(parents=True)
    network, tokenizer = SentenceModel.find(ENGLISH).files()
    shutil.copyfile(network, folder / "onnx" / "model.onnx")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    return str(folder)


def test_texts_with_no_word_in_common_group_by_meaning():
    found = cluster_documents(SYNONYMS, 2, meaning=True)
    assert groups(found.memberships) == true_groups(np.repeat([0, 1], 6))


def test_order_and_batch_do_not_matter():
    texts = posts(each=25)[0]
    first = cluster_documents(texts, meaning=True)
    encoder._encoder.cache_clear()
    second = cluster_documents(texts[::-1], meaning=True)
    assert first.names == second.names
    assert np.array_equal(first.strengths, second.strengths[::-1])
    encoder._encoder.cache_clear()
    assert np.array_equal(np.vstack([first.predict([text]) for text in texts]), first.memberships)


def test_the_end_of_a_long_text_counts():
    start = " ".join(FOOTBALL * 3)
    vectors = embed(
        SentenceModel.find(ENGLISH), [start * 2, start + " ".join(BAKING * 3), BAKING[0]]
    )
    assert vectors[1] @ vectors[2] > vectors[0] @ vectors[2] + 0.2


def test_past_the_limit_a_sample_is_embedded_and_words_place_the_rest(monkeypatch):
    monkeypatch.setattr(joint, "MAX_EMBEDDED", 120)
    texts, labels = posts(each=80)
    with pytest.warns(UserWarning, match="120 documents were read for meaning"):
        found = cluster_documents(texts, 3, meaning=True)
    assert sum(np.bincount(labels[own]).max() for own in found.memberships.T) > 0.85 * len(texts)
    assert np.array_equal(found.predict(texts[::7]), found.memberships[::7])


def test_near_copies_count_toward_the_sample(monkeypatch):
    monkeypatch.setattr(joint, "MAX_EMBEDDED", 120)
    texts = [f"{text} {'!' * copy}" for text in posts(each=30)[0] for copy in range(9)]
    with pytest.warns(UserWarning, match="120 documents were read for meaning"):
        found = cluster_documents(texts, 3, meaning=True)
    assert found.cluster_model.space.embedded(found.texts).sum() == 120


def test_saved_clusters_never_silently_use_another_model(tmp_path):
    folder = copy_model(tmp_path / "model")
    found = cluster_documents(TEXTS, meaning=folder)
    found.save(tmp_path / "saved")
    assert np.array_equal(load_clusters(tmp_path / "saved").place(TEXTS).strengths, found.strengths)
    with (tmp_path / "model" / "tokenizer.json").open("a") as file:
        file.write(" ")
    with pytest.raises(InputError, match="is not the one that was used"):
        load_clusters(tmp_path / "saved").predict(TEXTS)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="not on this computer"):
        load_clusters(tmp_path / "saved").predict(TEXTS)
    for meaning in (False, ENGLISH):
        assert groups(load_clusters(tmp_path / "saved", meaning).predict(TEXTS)) == true_groups()


def test_a_damaged_model_gets_a_message(tmp_path):
    folder = copy_model(tmp_path / "model")
    (tmp_path / "model" / "onnx" / "model.onnx").write_bytes(b"half")
    with pytest.raises(InputError, match="damaged"):
        cluster_documents(TEXTS, meaning=folder)


class Hub(BaseHTTPRequestHandler):
    """Serves the English model's files under the names of the multilingual one's."""

    is_broken = False

    def do_HEAD(self, with_body=False):
        names = "onnx/model_quint8_avx2.onnx", "tokenizer.json"
        files = dict(zip(names, SentenceModel.find(ENGLISH).files(), strict=True))
        path = files.get(self.path.removeprefix(f"/{MULTILINGUAL}/resolve/").partition("/")[2])
        body = path.read_bytes() if path else b""
        self.send_response(200 if path else 404)
        headers = {"ETag": f'"{len(body):040}"'} if path else {"X-Error-Code": "EntryNotFound"}
        for name, value in (
            headers | {"X-Repo-Commit": "a" * 40, "Content-Length": len(body)}
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        if with_body:
            self.wfile.write(body[:1000] if self.is_broken else body)

    def do_GET(self):
        self.do_HEAD(with_body=True)

    def log_message(self, *_):
        pass


def test_a_download_can_be_cancelled_or_fail_and_then_succeed(tmp_path):
    """In other processes, which may connect to the mock on this computer."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    script = f"""
import json, time
from orangecontrib.textclustering.text.meaning import *
time.sleep, seen = lambda _: None, []  # the hub's client waits between its tries
def outcome(progress):
    try:
        return download({MULTILINGUAL!r}, progress).digest
    except Exception as error:
        return str(error)
print(json.dumps([outcome(lambda done: 1 / 0), outcome(seen.append), outcome(seen.append)]))
"""
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path)}
    outcomes = []
    try:
        for Hub.is_broken in (True, False):
            printed = subprocess.check_output(
                [sys.executable, "-c", script], env=env | {"HF_HUB_OFFLINE": "0"}
            )
            outcomes.append(json.loads(printed))
    finally:
        server.shutdown()
        server.server_close()
    assert outcomes[0][0] == outcomes[1][0] == "division by zero"
    assert "could not be downloaded" in outcomes[0][2]
    assert outcomes[1][2] == SentenceModel.find(ENGLISH).digest
