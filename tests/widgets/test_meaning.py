"""Sentence models on the canvas."""

import shutil

import numpy as np
import pytest
from huggingface_hub import constants

from orangecontrib.textclustering import InputError, cluster_documents
from orangecontrib.textclustering.text.meaning import ENGLISH, encoder, hub
from tests.samples import TEXTS, groups, posts, table, true_groups
from tests.test_meaning import copy_model
from tests.widgets.bench import EMBEDDING, EXPLORER, NAMER, OKM, WEIGHTING, clustering, messages
from tests.widgets.test_right_input import strings
from tools.canvas import wait_for


def settings(widget):
    return widget.settingsHandler.pack_data(widget)


def test_a_new_widget_uses_meaning_on_raw_text_alone_and_gives_what_the_library_gives(bench):
    texts = posts(each=20)[0]
    named = bench.result(NAMER, bench.result(OKM, table(texts), meaning=""))
    expected = cluster_documents(texts, meaning=True)
    assert clustering(named).names == expected.names
    assert np.array_equal(clustering(named).memberships, expected.memberships)
    assert np.array_equal(
        clustering(table(texts).transform(named.domain)).strengths, expected.strengths
    )
    assert (
        bench.run(OKM, bench.result(WEIGHTING, table()), meaning="").result.sentence_model is None
    )
    assert bench.run(OKM, table(), "old", __version__=1, meaning="").result.sentence_model is None


def test_a_text_is_embedded_once(bench, monkeypatch):
    calls, vector = [], encoder.Network.vector
    monkeypatch.setattr(
        encoder.Network, "vector", lambda self, t: calls.append(t) or vector(self, t)
    )
    texts = [f"{text} Once more." for text in TEXTS]
    okm = bench.run(OKM, table(texts), meaning="")
    bench.after("input", EMBEDDING)
    bench.after(OKM, EXPLORER)
    okm.controls.n_clusters.setValue(2)
    bench.settle()
    assert [calls.count(text) for text in texts] == [1] * 30


def test_k_means_and_apply_domain_get_the_vectors(bench):
    embedded = bench.result(EMBEDDING, table())
    assert embedded.X.shape == (30, 384)
    assert np.array_equal(table(TEXTS[:2]).transform(embedded.domain).X, embedded.X[:2])
    assert groups(clustering(bench.result("k-Means", embedded, k=3)).memberships) == true_groups()


def test_until_the_model_is_there_it_clusters_by_words_and_offers_it(bench, tmp_path, monkeypatch):
    folder = tmp_path / "hub" / "models--Xenova--all-MiniLM-L6-v2" / "snapshots"
    answers = [InputError("The hub cannot be reached."), None]
    copy_model(tmp_path / "remote")

    def fetch(name, bar):
        if error := answers.pop(0):
            raise error
        shutil.copytree(tmp_path / "remote", folder / hub.REVISIONS[ENGLISH])

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(hub, "_fetch", fetch)
    widget = bench.run(OKM, table(), meaning="")
    by_words = settings(widget)
    assert (widget.result.sentence_model, widget.offer.isHidden(), len(answers)) == (None, False, 2)
    for _ in range(2):
        assert bench.output(OKM, "Data") is not None
        widget.offer.button.click()
        wait_for(lambda: widget.offer.task is None)
        bench.settle()
        assert ("cannot be reached" in widget.offer.problem.text()) == bool(answers)
    assert (widget.result.sentence_model.name, widget.offer.isHidden()) == (ENGLISH, True)
    assert bench.after("input", OKM, "saved before", **by_words).result.sentence_model is None


@pytest.mark.parametrize("name", [OKM, EXPLORER])
def test_a_workflow_whose_model_is_gone_offers_a_choice(bench, tmp_path, name):
    bench.run(OKM, table(), meaning=copy_model(tmp_path / "model"))
    explorer = bench.after(OKM, EXPLORER)
    explorer.session.select([0])
    explorer.session.rename("Mine")
    bench.settle()
    shutil.rmtree(tmp_path / "model")
    widget = bench.after("input", name, "reopened", **settings(bench[name]))
    assert "not on this computer" in messages(widget)
    assert bench.output("reopened", "Data") is None
    widget.offer.words_button.click()
    bench.settle()
    assert groups(clustering(bench.output("reopened", "Data")).memberships) == true_groups()


def test_known_clusters_come_from_a_table_and_keep_their_names(bench):
    okm = bench.run(OKM, table(), only_known=True)
    known = strings(name=["Baking", "Baking", "rocket"], example=["flour", "oven", ""])
    bench.link(bench.source(known), "Data", OKM, "Known Clusters")
    bench.after(OKM, NAMER)
    assert clustering(bench.output(NAMER, "Data")).names == ["Baking", "rocket"]
    okm.controls.only_known.click()
    bench.settle()
    assert clustering(bench.output(NAMER, "Data")).memberships.any(axis=1).all()
