"""Edits by id, and the file of saved clusters."""

import json
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.textclustering import (
    Documents,
    InputError,
    cluster_by_topics,
    cluster_documents,
    load_clusters,
)
from orangecontrib.textclustering.base import archive
from orangecontrib.textclustering.clusters import scoring
from orangecontrib.textclustering.text import documents
from tests.samples import BOTH, TEXTS, groups, posts, true_groups


@pytest.fixture(scope="module")
def result():
    return cluster_documents([*TEXTS, BOTH], 3)


def test_merging_two_clusters_renames_no_third():
    before = cluster_documents(posts()[0], 9)
    for first in range(8):
        after = before.merge([first, first + 1])
        kept = dict(zip(after.ids, after.names, strict=True))
        assert all(kept[i] == before.names[i] for i in kept if i != first)


def test_banned_words_stay_out_after_a_split():
    banned = ["team", "cake", "station", "football", "chocolate", "space"]
    result = cluster_documents(TEXTS, 1, banned_words=banned).split(0).ungroup(0)
    assert not set(banned) & set(" ".join(result.names).replace(",", "").split())


def test_the_parts_of_a_split_have_strengths_of_their_own(result):
    split = result.merge([0, 2]).split(0, 2).ungroup(0)
    assert groups(split.memberships[:30]) == true_groups()
    assert np.allclose(np.sort(split.strengths[20:30]), np.sort(result.strengths[20:30]), atol=0.1)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.sampled_from("rmsdugvpxtnoakeq"), st.integers(0, 9), st.integers(0, 9)),
        max_size=7,
    )
)
def test_after_any_edits_the_saved_model_places_its_texts_as_shown(tmp_path, result, edits):
    for action, first, second in edits:
        ids = [cluster.id for cluster in result.placement.model.clusters]
        first, second = ids[first % len(ids)], min(ids[second % len(ids)], 9)
        try:
            result = {
                "r": lambda r=result, a=first, b=second: r.rename(a, f"name {b}"),
                "m": lambda r=result, a=first, b=second: r.merge([a, b]),
                "s": lambda r=result, a=first: r.split(a),
                "u": lambda r=result, a=first: r.ungroup(a),
                "g": lambda r=result, a=first, b=second: r.group([a, b]),
                "v": lambda r=result, a=first, b=second: r.move_under([a], b),
                "p": lambda r=result, a=first, b=second: r.move([b, 3 * b + 1], a),
                "x": lambda r=result, a=first, b=second: r.remove([2 * b], a),
                "t": lambda r=result, a=first, b=second: r.with_strictness(a, b % 3 - 1),
                "n": lambda r=result, b=second: r.add_from([b, b + 9], f"new {b}"),
                "o": lambda r=result: r.cluster_rest(),
                "a": lambda r=result, a=first, b=second: r.check({b: [a], 2 * b + 10: []}),
                "k": lambda r=result, b=second: r.add_known({f"known {b}": [TEXTS[3 * b]]}),
                "e": lambda r=result, a=first, b=second: r.define(a, keywords=["oven"][: b % 2]),
                "q": lambda r=result, a=first: r.with_rule(a, "moon OR goal"),
                "d": lambda r=result, a=first: r.discard([a]),
            }[action]()
        except InputError:
            continue
    result.save(tmp_path / "clusters")
    placed = load_clusters(tmp_path / "clusters").place([*TEXTS, BOTH])
    assert (placed.names, placed.ids) == (result.names, result.ids)
    assert len(set(placed.names)) == len(placed.names)
    assert np.array_equal(placed.memberships, result.memberships)
    assert np.array_equal(placed.strengths, result.strengths)


def test_neither_the_file_nor_a_pickle_holds_a_text(tmp_path, result):
    result.save(tmp_path / "clusters")
    with zipfile.ZipFile(tmp_path / "clusters") as archive:
        saved = b"".join(map(archive.read, archive.namelist()))
    for stored in (saved, pickle.dumps(result)):
        assert b"footbal" in stored
        assert b"late goal" not in stored


@given(st.floats(0, 0.99), st.booleans())
def test_a_damaged_file_gets_a_message_or_is_whole(tmp_path, result, place, is_cut):
    path = tmp_path / "clusters"
    result.save(path)
    whole = path.read_bytes()
    at = int(place * len(whole))
    path.write_bytes(whole[:at] + (b"" if is_cut else b"\xff" + whole[at + 1 :]))
    try:
        found = load_clusters(path).predict(TEXTS)
    except InputError as error:
        found = str(error)
    assert (
        "damaged" in found if isinstance(found, str) else (found == result.memberships[:30]).all()
    )


def test_a_file_of_a_later_version_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "clusters", "w") as archive:
        archive.writestr("model.json", json.dumps({"version": 99}))
    with pytest.raises(InputError, match="later version"):
        load_clusters(tmp_path / "clusters")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, result, monkeypatch):
    def fill_the_disk(model, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    result.save(tmp_path / "clusters")
    monkeypatch.setattr(archive, "write_archive", fill_the_disk)
    with pytest.raises(InputError, match="No space"):
        result.save(tmp_path / "clusters")
    assert load_clusters(tmp_path / "clusters").names == result.names
    assert len(list(tmp_path.iterdir())) == 1


def test_equal_texts_are_tokenised_once(monkeypatch):
    calls, tokenize = [], documents.tokenize
    monkeypatch.setattr(documents, "tokenize", lambda *a, **k: calls.append(1) or tokenize(*a, **k))
    first = Documents(TEXTS[1:])
    cluster_documents(first, 2).split(0)
    cluster_documents(TEXTS[1:], 3)
    assert len(calls) == 1


def test_clusters_by_topics_detect_the_language():
    texts = [
        f"Nous avons parlé de la {subject} avec les {who}, et ce n'est pas fini."
        for subject in ("taxe carbone", "voiture électrique")
        for who in ("élus", "voisins", "enfants", "amis")
    ]
    assert cluster_by_topics(texts, 2).names == cluster_by_topics(texts, 2, language="fr").names


def test_scores_are_the_same_in_blocks(monkeypatch):
    texts = posts(("rec.autos", "sci.space", "sci.med"), 15)[0]
    whole = cluster_documents(texts, 3).placement
    monkeypatch.setattr(scoring, "_BLOCK", 50)
    assert len(whole.units) > 150
    for classifier, scores in scoring.score_documents(whole.scores, whole.corpus).items():
        np.testing.assert_equal(vars(scores), vars(whole.scores[classifier]))


def test_strengths_take_no_memory_until_they_are_asked_for():
    result = cluster_documents(TEXTS, 3)
    assert "strengths" not in vars(result.placement)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).strengths, result.strengths)
    assert result.strengths[result.memberships].min() > 0
