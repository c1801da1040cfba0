"""The real English sentence model, which the README's set-up has fetched."""

import shutil

import numpy as np
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters, name_clusters
from orangecontrib.textclustering.text.meaning import (
    ENGLISH,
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


def test_emoji_that_the_model_cannot_read_are_told_apart_by_words():
    found = cluster_documents([*TEXTS, *["👍", "👍!"] * 4, *["👎", "👎!"] * 4], 5, meaning=True)
    assert groups(found.memberships[30:]) >= true_groups(np.repeat([0, 1], 8))
    assert not found.predict(["🤮", "配送"]).any()
    assert np.flatnonzero(found.search("~👍")).tolist() == list(range(30, 38))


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
    (tmp_path / "model" / "1_Pooling").mkdir()
    (tmp_path / "model" / "1_Pooling" / "config.json").write_text('{"pooling_mode": "mean"}')
    (tmp_path / "model" / "config_sentence_transformers.json").write_text("{}")
    with pytest.raises(InputError, match="damaged"):
        cluster_documents(TEXTS, meaning=folder)


def test_a_word_of_the_whole_genre_is_no_name_of_whole_documents():
    deals = [
        "The company agreed to a takeover by its rival",
        "Shareholders of the company approved the takeover",
        "The company rejected a hostile takeover",
        "A takeover of the company was announced",
        "The company bought a small brewery",
        "An investor wants to own the company",
        "The company merged with a bank",
        "Its founder sold the company",
        "The company acquired two shipyards",
        "Lawyers are valuing the company",
    ]
    others = [f"Company {text.lower()}" for text in BAKING[:3]] + FOOTBALL
    labels = np.repeat([0, -1], [len(deals), len(others)])
    assert name_clusters(deals + others, labels, meaning=True) == ["Takeover"]
