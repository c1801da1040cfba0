"""The preprocessors and vectorizers of orange3-text before our widgets, and its consumers after."""

import threading

import numpy as np
import pytest
from orangecontrib.text import preprocess as pre
from orangecontrib.text import tag, topics
from orangecontrib.text.vectorization import BowVectorizer, SimhashVectorizer
from threadpoolctl import threadpool_info

from orangecontrib.textclustering.base.threads import one_thread
from tests.samples import BAKING, FOOTBALL, SPACE, TEXTS, table
from tests.widgets.bench import EXPLORER, NAMER, OKM, TREE, WEIGHTING, clustering


class Nouns:
    """A tagger's model that needs no download."""

    def tag_sents(self, rows):
        return [[(word, "NN" if len(word) > 3 else "DT") for word in row] for row in rows]


WORDS = [pre.LowercaseTransformer(), pre.RegexpTokenizer()]
STEPS = {
    "none": [],
    "transformers": [
        pre.HtmlTransformer(),
        pre.UrlRemover(),
        pre.StripAccentsTransformer(),
        *WORDS,
    ],
    "word and punctuation": [pre.WordPunctTokenizer()],
    "whitespace": [pre.WhitespaceTokenizer()],
    "tweet": [pre.TweetTokenizer()],
    "stemmer alone": [pre.PorterStemmer()],
    "snowball": [*WORDS, pre.SnowballStemmer("en")],
    "lemmagen": [*WORDS, pre.LemmagenLemmatizer("en")],
    "filters": [*WORDS, pre.NumbersFilter(), pre.WithNumbersFilter(), pre.RegexpFilter("^the$")],
    "frequency": [pre.FrequencyFilter(min_df=2), pre.MostFrequentTokensFilter(60)],
    "n-grams": [*WORDS, pre.NGrams((1, 2))],
    "tags": [*WORDS, tag.POSTagger(Nouns())],
    "tag filter": [*WORDS, tag.POSTagger(Nouns()), pre.PosTagFilter("NN"), pre.NGrams((1, 2))],
}


@pytest.mark.parametrize("vectorizer", [None, BowVectorizer(), SimhashVectorizer()], ids=type)
@pytest.mark.parametrize("steps", STEPS)
def test_the_same_texts_get_the_same_terms_and_clusters_again(bench, steps, vectorizer):
    corpus = pre.PreprocessorList(STEPS[steps])(table())
    plain = bench.result(WEIGHTING, corpus, source="text:text")
    corpus = vectorizer.transform(corpus) if vectorizer else corpus
    weighted = bench.result(WEIGHTING, corpus, source="text:text")
    assert np.allclose(weighted.X.toarray(), plain.X.toarray())
    assert np.allclose(table().transform(weighted.domain).X.toarray(), weighted.X.toarray())
    named = bench.result(NAMER, bench.result(OKM, weighted, n_clusters=3))
    assert not {"C1", "C2", "C3"} & set(clustering(named).names)
    again = clustering(table().transform(named.domain))
    assert np.array_equal(again.memberships, clustering(named).memberships)


@pytest.mark.parametrize("steps", ["none", "snowball", "n-grams", "tags"])
@pytest.mark.parametrize("unit", ["words", "topics"])
def test_topic_modelling_shows_each_topics_own_words(bench, steps, unit):
    texts = [text.replace("Knead", "The baker’s text") for text in TEXTS] * 2
    weighted = bench.result(WEIGHTING, pre.PreprocessorList(STEPS[steps])(table(texts)), unit=unit)
    rows, dictionary = topics.topics.infer_ngrams_corpus(weighted, return_dict=True)
    names = [variable.name for variable in weighted.domain.attributes]
    for row, weights in zip(rows, weighted.X.toarray(), strict=True):
        assert {dictionary[i]: w for i, w in row} == {
            n: w for n, w in zip(names, weights, strict=True) if w
        }


@pytest.mark.parametrize("sender", [WEIGHTING, OKM, NAMER, EXPLORER])
def test_the_consumers_of_a_corpus_take_ours(bench, sender):
    bench.run(WEIGHTING, table(FOOTBALL + BAKING + SPACE))
    for before, name in ((WEIGHTING, OKM), (OKM, NAMER), (NAMER, EXPLORER)):
        bench.after(before, name)
    for name in ("Word Cloud", "Corpus Viewer", "Concordance", "Bag of Words", "Statistics", TREE):
        bench.after(sender, name)
    bench.after(sender, "Topic Modelling")
    assert not bench.errors()
    assert len(bench.output("Topic Modelling", "Corpus")) == 30


def test_the_thread_limit_is_lifted_by_whichever_thread_ends_last():
    def counts():
        return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]

    before, entered, go_on = counts(), threading.Event(), threading.Event()

    def work():
        with one_thread():
            entered.set()
            go_on.wait(30)

    thread = threading.Thread(target=work)
    with one_thread():
        thread.start()
        entered.wait(30)
    go_on.set()
    thread.join()
    assert counts() == before
