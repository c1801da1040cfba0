import numpy as np
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, name_clusters
from orangecontrib.textclustering.base.clustering import positions_of
from orangecontrib.textclustering.naming import rules, sample
from orangecontrib.textclustering.naming.quotes import summarize
from orangecontrib.textclustering.naming.sample import Sample
from orangecontrib.textclustering.text import LANGUAGES
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.passages import Passages
from tests.samples import BAKING, FOOTBALL, LABELS, NAMES, SPACE, TEXTS, lead, leads


@pytest.mark.parametrize("source", ["cluster", "corpus"])
def test_names_are_the_noun_phrases_of_the_clusters(source):
    names = name_clusters(TEXTS, LABELS, source=source)
    assert names == ["Football team", "Chocolate cake", "Space station"]
    assert name_clusters(TEXTS, LABELS[:, None] == np.arange(3), source=source) == names


def alone(texts, **options):
    """The name of some texts, beside others."""
    return name_clusters([*texts, *SPACE], np.repeat([0, 1], [len(texts), 10]), **options)[0]


FIRMS = [f"{firm} Corp" for firm in ("Acme", "Borg", "Cole", "Dale", "Eden")]
RULE_CASES = {
    "says_more_than_a_character": (
        ["停车", "停车", "停车", *(f"车{end}" for end in "多少脏旧快慢")],
        "停车",
    ),
    "has_no_filler": (["Monday. cts. dividend"] * 3 + ["Monday. cts"], "Dividend"),
    "has_substance": (["thing. parking"] * 3 + ["thing"], "Parking"),
    "is_whole": (["red wine vinegar salad dressing. lunch"] * 5, "Lunch"),
    "is_no_end_of_a_name": ([f"{firm} is in a merger" for firm in FIRMS] + ["Fay Corp"], "Merger"),
    "is_no_heading": (["sales. WARNING: up"] * 3 + ["WARNING: up"], "Sales"),
    "is_a_noun_phrase": (["explained. treatment"] * 3 + ["explained"], "Treatment"),
}


@pytest.mark.parametrize("rule", rules.RULES, ids=lambda rule: rule.__name__)
def test_each_rule_is_needed(rule, monkeypatch):
    texts, right = RULE_CASES[rule.__name__]
    assert lead(alone(texts)) == right
    monkeypatch.setattr(rules, "RULES", [each for each in rules.RULES if each is not rule])
    assert lead(alone([f"{text} " for text in texts])) != right


def test_a_name_neither_starts_nor_ends_with_a_function_word():
    assert alone(["the cost of living is", "a cost of living and"] * 2) == "Cost of living"


def test_one_writers_legal_notice_is_no_name():
    notice = " This message is confidential legal property and meant for the named recipient only."
    assert not {"message", "legal", "recipient"} & set(
        alone([t + notice for t in BAKING]).lower().split()
    )


def about(*subjects):
    """Different sentences, one for each subject."""
    frames = ("I saw the {}", "It was about the {}", "They had the {} there", "We like our {}")
    return [frames[row % 4].format(subject) for row, subject in enumerate(subjects)]


@pytest.mark.parametrize(
    ("subjects", "name"),
    [
        (["wheat"] * 6 + ["corn"] * 5, "Wheat and corn"),
        (["wheat"] * 12 + ["corn"] * 3, "Wheat"),
        (["wheat, the corn"] * 5 + ["wheat"] * 2 + ["corn"], "Wheat"),
        (["women"] * 6 + ["woman"] * 5, "Women"),
        (["colour"] * 6 + ["color"] * 5, "Colour"),
        (["top-up"] * 6 + ["top ups"] * 5, "Top-up"),
    ],
    ids=["two parts", "a small part", "the same texts", "a form", "a spelling", "a space"],
)
def test_a_second_phrase_is_another_word_for_another_real_part(subjects, name):
    assert alone(about(*subjects)) == name


def test_a_name_that_fits_few_members_takes_a_second_phrase_that_fits_as_few():
    others = [f"qu{a}{b}x" for a in "aeiou" for b in "bdfgklmnpr"]
    assert alone(about(*["wheat"] * 6, *["corn"] * 5, *others)) == "Wheat and corn"


def test_meaning_keeps_a_near_synonym_out():
    texts = about(*["doctor"] * 6, *["physician"] * 5)
    assert alone(texts) == "Doctor and physician"
    assert alone(texts, meaning=True) in ("Doctor", "Physician")


def test_fuller_names_have_phrases_that_tell_little_more():
    texts = ["hotel room"] * 8 + ["hotel room. Breakfast"] * 4
    names = [alone(texts, fuller_names=fuller) for fuller in (False, True)]
    assert names == ["Hotel room", "Hotel room and breakfast"]


