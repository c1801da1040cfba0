"""General remarks, the size of a new cluster, and what a draft may give away."""

import unicodedata
import zipfile
from itertools import product

import numpy as np
import pytest

from orangecontrib.textclustering import cluster_documents, load_clusters
from orangecontrib.textclustering.clusters.model import GENERAL
from tests.samples import LABELS, TEXTS

both_ways = pytest.mark.parametrize("meaning", [False, True])
ASPECTS = {
    "breakfast": "eggs coffee toast juice buffet",
    "pool": "swimming towels loungers water slides",
    "parking": "garage cars valet spaces barrier",
    "wifi": "signal password router internet speed",
    "bed": "mattress pillows sheets blanket duvet",
}


def reviews():
    texts = [
        f"The hotel {aspect} had {first} and {second}"
        for aspect, words in ASPECTS.items()
        for first, second in product(words.split(), repeat=2)
        if first != second
    ]
    opinions = "nice great lovely fine good".split()
    frames = ["A {} hotel", "The hotel is {}", "What a {} hotel", "This hotel was {}", "{} hotel"]
    return texts + [frame.format(word) for frame in frames for word in opinions]


@both_ways
def test_a_cluster_of_the_studys_own_subject_is_general_and_last(meaning):
    found = cluster_documents(reviews(), 6, meaning=meaning)
    assert [name.startswith("General remarks: ") for name in found.names] == [False] * 5 + [True]
    assert found.ids == list(range(6))
    assert found.memberships[100:, 5].all()
    assert found.placement.model[5].kind == GENERAL
    assert not found.rename(5, "Overall praise").placement.model[5].kind


@both_ways
def test_a_real_subject_is_not_general_though_it_is_the_largest(meaning):
    texts = [text.replace("The hotel", "The") for text in reviews()[:100]]
    texts += [f"{text} on day {day}" for text in texts[:20] for day in ("one", "two", "three")]
    assert not any("General" in name for name in cluster_documents(texts, 5, meaning=meaning).names)


@both_ways
def test_a_new_cluster_does_not_grow_into_the_subject_beside_it(meaning):
    praise = [
        f"The staff were {word} {when}"
        for word in "kind helpful friendly polite caring".split()
        for when in ("today", "to my son", "all week", "at night", "on the ward", "with us")
    ]
    lacking = ["More staff are needed", "They were short staffed", "Please hire more staff"]
    found = cluster_documents([*lacking, *praise, *TEXTS], meaning=meaning)
    known = {"More staff needed": ["short staffed", "more staff"]}
    for added in (known, known | {"Rockets": ["rocket"]}):
        members = found.add_known(added).members("More staff needed")
        assert members[:3].all()
        assert members.sum() <= 6


@both_ways
def test_a_known_brand_is_found_wherever_a_list_has_it(meaning):
    brands = "Coke Pepsi Fanta Sprite Tango".split()
    texts = [", ".join(dict.fromkeys(own)) for own in product(brands, repeat=3)]
    members = cluster_documents(texts, known={"Coke": []}, meaning=meaning).members("Coke")
    assert members[["Coke" in text for text in texts]].all()


def test_a_full_codebook_leaves_no_cluster_that_only_repeats_it():
    endings = ["Thanks in advance", "Please reply quickly", "Waiting to hear back"]
    texts = [f"{text.rstrip('.')}. {ending}." for text in TEXTS for ending in endings]
    known = {name: TEXTS[10 * n : 10 * n + 10] for n, name in enumerate(["Ball", "Cake", "Space"])}
    found = cluster_documents(texts, known=known)
    assert found.names == list(known)
    assert found.memberships[np.arange(90), np.repeat(LABELS, 3)].all()


def test_decomposed_accents_give_the_same_clusters():
    things = ["Fußgänger", "Brücke", "Fahrräder", "Übergänge"]
    frames = ["Für {} fehlt es überall", "Über {} ärgern wir uns", "{} wären nötig", "Schöne {}"]
    texts = [frame.format(thing) for thing in things for frame in frames]
    composed, decomposed = (
        cluster_documents([unicodedata.normalize(form, text) for text in texts], language="de")
        for form in ("NFC", "NFD")
    )
    assert np.array_equal(composed.strengths, decomposed.strengths)
    assert composed.names == decomposed.names


COMPLAINTS = [
    "Nurse Okafor shouted at my mother and was rude.",
    "Nurse Okafor was rude about bringing the tablets.",
    "Nurse Okafor is rude and careless with a needle.",
    "Nurse Okafor gave a rude reply to my letter.",
]


@both_ways
@pytest.mark.parametrize("count", [2, 4])
def test_a_person_whom_few_texts_name_is_in_no_name_and_no_saved_file(tmp_path, meaning, count):
    texts = [*COMPLAINTS[:count], *TEXTS * 10]
    found = cluster_documents(texts, 4, meaning=meaning).add_from([0, 1], "Mine")
    assert "okafor" not in " ".join(found.names).lower()
    found.save(tmp_path / "a.clusters")
    with zipfile.ZipFile(tmp_path / "a.clusters") as file:
        assert not any(b"okafor" in file.read(name).lower() for name in file.namelist())
    assert np.array_equal(load_clusters(tmp_path / "a.clusters").predict(texts), found.memberships)


def test_a_quote_is_about_its_cluster_and_names_nobody():
    good = [
        "The medication for the pain came far too late at night.",
        "Nobody told us which medication would help with this pain.",
        "My pain got worse, since the medication was changed twice.",
    ]
    named = "Doctor Zielinski stopped the pain medication and gave no pain relief at all."
    aside = "My mother is 89 years old and lives alone in the village. Pain medication."
    texts = [*good, named, aside, *TEXTS * 3]
    found = cluster_documents(texts, 3).add_from(range(5), "Pain")
    assert {quote.text for quote in found.descriptions[-1].quotes} == set(good)
