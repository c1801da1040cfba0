"""Sentence models in folders: how they are run, and what is recorded of them."""

import hashlib
import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from orangecontrib.textclustering import InputError, load_clusters
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.text.meaning import (
    ENGLISH,
    SentenceModel,
    UnusableModelError,
    embed,
    encoder,
    folders,
    windows,
)
from tests.samples import TEXTS
from tests.test_meaning import copy_model

SENTENCE = "The waiter was rude"
KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "HF_ASSETS_CACHE")


def settings_files(pooling="mean", layer="Normalize", **prompts):
    """The files in which sentence-transformers says how a model is run."""
    switches = {"cls": "cls_token", "mean": "mean_tokens", "max": "max_tokens"}
    contents = {
        "1_Pooling/config.json": {f"pooling_mode_{v}": k == pooling for k, v in switches.items()},
        "config_sentence_transformers.json": {"prompts": prompts},
        "modules.json": [{"type": f"models.{name}"} for name in ("Transformer", "Pooling", layer)],
    }
    return {name: json.dumps(content).encode() for name, content in contents.items()}


def other_model(folder, files):
    """The English model with one more byte, so that it is not known by its digest."""
    copy_model(folder)
    (folder / "1_Pooling").mkdir()
    with (folder / "tokenizer.json").open("a") as file:
        file.write(" ")
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return str(folder)


def english_vector(text):
    return embed(SentenceModel.find(ENGLISH), [text])[0]


@pytest.mark.parametrize("settings", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_a_model_that_asks_for_its_first_token_gets_it(tmp_path, settings):
    files = settings_files() | {"1_Pooling/config.json": json.dumps(settings).encode()}
    model = SentenceModel.find(other_model(tmp_path / "bge", files))
    network, tokenizer = model.files()
    vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    ids = np.array([[vocabulary[word] for word in ("[CLS]", "rude", "[SEP]")]], np.int64)
    inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
    first = onnxruntime.InferenceSession(network).run(None, inputs)[0][0, 0]
    assert embed(model, ["rude"])[0] == pytest.approx(first / np.linalg.norm(first), abs=1e-3)
    assert embed(model, ["rude"])[0] @ english_vector("rude") < 0.9


def test_a_model_that_asks_for_a_prefix_gets_it_in_every_window(tmp_path):
    files = settings_files(query="question: ", passage="passage: ")
    model = SentenceModel.find(other_model(tmp_path / "e5", files))
    short, long, empty = embed(model, [SENTENCE, "rude " * 252, ""])
    assert np.array_equal(short, english_vector(f"passage: {SENTENCE}"))
    assert np.array_equal(long, embed(model, ["rude " * 126])[0])
    assert not empty.any()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "lacks 1_Pooling/config.json"),
        (dict(list(settings_files().items())[:1]), "lacks config_sentence_transformers.json"),
        (settings_files("max"), "needs a pooling"),
        (settings_files(layer="Dense"), "needs a layer"),
        (settings_files() | {"1_Pooling/config.json": b"[1"}, "settings are damaged"),
    ],
)
def test_a_model_is_refused_if_we_cannot_tell_how_to_run_it(tmp_path, files, reason):
    with pytest.raises(UnusableModelError, match=reason):
        SentenceModel.find(other_model(tmp_path / "model", files))


def test_another_pooling_or_prefix_is_another_model(tmp_path):
    kinds = [settings_files(), settings_files("cls"), settings_files(clustering="topic: ")]
    found = [other_model(tmp_path / str(n) / "model", files) for n, files in enumerate(kinds)]
    models = [SentenceModel.find(folder) for folder in found]
    assert len({model.digest for model in models}) == 3
    assert len({embed(model, [SENTENCE]).tobytes() for model in models}) == 3


@pytest.mark.parametrize("files", [{}, settings_files("cls")])
def test_a_model_that_an_earlier_version_recorded_runs_as_it_did(tmp_path, files):
    folder = other_model(tmp_path / "model", files)
    content = b"".join(Path(folder, f).read_bytes() for f in ("onnx/model.onnx", "tokenizer.json"))
    recorded = SentenceModel(folder, hashlib.sha256(content).hexdigest()[:16])
    assert recorded.name == "model"
    assert np.array_equal(embed(recorded, [SENTENCE])[0], english_vector(SENTENCE))