@pytest.mark.parametrize(("n_crude", "name"), [(14, "Crude oil"), (3, "Oil")])
def test_a_longer_phrase_needs_a_real_share_of_the_members(n_crude, name):
    assert alone(about(*["crude oil"] * n_crude, *["oil"] * 9)) == name


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["Great Location"] * 3 + ["what a great location"], "Great location"),
        (["STOCK SPLIT"] * 4, "Stock split"),
        (about(*["Bank of England"] * 4), "Bank of England"),
        (about(*["new pin"] * 4, *["new PIN"] * 3), "New PIN"),
        (about(*["iPhone"] * 4), "iPhone"),
        (about(*["v2.1"] * 4), "v2.1"),
        (about(*["room"] * 4, *["rooms"] * 2), "Rooms"),
        (["It is connected"] * 3 + about("connection", "connection"), "Connection"),
        ([f"{start} delete my account" for start in ("I", "To", "Do", "You")], "Delete account"),
    ],
)
def test_a_name_is_written_as_a_heading(texts, name):
    assert alone(texts) == name


def test_texts_with_no_capitals_get_those_of_the_lexicon():
    texts = [text.lower() for text in about(*["fbi"] * 4, *["israel"] * 4)]
    assert name_clusters(texts, [0] * 4 + [1] * 4) == ["FBI", "Israel"]


def test_meaning_prefers_the_phrase_that_is_true_of_all():
    texts = [
        "fruit",
        "fruit",
        "fruit for Tom",
        "Tom has an apple",
        "Tom has a pear",
        "Tom has plums",
    ]
    texts += ["mango", "banana", "cherry", "grape", "melon", "peach"]
    assert [lead(alone(texts, meaning=meaning)) for meaning in (False, True)] == ["Tom", "Fruit"]


def test_non_answers_have_a_plain_name():
    texts = ["n/a", "Nothing.", "nothing", "Don't know"]
    assert alone(texts) == "No answer"
    assert alone(texts, banned_words=["answers"]) == "Nothing"


@pytest.mark.parametrize(
    ("tails", "fuller"), [(["", "wow", "#shame"], True), (["wow", "shame", "please share"], False)]
)
def test_what_people_add_to_a_repost_is_no_name(tails, fuller):
    repost = "The council ignored warnings about the old bridge for six years"
    texts = [f"{repost}. {tails[row % 3]}" for row in range(30)]
    name = alone(texts, fuller_names=fuller)
    assert set(name.lower().replace(",", "").split()) - {"and"} <= set(repost.lower().split())


def test_the_word_that_is_filled_into_a_form_letter_is_its_subject():
    letter = "As a long-standing customer of your company I wish to complain about the {}"
    things = ["parking", "food", "wifi"]
    texts = [letter.format(thing) for thing in things for _ in range(4)]
    assert name_clusters(texts, np.repeat(range(3), 4)) == ["Parking", "Food", "Wifi"]


def test_a_small_cluster_is_named_though_the_sample_misses_it(monkeypatch):
    monkeypatch.setattr(sample, "_WORDS", 30)
    texts = [f"{text} Indeed." for text in TEXTS]
    assert set(name_clusters(texts, LABELS)) == NAMES


def test_one_writers_short_signature_is_no_name():
    assert alone([f"{text}\nBest wishes,\nMaria Olsen" for text in BAKING]) == "Chocolate cake"


def test_a_sentence_that_many_write_counts_if_its_words_are_used_elsewhere():
    texts = [f"Central location. {text}" for text in FOOTBALL[1:3] + BAKING[2:4]]
    texts += [f"It is a central location for {what}" for what in "art fun golf jazz pubs".split()]
    own = name_clusters([*texts, *SPACE], np.repeat([0, -1], [4, 15]))
    assert own == ["Central location"]


def quotes_of(texts):
    memberships = np.repeat([0, 1], [len(texts), 10])[:, None] == np.arange(2)
    return [
        quote.text
        for quote in summarize(Sample(Passages(Documents([*texts, *SPACE]))), memberships)[0]
    ]


def test_quotes_are_whole_sentences_about_the_cluster():
    good = [
        "There is never any parking near the main door in the morning.",
        "We paid far too much for parking, and the machine took no cards.",
        "Visitors should get free parking at the weekend as they used to.",
    ]
    texts = [f"My aunt came along on that day as she always does. {good[0]}", *good[1:]]
    assert set(quotes_of([*texts, "Parking.", "PARKING IS A DISGRACE AT THIS PLACE"])) == set(good)


def test_a_part_of_a_sentence_is_quoted_without_its_conjunction():
    passages = Passages(
        Documents([f"The room was {word}, but the parking was {word}" for word in ("bad", "odd")])
    )
    [quotes] = summarize(Sample(passages), np.array([[False], [True]] * 2))
    assert {quote.text for quote in quotes} == {"the parking was bad", "the parking was odd"}


def test_a_text_that_runs_on_gives_a_short_quote():
    [quote] = quotes_of(["parking fees rise " * 2000])
    assert len(quote) <= 301


