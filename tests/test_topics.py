import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.textclustering import Documents, InputError, cluster_by_topics, extract_topics
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.naming.quotes import summarize
from orangecontrib.textclustering.naming.sample import Sample
from orangecontrib.textclustering.text import LANGUAGES
from orangecontrib.textclustering.text.parts_of_speech import Tagger
from orangecontrib.textclustering.text.passages import Passages
from orangecontrib.textclustering.topics import CutOff, Topic, TopicReader
from orangecontrib.textclustering.topics.paper_rule import choose_centres, proximity
from orangecontrib.textclustering.topics.syntax import noun_phrases, relations
from orangecontrib.textclustering.topics.tree import find_parents
from orangecontrib.textclustering.topics.word_weights import (
    Section,
    occurrence_weights,
    word_weights,
)
from tests.samples import FOOTBALL, LABELS, TEXTS, groups, posts, true_groups

EVERYTHING = CutOff("coverage", 1)
RULES = pytest.mark.parametrize("rule", ["words", "paper"])


def topics(text, **options):
    return {topic.text for topic in extract_topics(text, cutoff=EVERYTHING, **options)}


def section(text, is_title=False):
    tagged = Tagger(LANGUAGES["en"]).tag(text)
    return Section(tagged, noun_phrases(tagged.tags), is_title)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They sell oil and natural gas.", {"oil", "natural gas"}),
        ("We saw the three red houses.", {"red house"}),
        ("It has said device, and a lot of buttons.", {"device", "button"}),
        ("They fined producers of hazardous materials.", {"hazardous materials producer"}),
        ("It hit prices, taxes, companies and children.", {"price", "tax", "company", "child"}),
        ("They met at the Bank of Japan.", {"Bank of Japan"}),
        ("We then repeat step A. Engineers see figure 2.", {"engineer"}),
        ("It was 45 % or $ 3.5 ...", set()),
        ("Oh, how very quickly!", set()),
        ("OIL PRICES FELL AFTER THE LONG STRIKE", {"oil price", "long strike"}),
        ("<nav>Home page</nav><script>var menu</script><p>A <b>red</b> fox</p>", {"red fox"}),
    ],
)
def test_noun_phrases_are_transformed_and_filtered(text, expected):
    assert topics(text) == expected


def test_subject_action_object_is_found():
    parsed = section("The old farmer has sold a cow to them.")
    [relation] = relations(parsed.text.tags, parsed.phrases)
    words = [
        " ".join(word.spelling for word in parsed.text.words[slice(*span)]) for span in relation
    ]
    assert words == ["The old farmer", "has sold", "a cow"]


def test_each_of_the_six_conditions_adds_weight():
    plain = occurrence_weights(section("quickly, old farmers"))
    assert plain[0] < plain[2] < plain[3]  # in a sentence, in a noun phrase, its head
    old, farmers, sold, _, _ = occurrence_weights(section("old farmers sold cows"))
    assert sold > plain[0]
    assert farmers - plain[3] > old - plain[2] > 0  # in a relation, the head of its subject
    assert occurrence_weights(section("quickly", True))[0] > plain[0]


def test_the_most_important_section_scales_a_word_and_the_heaviest_is_one():
    assert word_weights([section("cows", True), section("cows, goats")]) == {
        "cow": 1,
        "goat": pytest.approx(2.5 / ((6.5 + 2.5) * 1.5)),
    }


def test_a_topic_weighs_the_mean_of_its_words():
    weights = {
        t.text: t.weight for t in extract_topics("oil, oil, price, oil price", cutoff=EVERYTHING)
    }
    assert weights["oil price"] == pytest.approx((weights["oil"] + weights["price"]) / 2)


@pytest.mark.parametrize(
    ("cutoff", "kept"),
    [
        (CutOff(), 3),
        (CutOff("count", 2), 2),
        (CutOff("weight", 0.4), 1),
        (CutOff("relative", 0.2), 4),
    ],
)
def test_the_four_cut_offs(cutoff, kept):
    assert cutoff.kept([0.8, 0.4, 0.4, 0.3, 0.1]) == kept


def test_the_tree_reads_like_an_index():
    tree = extract_topics(
        "oil, crude oil, crude oil, heavy crude oil, a pipeline", cutoff=EVERYTHING
    )
    assert [(t.text, t.parent and t.parent.text, t.is_main) for t in tree] == [
        ("oil", None, False),
        ("crude oil", "oil", True),
        ("heavy crude oil", "crude oil", False),
        ("pipeline", None, True),
    ]


@given(st.dictionaries(st.frozensets(st.sampled_from("abcdef"), min_size=1), st.integers(1, 3)))
def test_the_inverted_index_agrees_with_the_quadratic_search(weights):
    found = [Topic("".join(sorted(words)), weight, 1, words) for words, weight in weights.items()]
    for topic, parent in zip(found, find_parents(found), strict=True):
        contained = [other for other in found if other.words < topic.words]
        best = max(contained, key=lambda t: (len(t.words), t.weight, t.text), default=None)
        assert (None if parent is None else found[parent]) is best


