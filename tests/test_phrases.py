from collections import defaultdict

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from orangecontrib.textclustering import complete_phrases
from orangecontrib.textclustering.text import LANGUAGES, plain_text, split_sentences

STOP_WORDS = ["the", "of"]


def brute_force(texts, min_frequency, max_words):
    """The definition, word for word."""
    seen = defaultdict(list)
    for row, text in enumerate(texts):
        for sentence in text.split("."):
            words = [object(), *sentence.split(), object()]
            for start in range(1, len(words) - 1):
                for end in range(start + 1, len(words)):
                    seen[tuple(words[start:end])].append((words[start - 1], words[end], row))

    def varies(neighbours):
        return len(set(neighbours)) > 1 or not isinstance(neighbours[0], str)

    found = {}
    for phrase, places in seen.items():
        before, after, _ = zip(*places, strict=True)
        frequent = len(places) >= min_frequency and len(phrase) <= max_words
        if frequent and varies(before) and varies(after):
            content = [i for i, word in enumerate(phrase) if word not in STOP_WORDS]
            if content:
                left = phrase[content[0] : content[-1] + 1]
                rows = tuple(sorted({row for *_, row in seen[left]}))
                found[" ".join(left)] = len(seen[left]), rows
    return found


def phrases(texts, **options):
    return {phrase.text: phrase.frequency for phrase in complete_phrases(texts, **options)}


WORDS = st.lists(st.sampled_from(["cat", "dog", "fish", *STOP_WORDS, "."]), max_size=30)


@given(st.lists(WORDS.map(" ".join), max_size=6), st.integers(1, 4), st.sampled_from([2, 4, 12]))
def test_phrases_agree_with_brute_force(texts, min_frequency, max_words):
    found = complete_phrases(texts, min_frequency=min_frequency, max_words=max_words)
    expected = brute_force(texts, min_frequency, max_words)
    assert {p.text: (p.frequency, p.documents) for p in found} == expected
    assert [p.frequency for p in found] == sorted((f for f, _ in expected.values()), reverse=True)


PIECES = [
    "U.S.",
    "The",
    "bank",
    "l'eau",
    "A.",
    "Dr.",
    "é",
    "足",
    "\n",
    "。",
    "!",
    " ",
    " ",
    ", ",
    ".",
]


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), max_size=4))
@example(["足U.S. trade"])
def test_every_phrase_stands_in_one_sentence(texts):
    for phrase in complete_phrases(texts * 2, min_frequency=2):
        sentences = [
            " ".join(sentence.split())
            for row in phrase.documents
            for sentence in split_sentences(plain_text((texts * 2)[row]), LANGUAGES["en"])
        ]
        assert any(phrase.text in sentence for sentence in sentences)


def test_an_incomplete_phrase_is_left_out():
    texts = [f"{verb} President Nicolas Sarkozy {rest}" for verb, rest in ("ab", "cd", "ef")]
    assert phrases(texts) == {"President Nicolas Sarkozy": 3}


@pytest.mark.parametrize(
    "texts",
    [["the river. Bank staff"] * 3, ["the river\n\nbank staff"] * 3, ["the river", "bank"] * 3],
)
def test_no_phrase_crosses_a_boundary(texts):
    assert "river" in phrases(texts)


def test_phrases_keep_their_usual_spelling():
    texts = ["OLD VIOLINS SOLD", "OLD VIOLINS FOUND", "an old violin", "my old violin broke"]
    assert phrases(texts) == {"old violin": 4}
    assert phrases(["prix de l’énergie"] * 3, language="fr") == {"prix de l’énergie": 3}
    assert phrases(["U.S. trade"] * 3) == {"U.S. trade": 3}


def test_one_word_many_times_gives_few_phrases():
    assert len(complete_phrases(["spam " * 100_000])) == 12