def test_each_cluster_is_described_by_phrases_and_different_quotes():
    result = cluster_documents(TEXTS)
    for name, members, found in zip(
        result.names, result.memberships.T, result.descriptions, strict=True
    ):
        assert found.key_phrases[0] == lead(name)
        assert len({quote.text for quote in found.quotes}) in (2, 3)
        assert all(members[quote.document] for quote in found.quotes)


def test_a_cluster_is_found_by_its_name_in_lower_case():
    result = cluster_documents(TEXTS, 3)
    assert result.cluster("space station").name == "Space station"


def test_a_stored_selection_follows_its_name_into_sentence_case():
    names = ["Wheat and corn", "Crude oil", "Oil"]
    assert positions_of(["corn, maize", "crude oil, OPEC", "gas"], names) == [0, 1]


def test_the_thesis_takes_the_phrase_nearest_the_centroid_however_it_reads():
    texts = ["wheat prices rose sharply"] * 3 + ["wheat exports"] * 3 + FOOTBALL
    labels = np.repeat([0, 1], [6, 10])
    assert name_clusters(texts, labels, rule="thesis")[0] == "wheat exports"
    assert name_clusters(texts[:4] + FOOTBALL, labels[2:], rule="thesis")[0] == texts[0]


@pytest.mark.parametrize(
    "phrases", [None, ["said", "farmers said", "mln dlrs", "wheat", "referee"]]
)
def test_no_name_of_the_thesis_begins_or_ends_with_an_empty_word(phrases):
    story = "Farmers said so. Wheat cost {0} mln dlrs, they said, or {0}.5 mln dlrs, it was said."
    texts = [story.format(number) for number in range(2, 8)] + FOOTBALL
    labels = np.repeat([0, 1], [6, 10])
    name = name_clusters(texts, labels, rule="thesis", phrases=phrases)[0]
    assert name.lower() in ("wheat", "wheat cost")


def test_given_phrases_are_the_only_candidates():
    phrases = ["referee", "the brown sugar", "distant planets", "unknown words"]
    names = name_clusters(TEXTS, LABELS, phrases=[p.removeprefix("the ") for p in phrases])
    assert names == ["Referee", "Brown sugar", "Distant planet"]


def test_banned_words_are_kept_out_in_any_inflection():
    names = name_clusters(TEXTS, LABELS, banned_words=["\ufeffTeams", "chocolate cake", "SPACE\r"])
    assert not {"team", "space"} & set(" ".join(names).lower().split())
    assert "Chocolate cake" not in names


def test_no_two_names_are_alike_even_for_equal_clusters():
    memberships = np.column_stack([LABELS == 0] * 4 + [LABELS == 1])
    names = [
        frozenset(name.lower().rstrip("s").split()) for name in name_clusters(TEXTS, memberships)
    ]
    assert len(set(names)) == 5


def test_a_cluster_that_repeats_no_phrase_still_has_a_name():
    names = name_clusters([*FOOTBALL, "We bought a grand piano."], np.repeat([0, 1], [10, 1]))
    assert names[1] == "Grand piano"


def test_a_cluster_with_two_subjects_gets_two_phrases():
    name = name_clusters(TEXTS, np.repeat([0, 1], [10, 20]))[1]
    assert set(name.lower().split(" and ")) == {"chocolate cake", "space station"}


def test_the_smaller_of_two_unrelated_subjects_is_named_too():
    assert alone(FOOTBALL + BAKING[:5]) == "Football team and chocolate cake"


def test_a_cluster_without_words_keeps_its_number():
    memberships = np.column_stack([np.arange(11) < 10, np.arange(11) == 10, np.zeros(11, bool)])
    assert name_clusters([*FOOTBALL, "the"], memberships)[1:] == ["C2", "C3"]


def test_signatures_addresses_and_markup_are_never_names():
    signature = " <div class='note'>&nbsp;</div> Acme Customer Care. http://acme.example.com/help"
    signed = [text + signature for text in FOOTBALL + BAKING] + SPACE
    assert leads(name_clusters(signed, LABELS)) == NAMES
    assert "Acme" not in name_clusters(signed, np.repeat([0, 1], [20, 10]))[0]


def test_function_words_of_another_language_are_no_names():
    german = [
        f"Wir sind nicht mit dem {thing} gefahren, und das ist auch nicht so schlimm für uns."
        for thing in ("Zug", "Bus", "Zug", "Auto")
    ]
    name = name_clusters(TEXTS + german, np.append(LABELS, [3] * 4))[3]
    assert not set(name.lower().split()) & LANGUAGES["de"].stop_words


@pytest.mark.parametrize("memberships", [np.ones((3, 2)), np.full((30, 2), 0.5), np.zeros(30)])
def test_memberships_of_the_wrong_shape_are_refused(memberships):
    with pytest.raises(InputError, match="30 texts"):
        name_clusters(TEXTS, memberships)


def test_a_poor_phrase_is_not_added_to_a_good_one():
    assert alone(["parking. really"] * 4 + ["really", "parking"]) == "Parking"