@pytest.mark.parametrize("tags", [["VB", "JJ", "NNS"], ["VERB", "ADJ", "NOUN"]])
def test_given_tags_overrule_the_lexicon(tags):
    given_tags = [(["ship", "blue", "crates"], tags)]
    found = TopicReader(cutoff=EVERYTHING).read([["Ship the blue crates"]], tags=given_tags)
    assert found.texts == ["blue crate"]


def test_other_languages_use_complete_phrases():
    text = "Les transports en commun sont lents. J'aime les transports en commun de la ville."
    assert topics(text, language="fr") == {"transports en commun"}


def test_an_elided_link_may_stand_inside_a_topic():
    assert topics("Le manque d'eau. Un manque d'eau.", language="fr") == {"manque d'eau"}


@given(st.text(st.characters(), max_size=80), st.sampled_from(["en", "fr", "zh"]))
def test_any_text_gives_a_tree(text, language):
    for topic in extract_topics(text + " " + text, text[:10], language=language):
        assert topic.text
        assert 0 < topic.weight <= 1


def test_a_very_long_text_gives_a_tree():
    assert len(extract_topics(" ".join(posts()[0] * 3))) > 100


def slow_centres(weights, count):
    n = len(weights)
    w = np.array([[((a + b) / 2)[(a > 0) & (b > 0)].sum() for b in weights] for a in weights])
    np.fill_diagonal(w, 0)
    degree, centres = w.sum(axis=1), []
    for _ in range(count):
        centres.append(
            max((i for i in range(n) if i not in centres), key=lambda i: round(degree[i], 9))
        )
        served = [
            i for i in range(n) if i not in centres and 0 < w[i, centres[-1]] >= w[i].max() - 1e-9
        ]
        degree -= w[served].sum(axis=0)
        degree[served] = 0
    return w, centres


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_the_papers_rule_agrees_with_the_slow_version(seed, count):
    random = np.random.default_rng(seed)
    weights = random.random((12, 8)) * (random.random((12, 8)) < 0.3)
    w, centres = slow_centres(weights, count)
    sparse = sp.csr_matrix(weights)
    assert np.allclose(np.triu(proximity(sparse, sparse).toarray(), 1), np.triu(w, 1))
    assert choose_centres(sparse, np.arange(12), count, silent).tolist() == centres


def test_the_default_finds_the_subjects_and_names_them_by_topics():
    result = cluster_by_topics(TEXTS, 3)
    assert groups(result.memberships) == true_groups()
    assert "chocolate cake" in result.names[result.strongest[10]]
    assert result.memberships[result.centres].diagonal().all()


@RULES
def test_the_order_of_the_texts_does_not_matter_even_with_ties(rule):
    texts = [*TEXTS, *TEXTS[:3], "red cars", "red cars", "blue boats", "blue boats"]
    order = np.random.default_rng(1).permutation(len(texts))
    first = cluster_by_topics(texts, 6, rule=rule)
    second = cluster_by_topics([texts[i] for i in order], 6, rule=rule)
    assert first.names == second.names
    assert np.array_equal(first.memberships[order], second.memberships)
    assert np.array_equal(first.memberships[:3], first.memberships[30:33])


@RULES
@pytest.mark.parametrize("n_clusters", [4, 9])
def test_with_enough_clusters_each_document_is_its_own(rule, n_clusters):
    result = cluster_by_topics(FOOTBALL[:4], n_clusters, rule=rule)
    assert groups(result.memberships) == true_groups(np.arange(4))


@RULES
def test_a_document_that_shares_no_topic_is_in_no_cluster(rule):
    result = cluster_by_topics([*TEXTS, "A zebra ate my violin.", "Oh, very well."], 3, rule=rule)
    assert not result.memberships[30:].any()


@RULES
def test_overlap_is_an_option(rule):
    texts = [*TEXTS, "The football team visits the space station."]
    crisp, overlapping = (cluster_by_topics(texts, 3, rule=rule, overlap=o) for o in (0, 1))
    assert crisp.clusters_per_document == 1 < overlapping.clusters_per_document


def test_common_topics_can_be_the_name():
    texts = [
        "a dog, a dog, a dog, a dog, a leash, a leash, a leash",
        "a park, a park, a leash, a leash",
    ]
    assert cluster_by_topics(texts, 1, centroid="common").names == ["leash"]


def test_texts_with_no_noun_phrase_get_a_message():
    with pytest.raises(InputError, match="noun phrase"):
        cluster_by_topics(["Oh, very well.", ""], 2)


def test_summaries_quote_different_sentences_of_their_own_clusters():
    texts = [f"{text} {text}" for text in TEXTS]
    summaries = summarize(Sample(Passages(Documents(texts))), LABELS[:, None] == np.arange(3))
    for cluster, summary in enumerate(summaries):
        assert 2 <= len({quote.text for quote in summary}) == len(summary) <= 3
        assert all(quote.text == TEXTS[quote.document] for quote in summary)
        assert all(LABELS[quote.document] == cluster for quote in summary)
    assert "chocolate cake" in " ".join(quote.text for quote in summaries[1])
