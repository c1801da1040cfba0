"""Saved models record the version of the tokeniser, so it must rise when terms change."""

from orangecontrib.textclustering.text import TOKENIZER_VERSION, count_terms, tokenize

SAMPLES = [
    ("en", "The children's e-mails weren't answered, and no parking was offered in the U.S."),
    ("en", "Error 404 on Windows 10 with C++, R and v2.1 cost 20 euros at 5pm"),
    ("en", "<p>Hotels.com &amp; www.example.org: ther-\nmostats 👍🏽</p> RT @ann"),
    ("en", "Oksana: Um, hide a <span>"),
    ("en", "It was not there"),
    ("en", "No comment."),
    ("fr", "L'énergie coûte cher et il n'y a pas de bus"),
    ("de", "Die Straßen sind nicht sicher"),
    ("es", "Las habitaciones estaban sucias"),
    ("tr", "İstanbul kitapları iyi değil"),
    ("ru", "Доставка не работает"),
    ("zh", "质量不好"),
    ("ja", "ごはんがおいしくない"),
    ("en", "-99"),
]
#: When the terms change, raise `TOKENIZER_VERSION` and this key with them.
TERMS = {
    4: [
        "children email offer park us ¬answer ¬park",
        "#r c++ cost error error#404 euro v2.1 window window#10",
        "hotelscom thermostat 👍",
        "hide span",
        "¬_there",
        "∅",
        "bus cher cout energ ¬bus",
        "strass ¬sich",
        "habit suci",
        "istanbul kitap ¬iyi",
        "¬работа доставк",
        "¬好 质 量 质量",
        "¬おいし ごはん",
        "∅",
    ],
}


def test_terms_change_only_with_the_version():
    keys = (count_terms(tokenize([text], code, detect=False)).keys for code, text in SAMPLES)
    assert [" ".join(each) for each in keys] == TERMS[TOKENIZER_VERSION]
