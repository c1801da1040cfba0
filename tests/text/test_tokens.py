import unicodedata

import numpy as np
import pytest
import Stemmer
import stopwordsiso
from hypothesis import example, given
from hypothesis import strategies as st

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.text import (
    LANGUAGES,
    count_terms,
    find_words,
    plain_text,
    split_sentences,
    tokenize,
)
from tests.samples import TEXTS

FRENCH = [
    "Nous avons vu que les enfants de la ville sont dans le jardin avec leur chien.",
    "Il ne faut pas que vous soyez dans la rue pour les fêtes du village.",
]
GERMAN = "Wir sind nicht mit dem Zug gefahren, weil der Bahnhof und die Straße gesperrt waren."


def terms(text, language="en"):
    return count_terms(tokenize([text], language, detect=False)).keys


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["children's books", "children’s books", "CHILDREN'S BOOK"]),
        ("en", ["e-mail", "email", "E-Mail", "e\u2011mail"]),
        ("en", ["U.S. trade", "US trade", "u.s. trade", "U.S trade"]),
        ("en", ["COVID-19", "covid19", "Covid-19"]),
        ("en", ["violin", "violins", "<b>violins</b>", "vio\u00adlin", "\ufeffviolin"]),
        ("en", ["red wine", "red\u00a0wine", "red&nbsp;wine", "ＲＥＤ wine"]),
        (
            "fr",
            ["l'énergie", "l’énergie", "L'ÉNERGIE", "energie", "l'e\u0301nergie", "&eacute;nergie"],
        ),
        ("de", ["Straße", "STRASSE", "Straßen"]),
        (
            "tr",
            ["İstanbul kitapları", "istanbul kitap", "İSTANBUL KİTAPLARI", "ISTANBUL KITAPLARI"],
        ),
    ],
)
def test_a_word_is_one_term_however_it_is_typed(language, spellings):
    found = [terms(spelling, language) for spelling in spellings]
    assert len(found[0]) == len(spellings[0].split())
    assert all(each == found[0] for each in found)


def test_addresses_numbers_markup_and_stop_words_are_no_terms():
    text = (
        "<p class='x'>The violin</p> at https://example.org/a?b=c, www.example.com, me@example.org"
        ' bbc.co.uk/news/world shop.de/angebote <img alt="x > y" class="wide">'
        " costs 1,250.50 &amp; they're <script>var hidden = 1</script><!-- note --> it"
    )
    assert terms(text) == ["cost", "violin"]


def test_comparisons_are_not_taken_for_tags():
    assert plain_text("x <y and z> 3, R&D") == "x <y and z> 3, R&D"


def test_vowel_signs_stay_in_their_word():
    assert len(terms("क्रिकेट खिलाड़ी", "hi")) == 2


def test_pairs_of_characters_are_terms_where_there_are_no_spaces():
    assert "足球" in terms("我喜欢足球比赛", "zh")
    assert terms("我 喜欢 足球 比赛", "zh") == terms("我喜欢足球比赛", "zh")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_drops_its_stop_words(code):
    language = LANGUAGES[code]
    words = [word for word in language.stop_words if word.isalpha() and len(word) > 1]
    assert len(words) > 10
    if code not in ("zh", "ja", "th"):
        assert len(terms(" ".join(words), code)) <= len(words) / 20


def test_every_language_with_a_stemmer_and_a_stop_list_is_offered():
    def has_stemmer(code):
        try:
            return bool(Stemmer.Stemmer(code))
        except KeyError:
            return False

    assert set(filter(has_stemmer, stopwordsiso.langs())) <= set(LANGUAGES)


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"'xx'.*en"):
        tokenize(["a"], "xx")


def test_french_that_is_said_to_be_english_is_read_as_french():
    tokens = tokenize(FRENCH, "en")
    assert tokens.language.code == "fr"
    assert "French" in tokens.notices[0]


def test_a_few_foreign_texts_are_noticed():
    tokens = tokenize([*TEXTS, GERMAN], "en")
    assert (tokens.language.code, tokens.other_languages) == ("en", (LANGUAGES["de"],))
    assert not tokenize(TEXTS, "en").notices


@pytest.mark.parametrize(
    "sentences",
    [
        ["U.S. trade grew.", "Dr. Lee met John F. Kennedy."],
        ["They live in the U.S.", "The rest do not."],
        ["Repeat step A.", "Engineers say so!", "“Really?”", "Yes"],
        ["It costs 1.5 euros\nor so."],
        ["我喜欢足球。", "他喜欢蛋糕。"],
    ],
)
def test_sentences_end_where_people_end_them(sentences):
    assert split_sentences(" ".join(sentences), LANGUAGES["en"]) == sentences


@given(
    st.lists(st.text(st.characters(), max_size=60), max_size=5), st.sampled_from(list(LANGUAGES))
)
@example(["\ud800", "\x00 \x1c", "&#0;&#xD800;", "\u0307", "'", "ʼ", "-", "ー"], "fr")
def test_any_text_becomes_consistent_tokens(texts, language):
    tokens = tokenize(texts, language)
    assert len(tokens) == len(texts)
    assert not tokens.words[tokens.offsets[1:] - 1].any()
    assert count_terms(tokens).matrix.shape[0] == len(texts)
    for row, text in enumerate(texts):
        for word in tokens.words[tokens.offsets[row] : tokens.offsets[row + 1]]:
            assert tokens.spellings[word] in plain_text(text)
        for start, end, stem in find_words(text, tokens.language):
            assert start < end
            assert stem


@given(st.text("abcéÉß İı’'-. ", max_size=40))
def test_composed_and_decomposed_text_give_the_same_terms(text):
    assert terms(unicodedata.normalize("NFD", text), "fr") == terms(text, "fr")


def test_ids_do_not_depend_on_the_order_of_the_texts():
    forward, backward = tokenize(TEXTS), tokenize(TEXTS[::-1])
    assert forward.stems == backward.stems
    assert np.array_equal(forward.counts.toarray(), backward.counts.toarray()[::-1])


@pytest.mark.parametrize("piece", ['<a b="', "a.", "a-", "<script>", "<!--", "\n ", "足", "A. "])
def test_long_runs_that_could_trap_a_pattern_are_read(piece):
    assert len(tokenize([piece * 30_000, "violin"])) == 2
