"""Negations, codes and non-answers, from texts to clusters and names."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.textclustering import (
    cluster_documents,
    complete_phrases,
    extract_topics,
    name_clusters,
)
from orangecontrib.textclustering.text.tagging import english_singular


def two_clusters(first, second, language="en"):
    """The names of two groups of texts, which must come out apart."""
    found = cluster_documents([*first, *second], 2, language)
    own = found.memberships[0].argmax()
    assert found.memberships[:, own].tolist() == [True] * len(first) + [False] * len(second)
    return found.names[own], found.names[1 - own]


@pytest.mark.parametrize(
    ("language", "plain", "negated"),
    [
        ("en", "satisfied", "not satisfied"),
        ("fr", "satisfait", "pas satisfait"),
        ("de", "zufrieden", "nicht zufrieden"),
        ("es", "satisfecho", "no satisfecho"),
        ("ru", "доволен", "не доволен"),
        ("tr", "iyi", "iyi değil"),
        ("zh", "满意", "不满意"),
        ("ja", "おいしい", "おいしくない"),
    ],
)
def test_a_word_and_its_negation_cluster_apart(language, plain, negated):
    names = two_clusters([plain] * 6, [negated] * 5, language)
    assert [name[1:] for name in names] == [plain[1:], negated[1:]]  # but for the capital


@pytest.mark.parametrize("rule", ["contrast", "thesis"])
@pytest.mark.parametrize(
    ("language", "texts", "right"),
    [
        ("en", "No free parking|Sadly no free parking|no free parking here", "no free parking"),
        ("en", "Staff were not helpful|Nurses were not helpful|Not helpful", "not helpful"),
        ("en", "I could not fault it|We could not fault them|Could not fault", "could not fault"),
        ("en", "It didn't work|It doesn't work|It never worked", "n't work|never worked"),
        ("en", "did not find the staff helpful|" * 3, "not find"),
        ("en", "left without treatment|home without treatment|without treatment", "without treat"),
        ("fr", "Il n'y a pas de bus|Pas de bus le soir|Toujours pas de bus", "pas de bus"),
        ("fr", "Ça ne marche plus|Il ne marche plus|Elle ne marche plus", "ne marche plus"),
        ("de", "Es funktioniert nicht|Das funktioniert nicht|funktioniert nicht", "iert nicht"),
        ("de", "Es funktioniert nicht richtig|" * 3, "nicht richtig"),
        ("zh", "质量不好|这个质量不好|质量不好啊", "不好"),
        ("ja", "満足していない|私は満足していない|満足していないです", "ない"),
        ("hi", "अच्छा नहीं है|यह अच्छा नहीं|अच्छा नहीं था", "अच्छा नहीं"),
        ("th", "ไม่อร่อย|ไม่อร่อยเลย|ไม่อร่อยมาก", "ไม่"),
    ],
)
def test_no_name_says_the_opposite_of_its_texts(language, texts, right, rule):
    texts = [text for text in texts.split("|") if text]
    labels = [0] * len(texts) + [1] * 3
    name = name_clusters([*texts, *["violin"] * 3], labels, language, rule=rule)[0]
    assert any(each in name.lower() for each in right.split("|")), name


def test_a_mostly_negated_word_is_no_name_though_a_few_texts_mean_it():
    texts = ["no hot water", "no cold water", "no clean water", "no fresh water", "water", "violin"]
    assert name_clusters(texts, [0] * 5 + [1])[0].startswith("No ")


def test_a_banned_word_is_kept_out_when_negated():
    texts = ["staff not helpful"] * 3 + ["violin"] * 3
    assert "helpful" not in name_clusters(texts, [0] * 3 + [1] * 3, banned_words=["helpful"])[0]


def test_phrases_keep_their_negator():
    texts = ["We had no hot water", "Again no hot water", "No hot water at night"]
    assert [phrase.text for phrase in complete_phrases(texts)] == ["no hot water"]


@given(
    st.lists(
        st.lists(st.sampled_from("not nicht pas ne plus de ない good 10 R , a".split())), min_size=2
    ),
    st.sampled_from(["en", "de", "fr", "ja"]),
)
def test_any_mix_of_negators_and_codes_is_named_alike_in_any_order(rows, language):
    texts = [" ".join(["violin", *row]) for row in rows]
    labels = np.arange(len(texts)) % 2
    names = name_clusters(texts, labels, language)
    assert names == name_clusters(texts[::-1], labels[::-1], language)


@pytest.mark.parametrize(
    "codes",
    [
        ("error 404", "error 500"),
        ("Windows 10", "Windows 11"),
        ("iphone 14", "iphone 15"),
        ("C++", "C#"),
        ("R", "C"),
        ("4G", "5G"),
        ("v2.1", "v2.2"),
    ],
)
def test_codes_make_clusters_and_name_them(codes):
    frames = ["I have {} again", "{} is here", "why {}?", "it is {}", "{} once more"]
    names = two_clusters(*([frame.format(code) for frame in frames] for code in codes))
    assert [name[1:] for name in names] == [code[1:] for code in codes]  # but for the capital


def test_reposts_are_named_for_their_subject():
    reposts = [f"RT @city_hall: @mayor floods {n}" for n in range(6)]
    assert two_clusters(reposts, ["violin"] * 4)[0] == "Floods"


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("big data", {"big data"}),
        ("social media", {"social media"}),
        ("Oil and gas prices rose", {"oil price", "gas price"}),
        ("They like cats and dog owners", {"cat", "dog owner"}),
    ],
)
def test_topics_read_as_people_say_them(text, topics):
    assert {topic.text for topic in extract_topics(text)} == topics


def test_a_singular_that_ends_in_s_keeps_it():
    assert [english_singular(word) for word in ("gas", "lens", "gases")] == ["gas", "lens", "gas"]
