"""Clauses, in the raw text and among the tokens."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from orangecontrib.textclustering.text import (
    LANGUAGES,
    all_clause_spans,
    count_terms,
    find_words,
    tokenize,
)

HOSTILE = [
    *"and but und et not no nicht pas ne The tea U.S. U.S Dr. F. John 1,5 10 R Anna: Um".split(),
    *". , ; : ! ? … ... \" ' ( ) » - % & < > / @ 。 ， 」 । ؟ 足 ない 😍 ❤️ ß".split(),
    *"<p> </p> <b> </b> <br> <div> <script>x</script> &amp; &lt; &gt; &#46; &nbsp;".split(),
    *"&fjlig; &nvlt; http://a.org/b a@b.org Shop.com e\u0301 \u0301 \u00ad \ud800 \0".split(),
    *[" "] * 12,
    *["\n", "\r\n", "-\n", "\u2028", "\u00a0", "\x1c", "\u3000", "\u2000"],
]
hostile_texts = st.lists(st.lists(st.sampled_from(HOSTILE), max_size=25).map("".join), max_size=4)
codes = st.sampled_from(["en", "de", "fr", "ja"])


def marked(text, code="en"):
    """The clauses of a text, with | after each, or || at the end of a sentence."""
    spans = clause_spans(text, LANGUAGES[code])
    return "".join(text[start:end] + "|" * (1 + is_last) for start, end, is_last in spans)


def clause_spans(text, language):
    return all_clause_spans([text], language)[0]


@pytest.mark.parametrize(
    ("code", "text", "clauses"),
    [
        ("en", " Cold tea, no milk; slow. Why? ", "Cold tea,|no milk;|slow.||Why?||"),
        ("en", "The place is also quiet", "The place is also quiet||"),
        ("en", "Cheap and also clean, but loud", "Cheap|and also clean,|but loud||"),
        ("en", "But it was sandy", "But it was sandy||"),
        ("en", "It cost 1,250.50 in all", "It cost 1,250.50 in all||"),
        ("en", "U.S. trade fell in the U.K. The end", "U.S. trade fell in the U.K.||The end||"),
        (
            "en",
            "Ask Mary J. Cole. Try plan B. The end",
            "Ask Mary J. Cole.||Try plan B.||The end||",
        ),
        ("en", "So rude.Food was cold...never again", "So rude.||Food was cold...||never again||"),
        ("en", "Use Node.js or .NET", "Use Node.js or .NET||"),
        ("en", 'He said "go." (We went.)', 'He said "go."||(We went.)||'),
        ("en", "See http://a.org/b. Then pay", "See http://a.org/b.||Then pay||"),
        ("en", "Rooms\nToo small for\nfour", "Rooms||Too small for\nfour||"),
        ("en", "<p>Tea &amp; cake</p><p>No <b>milk</b></p>", "Tea &amp; cake||No <b>milk||"),
        ("en", "Good cof-\nfee, bad tea", "Good cof-\nfee,|bad tea||"),
        ("fr", "Cafe\u0301,the\u0301 mais cher", "Cafe\u0301,|the\u0301|mais cher||"),
        ("de", "Sauber aber laut", "Sauber|aber laut||"),
        ("zh", "「很好。」太贵，太远", "「很好。」||太贵，|太远||"),
        ("hi", "खाना ठंडा था। कमरा साफ", "खाना ठंडा था।||कमरा साफ||"),
        ("ar", "غالي، بعيد؟ نظيف", "غالي،|بعيد؟||نظيف||"),
    ],
)
def test_a_clause_ends_at_a_stop_a_comma_or_a_conjunction(code, text, clauses):
    assert marked(text, code) == clauses


@pytest.mark.parametrize("text", ["", " \n ", "<p></p>", None])
def test_an_empty_text_has_one_empty_clause(text):
    assert clause_spans(text, LANGUAGES["en"]) == [(0, 0, True)]


@seed(0)
@settings(max_examples=500, deadline=None)
@given(hostile_texts, codes)
def test_the_clauses_of_the_tokens_are_those_of_the_raw_text(texts, code):
    tokens = tokenize(texts, code, detect=False)
    each = [clause_spans(text, tokens.language) for text in texts]
    assert each == all_clause_spans(texts, tokens.language)
    assert [span[2] for spans in each for span in spans] == tokens.ends_sentence.tolist()
    assert np.array_equal(tokens.clauses[np.cumsum([0, *map(len, each)])], tokens.offsets)

    clauses = pairwise(tokens.clauses)
    for text, spans in zip(texts, each, strict=True):
        edges = [edge for span in spans for edge in span[:2]]
        assert edges == sorted(edges)
        words = find_words(text, tokens.language)
        for (start, end, _), (first, last) in zip(spans, clauses, strict=False):
            assert text[start:end] == text[start:end].strip()
            stems = [tokens.stems[stem] for stem in tokens.plain[tokens.sequence[first:last]]]
            assert [stem for at, _, stem in words if start <= at < end] == [*filter(None, stems)]


@seed(0)
@settings(max_examples=200, deadline=None)
@given(hostile_texts, codes)
def test_passages_are_texts_whose_terms_add_up_to_those_of_the_whole(texts, code):
    tokens = tokenize(texts, code, detect=False)
    passages = tokens.split(tokens.clauses)
    assert not passages.words[passages.offsets[1:] - 1].any()
    assert np.array_equal(passages.clauses, passages.offsets)
    assert np.array_equal(passages.counts.sum(axis=0), tokens.counts.sum(axis=0))
    assert (passages.counts != replace(tokens, offsets=tokens.clauses).counts).nnz == 0
    at = np.flatnonzero(passages.negated)
    negators = at + passages.to_negator[at]
    assert np.array_equal(passages.documents_at(at), passages.documents_at(negators))


def test_clauses_that_stay_together_keep_their_phrase():
    tokens = tokenize(["Fish and chips but no peas"])
    passages = tokens.split(tokens.clauses[[0, 2, 3]])
    assert passages.spell(0, 3) == "Fish and chips"
    assert passages.select(np.array([0])).counts.sum() == 2


def test_only_the_passages_of_a_whole_non_answer_are_non_answers():
    tokens = tokenize(["No, the soup was cold", "Not sure, sorry"])
    counts = count_terms(tokens.split(tokens.clauses))
    assert counts.non_answers.tolist() == [False, False, True, True]
