"""No text is cut on a guess, and what is no subject gives no term."""

import pytest

from orangecontrib.textclustering import name_clusters
from orangecontrib.textclustering.text import (
    LANGUAGES,
    count_terms,
    counts_with_misspellings,
    find_words,
    tokenize,
)
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.search import hit_spans, search


def labels(text, language="en"):
    return set(count_terms(tokenize([text], language, detect=False)).labels)


def finds(query, text, language="en"):
    hits = search(Documents([text, "violin"], language, fixed=True), query).hits
    return hits.tolist() == [True, False]


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("en", "Stop the plan.\nBest regards,\nTom\nPS your van dented my fence", "fence"),
        ("en", "See below.\nSincerely\nTom\nForwarded: the boiler leaks", "boiler"),
        ("en", "Hi\nThis message was intended for me, yet my boss got confidential scans", "boss"),
        ("en", "It broke. Sent from my Kobo reader", "reader"),
        ("it", "Gentile la cameriera,\nbagno freddo", "cameriera"),
    ],
)
def test_what_looks_like_a_formality_counts_and_is_found(language, text, word):
    assert word in labels(text, language)
    assert finds(word, text, language)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("ADO.NET crash", "ado.net crash"),
        ("Hotels.com and ebay.co.uk charged", "hotels.com ebay.co.uk charged"),
        ("loud.Tea/coffee/juice", "loud tea coffee juice"),
        ("loud.tea/coffee?", "loud tea coffee"),
        ("slow.Net loss", "slow net loss"),
        ("vue.js/react", "vue js react"),
        ("hide a <span> in a <table>", "hide span table"),
        ("fee <a month of pay = theft, wait > hours", "fee month pay theft wait hours"),
        ("cast List<String>", "cast list string"),
        ("<p>hide a &lt;span&gt;</p>", "hide span"),
    ],
)
def test_what_looks_like_an_address_or_a_tag_is_words(text, terms):
    assert labels(text) == set(terms.split())
    assert all(finds(term, text) for term in terms.split())


@pytest.mark.parametrize(
    "text",
    [
        "violin HTTPS://Example.org/A www.example.de ann@example.org",
        "violin example.com/help docs.example.org shop.example.in/cart",
        "violin Example.com/item/B12 clips.be/watch?v=abc",
        "<html><body><div>violin</div>",
        '<div class="cut short">violin<span>',
        "violin<br><center>",
        "<p>violin<li>violin",
        "&lt;div&gt;violin&lt;/div&gt;",
    ],
)
def test_real_addresses_and_real_html_are_no_terms(text):
    assert labels(text) == {"violin"}


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [
        ("en", "It was not there", "not there"),
        ("en", "It isn't", "isn't"),
        ("en", "Not in time", "not time"),
        ("en", "No more", "no"),
        ("de", "Es war nicht da", "nicht da"),
        ("fr", "pas pour nous", "pas nous"),
    ],
)
def test_a_denial_in_stop_words_has_a_term(language, text, term):
    assert labels(text, language) == {term}


def test_stop_words_stay_out_where_a_text_has_terms():
    assert labels("The key? It was not there") == {"key"}


@pytest.mark.parametrize(
    "broken", ["ther-\nmostat", "ther- \r\n  mostat", "ther\u00ad\nmostat", "THER-\nMOSTAT"]
)
def test_a_word_that_is_broken_at_the_end_of_a_line_is_whole(broken):
    assert labels(f"the {broken} fails") == {"thermostat", "fails"}
    assert finds("thermostat", broken)
    assert find_words(f"a {broken}", LANGUAGES["en"])[1][:2] == (2, 2 + len(broken))


@pytest.mark.parametrize("text", ["Pros-\nQuiet", "pros -\nquiet", "pros\n-quiet"])
def test_a_dash_in_a_list_joins_no_words(text):
    assert labels(text) == {"pros", "quiet"}


