"""Composed and decomposed accents are the same text."""

from unicodedata import normalize

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from orangecontrib.textclustering.text import plain_text, tokenize
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.meaning import ENGLISH, SentenceModel, embed
from orangecontrib.textclustering.text.passages import Passages

PARTS = [
    *"Grün ÜBER Ä é. für und Straßenbäume 한국어 が й ≮ <b> </b> <ä> &uuml; &#776; , . -".split(),
    *(" ", " ", "\n", "-\n", "\u00ad", "http://a.de/", "@"),
]


def passages_of(text):
    passages = Passages(Documents([text], "de", fixed=True))
    return [normalize("NFC", each) for each in passages.read(np.arange(len(passages)))]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
@example("GRÜ-\nNE Bäume")
def test_both_forms_have_the_same_prose_tokens_and_passages(text):
    composed, decomposed = normalize("NFC", text), normalize("NFD", text)
    assert plain_text(composed) == plain_text(decomposed)
    first, second = (tokenize([each], "de", detect=False) for each in (composed, decomposed))
    assert first.stems == second.stems
    assert np.array_equal(first.clauses, second.clauses)
    assert passages_of(composed) == passages_of(decomposed)


def test_a_sentence_model_reads_the_same_of_both_forms_however_long_the_text():
    text = "für Bäume " * 9000 + "Der Radweg endet im Nichts. " * 500
    vectors = embed(SentenceModel.find(ENGLISH), [text, normalize("NFD", text)])
    assert np.array_equal(*vectors)