@pytest.mark.parametrize("path", [r"C:\Users\ann\model", "C:/Users/ann/model", "/home/ann/model/"])
def test_a_path_in_older_work_is_cut_to_its_last_name(path):
    pickled = (
        "corangecontrib.textclustering.meaning.models\nSentenceModel\n)\x81".encode("latin-1")
        + pickle.dumps({"name": path, "digest": "0"}, 2)[2:-1]
        + b"b."
    )
    assert pickle.loads(pickled) == SentenceModel(path, "0") == SentenceModel("model", "0")


def test_no_file_has_the_folders_path_and_the_next_session_finds_the_folder(tmp_path):
    folder = copy_model(tmp_path / "Ann Lee's ward" / "my model")
    data, saved = tmp_path / "texts.csv", tmp_path / "a.clusters"
    data.write_text("\n".join(["text", *(f'"{text}"' for text in TEXTS)]), encoding="utf-8")
    for export in ("a.html", "a.xlsx"):
        options = ["--meaning", folder, "--save", str(saved), "--export", str(tmp_path / export)]
        assert main([str(data), *options]) == 0
    contents = [(tmp_path / "a.html").read_bytes(), pickle.dumps(load_clusters(saved))]
    for path in (saved, tmp_path / "a.xlsx"):
        with zipfile.ZipFile(path) as archive:
            contents.append(b"".join(map(archive.read, archive.namelist())))
    assert [b"my model" in content for content in contents] == [True] * 4
    assert [b"Ann Lee" in content for content in contents] == [False] * 4
    folders._recent.clear()
    assert load_clusters(saved).predict(TEXTS).any()


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers"])
def test_a_library_that_does_not_load_gives_a_message(tmp_path, monkeypatch, library):
    break_library(library, tmp_path, monkeypatch)
    with pytest.raises(InputError, match=r"does not load .*DLL load failed.* words alone"):
        english_vector(SENTENCE)


@pytest.mark.parametrize(
    ("installed", "loaded", "is_refused"),
    [("1.21.0", (14, 39), True), ("1.20.1", (14, 26), False), ("1.32.0", (14, 40), False)],
)
def test_a_runtime_that_would_crash_windows_is_not_loaded(
    monkeypatch, installed, loaded, is_refused
):
    monkeypatch.setattr(windows, "loaded_cpp_runtime", lambda: loaded)
    monkeypatch.setattr(windows.metadata, "version", lambda _: installed)
    encoder._encoder.cache_clear()
    if is_refused:
        with pytest.raises(InputError, match=r"onnxruntime 1\.21\.0 is too new.* words alone"):
            english_vector(SENTENCE)
    else:
        assert english_vector(SENTENCE).any()


def test_the_version_of_the_cpp_runtime_is_found_on_windows_alone():
    loaded = windows.loaded_cpp_runtime()  # Qt has loaded one
    assert (14, 0) < loaded < (15, 0) if sys.platform == "win32" else loaded is None


def break_library(name, folder, monkeypatch):
    """Make an import fail as it does on Windows."""
    (folder / f"{name}.py").write_text("raise ImportError('DLL load failed while importing it')")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delitem(sys.modules, name, raising=False)
    encoder._encoder.cache_clear()


def test_running_a_model_stores_no_device_id(tmp_path):
    """ONNX Runtime would keep one in the user's folders, out of sight of Python's sockets."""
    model, home = copy_model(tmp_path / "model"), tmp_path / "home"
    home.mkdir()
    script = f"""
from orangecontrib.textclustering.text.meaning import *
embed(SentenceModel.find({model!r}), ["a text"])
"""
    # It also keeps quiet where it sees the variables of a build server, so few are passed on.
    env = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    env |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"), str(home))
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert list(home.rglob("*")) == []