@pytest.mark.parametrize(
    ("language", "text", "speaker"),
    [
        ("en", "Ana: My hip is sore.\nNurse: since when is that?\nAna: It was in May.", "nurse"),
        ("en", "[0:01] Dr. Oke: How is it now? Bo: It is so sore. Dr. Oke: Rest it a bit", "oke"),
        ("en", "Ana (son): His hip is so bad.\nBo: Is it as bad?\nAna (son): Yes, it is.", "ana"),
        ("en", "Oksana: Well, um, the roof leaks", "oksana"),
        ("de", "Jonas: Äh, das Dach ist undicht", "jonas"),
        ("fr", "Léa : Euh, le toit fuit", "léa"),
    ],
)  # fmt: skip
def test_a_speaker_is_no_term_but_is_found(language, text, speaker):
    assert labels(text, language)
    assert speaker not in labels(text, language)
    assert finds(speaker, text, language)


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("en", "Food: cold", "food"),
        ("en", "Food: Hmm, it could be warmer", "food"),
        ("en", "Wifi: It drops every hour.\nBeds: They are too soft.", "wifi"),
        ("en", "Food: Cold\nRoom: Loud\nFood: Better", "food"),
        ("de", "Frühstück: Um acht ist alles leer", "frühstück"),
    ],
)
def test_a_label_that_names_a_subject_is_a_term(language, text, label):
    assert label in labels(text, language)


def test_sounds_of_hesitation_are_no_terms_but_acronyms_are():
    assert labels("Um, uh, mm-hmm, the ERM") == {"erm"}


TURNS = ["The roof leaks in winter", "Our gate will not shut", "That lift is too slow"]


def test_rows_of_turns_show_their_speakers_who_name_no_cluster():
    texts = [f"{name}: {turn}" for name in ("Oksana", "Tariq") for turn in TURNS]
    tokens = tokenize(texts)
    assert tokens.speakers == {"oksana", "tariq"}
    assert tokens.speakers < set(count_terms(tokens).keys)  # as for each text alone
    names = " ".join(name_clusters(texts, [0, 0, 0, 1, 1, 1]))
    assert "Oksana" not in names


@pytest.mark.parametrize(
    "texts",
    [
        [f"{label}: {turn}" for label in ("House", "Office") for turn in TURNS],
        [f"Zoopla: {turn}" for turn in TURNS] + TURNS * 2,
        [f"Zoopla: {turn}, says Zoopla" for turn in TURNS],
        ["Wifi: Slow", "Wifi: Fast", "Wifi: drops all the time"],
    ],
)
def test_other_rows_with_labels_have_no_speakers(texts):
    assert not tokenize(texts).speakers


def test_each_emoji_is_a_term():
    assert labels("yum😋😋 🇵🇹 👩‍🍳 not 🙁 © 3™") == {"yum", "😋", "🇵🇹", "👩‍🍳", "🙁"}


@pytest.mark.parametrize(("query", "text"), [("👍", "ok 👍🏿"), ("❤", "❤️❤️"), ("‼️", "‼️")])
def test_an_emoji_is_found_in_any_style(query, text):
    assert finds(query, text)


def meant(text, vocabulary, others=(), language="en"):
    """The words of a vocabulary that a text counts as."""
    known = count_terms(tokenize(vocabulary.split(), language, detect=False))
    counts = count_terms(tokenize([text, *others], language, detect=False))
    row = counts_with_misspellings(counts, known.keys, LANGUAGES[language])[0]
    return {known.labels[column] for column in row.indices}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("brocolli", "broccoli"),
        ("the spinnach", "spinach"),
        ("spinach and brocolli", "spinach"),  # it has a known word, so nothing is guessed
        ("zucchini", ""),
        ("carot", ""),  # too short to tell
        ("droccoli", ""),
        ("contract", ""),  # a word of its own, however near to "contrast"
        ("not brocolli", ""),
    ],
)
def test_a_misspelt_word_joins_its_own_word_or_nothing(text, words):
    vocabulary = "broccoli spinach carrot contrast"
    assert meant(text, vocabulary) == set(words.split())
    assert meant(text, vocabulary, ["brocolli spinach", "zucchini"]) == set(words.split())


def test_how_other_texts_spell_a_stem_does_not_decide_whether_it_is_a_word():
    assert meant("contractness", "contrast") == meant("contractness", "contrast", ["contract"] * 2)


def test_misspellings_are_joined_without_a_lexicon_too():
    assert meant("Kartofeln", "Kartoffeln Karotten", language="de") == {"kartoffeln"}


def test_a_site_is_found_by_its_name_and_a_word_is_not_found_by_a_site():
    texts = ["Paid Booking.com twice", "my booking", "via amazon.co.uk", "www.booking.com/help"]
    documents = Documents(texts)
    hits = {
        query: search(documents, query).hits.nonzero()[0].tolist()
        for query in ("booking", "booking.com", '"paid booking"', "Amazon", "paid -booking", "com")
    }
    assert list(hits.values()) == [[0, 1], [0], [0], [2], [], []]
    assert hit_spans(texts[0], search(documents, "booking"), documents.all_tokens()) == [(5, 16)]
