"""Which words are terms: negations, codes, kana, stop words; and which texts are non-answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.textclustering.text import (
    LANGUAGES,
    count_terms,
    language_code,
    non_answers,
    tokenize,
)


def labels(text, language="en"):
    return set(count_terms(tokenize([text], language, detect=False)).labels)


@pytest.mark.parametrize(
    ("language", "text", "scope"),
    [
        ("en", "good food, no hot water", "hot water"),
        ("en", "wasn't at all cheap but good", "cheap"),
        ("en", "not really cheap", "cheap"),
        ("en", "not only cheap", ""),
        ("en", "could not be more helpful", ""),
        ("en", "No. Good food", ""),
        ("fr", "ça ne marche plus", "marche"),
        ("fr", "il faut plus de bus", ""),
        ("de", "Essen war nicht gut", "gut"),
        ("de", "funktioniert nicht richtig", "funktioniert richtig"),
        ("tr", "yemek güzel değil", "güzel"),
    ],
)
def test_a_negator_reaches_to_the_end_of_its_clause(language, text, scope):
    tokens = tokenize([text], language, detect=False)
    assert [tokens.spellings[word] for word in tokens.words[tokens.negated]] == scope.split()


def test_a_negated_word_is_a_term_of_its_own():
    assert labels("not very satisfied") == {"not satisfied"}
    assert count_terms(tokenize(["isn't working", "never works"])).keys == ["¬work"]


def test_what_is_missing_is_still_the_subject():
    assert labels("no parking") == {"no parking", "parking"}
    assert "bus" in labels("pas de bus", "fr")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_can_negate(code):
    before, after, *_ = LANGUAGES[code].negators
    text = f"{before.split()[0]} xyz" if before else f"xyz {after.split()[0]}"
    assert tokenize([text], code, detect=False).negated.sum() == 1


@pytest.mark.parametrize(
    "code", ["error 404", "Windows 10", "Excel 2007", "python 3.11", "C++", "C#", "R", "5G", "v2.1"]
)
def test_a_code_is_a_term(code):
    assert code.lower() in labels(f"about {code}, again")


@pytest.mark.parametrize(
    "text",
    [
        "Speed 900 rpm",
        "delay 3 hours", "Fare 20 €", "Growth 15%", "Fare $20", "price 30", "waited 40",
        "March 31", "Monday 3", "Party 3 May", "budget 2020", "sell 3 cars", "Output 1,250",
        "Train 10:30", "at 5pm", "20kg", "the 3rd", "a 45-minute wait", "John F. Kennedy", "(B)",
    ],
)  # fmt: skip
def test_amounts_times_dates_and_initials_are_no_terms(text):
    assert all(label.isalpha() and len(label) > 1 for label in labels(text))


@given(
    st.lists(st.lists(st.sampled_from("not no Windows 10 F . Smith R good % nicht".split()))),
    st.sampled_from(["en", "de"]),
)
def test_a_text_has_the_same_terms_alone_as_among_others(rows, language):
    texts = [" ".join(row).replace(" .", ".") for row in rows]
    together = count_terms(tokenize(texts, language, detect=False))
    for row, text in enumerate(texts):
        alone = count_terms(tokenize([text], language, detect=False)).for_keys(together.keys)
        assert np.array_equal(alone.toarray(), together.matrix[row].toarray())


def test_kana_words_are_terms_and_endings_are_not():
    assert labels("まずいです", "ja") == {"まずい"}
    assert labels("ごはんがおいしくない", "ja") == {"ごはん", "おいしくない"}
    assert labels("食べました", "ja") == {"食"}
    assert len(count_terms(tokenize(["おいしい", "おいしかったです"], "ja")).keys) == 1


@pytest.mark.parametrize(
    ("language", "subjects", "function_words"),
    [
        ("en", "won system", "would they're mustn't"),
        ("es", "estados sentido", "según ser"),
        ("cs", "zprávy článek", "že který"),
        ("id", "masalah waktu", "yang dengan"),
        ("tr", "iyi kitap", "bir onlar"),
        ("ru", "хорошо", "это который"),
        ("fr", "avions", "être cette les"),
    ],
)
def test_stop_lists_hold_function_words_only(language, subjects, function_words):
    assert labels(f"{subjects}. {function_words}", language) == set(subjects.split())


def test_the_language_codes_of_corpora_are_understood():
    assert [language_code(code) for code in ("nb", "nn", "zh_char")] == ["no", "no", "zh"]
    assert tokenize(["hei"], "nb").language.code == "no"


@pytest.mark.parametrize(
    ("language", "declining", "others"),
    [
        (
            "en",
            "no comment|n/a|N.A.|don't know|Nothing|none|did not answer|no|nil|Not sure, sorry"
            "|NO COMMENTS!|I dont know|No, nothing thanks",
            "Nothing works|no parking||?|-|yes|the|comments|They never answer|not for me|10"
            "|Not on time|It did not come|Can't add comments|No reply|Never|thanks|no 😡",
        ),
        ("fr", "RAS|R.A.S.|rien|je ne sais pas|Sans avis|non|neant", "rien ne marche|pas de bus"),
        (
            "de",
            "keine Angabe|weiß nicht|k.A.|nichts",
            "keine Parkplätze|Nicht sicher|Keine Antwort",
        ),
        ("es", "sin comentarios|no sé|nada|NS/NC", "no hay agua"),
        ("zh", "不知道|没有|无", "质量不好"),
        ("ja", "特になし|わからない|特にありません", "おいしくない"),
        ("fi", "ei|n/a", "ei toimi"),
    ],
)
def test_non_answers_are_told_from_answers_and_empty_texts(language, declining, others):
    texts = [*declining.split("|"), *others.split("|")]
    found = non_answers(tokenize(texts, language, detect=False))
    assert [text for text, is_one in zip(texts, found, strict=True) if is_one] == declining.split(
        "|"
    )


def test_no_texts_have_no_non_answers():
    assert not len(non_answers(tokenize([])))


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_a_code_for_a_missing_value_is_a_non_answer(language):
    codes = ["-99", " -9 ", "−77", "-99.0", "#NULL!", "#N/A", "#DIV/0!", "#NAME?", "NULL", "NaN"]
    answers = ["99", "-2.5", "-99 degrees", "#fail", "#REF! in every cell", "Nan", "- 3", ""]
    tokens = tokenize(codes + answers, language, detect=False)
    assert non_answers(tokens).tolist() == [True] * len(codes) + [False] * len(answers)
    assert count_terms(tokens).non_answers.tolist() == non_answers(tokens).tolist()
