"""Term Weighting, Overlapping K-Means, Complete Phrase Extractor and Cluster Namer."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus, preprocess
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.textclustering import OverlappingKMeans, cluster_documents
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import (
    BOTH,
    LABELS,
    NAMES,
    TEXTS,
    groups,
    leads,
    plain_table,
    posts,
    table,
    true_groups,
)
from tests.widgets.bench import (
    EXPLORER,
    NAMER,
    OKM,
    PHRASES,
    WEIGHTING,
    choose,
    clustering,
    messages,
)


def preprocessed(corpus):
    steps = [
        preprocess.LowercaseTransformer(),
        preprocess.RegexpTokenizer(r"\w+"),
        preprocess.RegexpFilter("^(the|a|and|in|cake)$"),
        preprocess.PorterStemmer(),
        preprocess.FrequencyFilter(min_df=2),
    ]
    return preprocess.PreprocessorList(steps)(corpus)


def term_names(data):
    return [variable.name for variable in data.domain.attributes]


@pytest.mark.parametrize("make", [table, plain_table])
def test_the_chain_gives_what_the_library_gives(bench, make):
    texts = posts()[0]
    data = make(texts)
    bench.run(OKM, data, n_clusters=5)
    bench.after(OKM, NAMER)
    output, expected = bench.output(NAMER, "Data"), cluster_documents(texts, 5)
    assert type(output) is type(data)
    assert np.array_equal(output.ids, data.ids)
    assert not output.domain.attributes
    assert list(output.domain["Cluster"].values) == expected.names
    assert np.array_equal(clustering(output).memberships, expected.memberships)
    assert np.array_equal(clustering(output).strongest, expected.strongest)
    assert list(bench.output(NAMER, "Names").get_column("Name")) == expected.names


def test_whole_documents_are_a_choice(bench):
    widget, texts = bench.run(OKM, table(posts()[0]), n_clusters=5), posts()[0]
    assert "passages" in widget.source_note.text()
    choose(widget.controls.units, "Whole documents")
    bench.settle()
    expected = cluster_documents(texts, 5, passages=False).memberships
    assert np.array_equal(clustering(bench.output(OKM, "Data")).memberships, expected)


def test_term_columns_get_exact_okm(bench):
    weighted = bench.result(WEIGHTING, table(posts()[0]))
    expected = OverlappingKMeans(5).fit(weighted.X).memberships_
    assert np.array_equal(
        clustering(bench.result(OKM, weighted, n_clusters=5)).memberships, expected
    )


def test_a_column_of_codes_codes_the_other_rows(bench):
    codes = [None if row % 2 else "ABC"[row // 10] for row in range(30)]
    widget = bench.run(OKM, table(Code=codes), meaning="default")
    next(each for each in widget.controls.codes.menu().actions() if each.text() == "Code").trigger()
    bench.settle()
    found = clustering(bench.result(EXPLORER, bench.output(OKM, "Data")))
    assert found.names == ["A", "B", "C"]
    assert (found.strongest == np.arange(30) // 10).mean() > 0.85


def test_weights_stay_sparse_and_follow_the_thesis_in_one_choice(bench):
    widget = bench.run(WEIGHTING, table(["cats chase cats", "dogs chase"]))
    choose(widget.presets, "As in the thesis")
    bench.settle()
    output = bench.output(WEIGHTING, "Data")
    assert sp.issparse(output.X)
    assert term_names(output) == ["cats", "chase", "dogs"]
    assert np.allclose(output.X.toarray(), [[2 / 3, 1 / 3, 0], [0, 0.5, 0.5]])
    assert output.domain["dogs"].attributes["_idf"] == pytest.approx(np.log(2))
    assert list(bench.output(WEIGHTING, "Terms").get_column("Occurrences")) == [2, 2, 1]
    assert "Σ" in widget.formula.text()
    widget.document_spin.setValue(2)
    assert list(widget.preview.columns[0].values) == ["chase", "dogs"]
    widget.controls.max_terms.setValue(2)
    bench.settle()
    assert term_names(bench.output(WEIGHTING, "Data")) == ["cats", "chase"]
    assert widget.presets.currentText() == "Custom"


def test_terms_can_be_sorted_and_searched(bench):
    widget = bench.run(WEIGHTING, table())
    view = widget.terms_view
    view.horizontalHeader().setSortIndicator(0, Qt.AscendingOrder)
    widget.search.setText("GOAL")
    assert [view.columns[0].values[row] for row in view.shown_rows] == ["goal", "goalkeeper"]


def test_a_table_of_counts_is_reweighted(bench):
    counts = Table.from_numpy(None, np.array([[3.0, 1], [np.nan, 2]]))
    options = {"scheme": "tf", "sublinear": False, "unit_length": False, "min_documents": 1}
    assert bench.result(WEIGHTING, counts, **options).X.toarray().tolist() == [[0.75, 0.25], [0, 1]]
    negative = Table.from_numpy(None, -np.eye(2))
    assert "negative" in messages(bench.run(WEIGHTING, negative))


def test_counts_of_bag_of_words_are_weighted_before_clustering(bench):
    counted = BowVectorizer().transform(preprocessed(table()))
    assert (
        groups(clustering(bench.result(OKM, counted, n_clusters=3, overlap=0)).memberships)
        == true_groups()
    )
    assert term_names(bench.result(WEIGHTING, counted)) == term_names(counted)


def test_the_tokens_of_preprocess_text_are_respected(bench):
    corpus = preprocessed(table())
    bench.run(WEIGHTING, corpus)
    output = bench.output(WEIGHTING, "Data")
    assert set(term_names(output)) == {token for row in corpus.tokens for token in row}
    assert list(map(sorted, output.tokens)) == list(map(sorted, corpus.tokens))
    assert np.allclose(table().transform(output.domain).X.toarray(), output.X.toarray())
    bench.after(WEIGHTING, OKM, n_clusters=3)
    bench.after(OKM, NAMER)
    assert "cake" not in " ".join(clustering(bench.output(NAMER, "Data")).names)


@pytest.mark.parametrize("weighted_first", [False, True])
def test_apply_domain_puts_new_texts_in_the_named_clusters(bench, weighted_first):
    data = bench.result(WEIGHTING, table()) if weighted_first else table()
    named = pickle.loads(
        pickle.dumps(bench.result(NAMER, bench.result(OKM, data), keep_terms=True))
    )
    bench.add("Apply Domain")
    bench.link(bench.source(named), "Data", "Apply Domain", "Template Data")
    new = table(["A rocket in orbit", "zebras juggle", BOTH, *TEXTS])
    bench.link(bench.source(new), "Data", "Apply Domain", "Data")
    bench.settle()
    placed = bench.output("Apply Domain", "Transformed Data")
    assert str(placed[0]["Cluster"]).startswith("Space station")
    assert clustering(placed).memberships[:3].sum(axis=1).tolist() == [1, 0, 2]
    assert np.array_equal(clustering(placed).strengths[3:], clustering(named).strengths)
    assert sp.issparse(placed.X) == weighted_first


def test_the_runners_up_count_the_cluster_of_non_answers_too(bench):
    widget = bench.run(OKM, table([*TEXTS, *["n/a", "none", "no comment"] * 2]))
    chosen, _, runners_up = widget.summary.text().partition(")")[0].partition("runners-up: ")
    assert chosen.startswith("4 clusters")
    assert "5" in runners_up.split(", ")
    assert "4" not in runners_up.split(", ")


def test_okm_shows_and_sends_its_result(bench):
    widget = bench.run(OKM, table([*TEXTS, BOTH, "", "?"]))
    assert "3 clusters, chosen automatically" in widget.summary.text()
    assert "2 documents are in no cluster" in messages(widget)
    assert widget.view.columns[1].values.tolist() == [11, 11, 10]
    output, long = bench.output(OKM, "Data"), bench.output(OKM, "Memberships")
    assert np.isnan(output.get_column("Cluster").astype(float)[-2:]).all()
    assert [str(row["Fit"]) for row in output[-3:]] == ["good", "no cluster", "no cluster"]
    assert term_names(long) == ["Document", "Cluster", "Strength"]
    assert long.get_column("Document").tolist() == [*range(1, 32), 31]
    assert len(bench.output(OKM, "Centroids")) == 3
    choose(widget.presets, "As in the thesis")
    choose(widget.controls.distance, "Euclidean")
    bench.settle()
    assert (
        widget.result.clustering.estimator.overlap_penalty_,
        widget.result.clustering.estimator.init,
    ) == (0, "random")
    assert not clustering(bench.output(OKM, "Data")).memberships[-2:].any()


def test_numbers_with_gaps_categories_and_a_constant_are_clustered(bench):
    iris = Table("iris")
    numbers = np.column_stack((iris.X, np.ones(150), np.full(150, np.nan), iris.Y == 0))
    numbers[::10, 0] = np.nan
    more = [ContinuousVariable("same"), ContinuousVariable("gaps"), DiscreteVariable("c", "ab")]
    data = Table.from_numpy(Domain([*iris.domain.attributes, *more]), numbers)
    widget = bench.run(OKM, data, n_clusters=2, overlap=0)
    output = bench.output(OKM, "Data")
    assert "euclidean" in widget.source_note.text()
    assert groups(clustering(output).memberships) == true_groups(iris.Y == 0)
    assert bench.output(OKM, "Centroids").X[1, 2] == pytest.approx(iris.X[:50, 2].mean())
    assert np.array_equal(data[:9].transform(output.domain).get_column("Cluster"), np.ones(9))


def test_embeddings_come_before_the_text_unless_the_user_says_otherwise(bench):
    variables = [ContinuousVariable(f"Dim{i}") for i in range(8)]
    for variable in variables:
        variable.attributes["embedding-feature"] = True
    random, halves = np.random.default_rng(0), np.arange(30) % 2
    vectors = 1 + 3 * random.normal(size=(2, 8))[halves] + random.normal(0, 0.2, (30, 8))
    widget = bench.run(OKM, rebuild(table(), features=(variables, vectors)), n_clusters=2)
    assert groups(clustering(bench.output(OKM, "Data")).memberships) == true_groups(halves)
    choose(widget.controls.source, "text")
    bench.settle()
    assert widget.source_note.text().startswith("Words of text")


def test_no_column_is_lost_or_clustered_by_mistake(bench):
    classes = [DiscreteVariable(name, "ab") for name in ("one", "two")]
    domain = Domain([ContinuousVariable("likes")], classes, [StringVariable("text")])
    texts = [f"{text} text Cluster likes" if i % 2 else text for i, text in enumerate(TEXTS)]
    likes = np.random.default_rng(0).random((30, 1)) * 1e6
    data = Corpus.from_numpy(domain, likes, np.zeros((30, 2)), np.array(texts, object)[:, None])
    weighted = bench.result(WEIGHTING, data)
    twice = bench.result(OKM, bench.result(OKM, weighted, n_clusters=2), n_clusters=3, overlap=0)
    named = bench.result(NAMER, twice)
    assert groups(clustering(named).memberships) == true_groups()
    assert np.array_equal(named.get_column("likes"), likes[:, 0])
    assert named.domain.class_vars == tuple(classes)
    assert named.domain["Cluster"].values == ("C1", "C2")
    assert leads(named.domain["Cluster (1)"].values) == NAMES
    direct = bench.result(OKM, data, n_clusters=3, overlap=0)
    assert groups(clustering(direct).memberships) == true_groups()


def test_a_column_of_ids_is_not_taken_for_the_text(bench):
    metas = np.array([[f"hr{1000 + i}-110", text] for i, text in enumerate(TEXTS)], object)
    domain = Domain([], metas=[StringVariable("id"), StringVariable("body")])
    widget = bench.run(
        OKM, Corpus.from_numpy(domain, np.empty((30, 0)), metas=metas, language="hr")
    )
    assert '"body" was used' in messages(widget)
    assert leads(clustering(bench.result(NAMER, bench.output(OKM, "Data"))).names) == NAMES


def test_a_categorical_column_can_be_the_text_all_the_way_down(bench):
    data = table(TEXTS[:20], answer=["high prices", "slow delivery"] * 10)
    clustered = bench.result(OKM, data, source="text:answer")
    assert leads(clustering(bench.result(NAMER, clustered)).names) == {
        "High prices",
        "Slow delivery",
    }


def test_too_many_clusters_says_what_to_do(bench):
    widget = bench.run(OKM, table(TEXTS[::10] * 4), n_clusters=9)
    assert "Lower the number of clusters" in messages(widget)
    assert clustering(bench.output(OKM, "Data")).sizes.tolist() == [4, 4, 4]


def test_selected_phrases_are_shown_in_context_and_send_their_documents(bench):
    widget = bench.run(PHRASES, table(), min_words=2)
    phrases = bench.output(PHRASES, "Phrases")
    assert set(phrases.get_column("Phrase")) >= set(map(str.lower, NAMES))
    widget.search.setText("chocolate")
    widget.view.selectRow(0)
    bench.settle()
    expected = [text for text in TEXTS if "chocolate cake" in text]
    assert bench.output(PHRASES, "Selected Data").documents == expected
    assert "then bake the chocolate cake in the oven" in widget.context.toPlainText()
    row = list(phrases.get_column("Phrase")).index("chocolate cake")
    assert phrases.X[row].tolist() == [5, 5, 2]


@pytest.mark.parametrize("kind", ["class", "labels", "topics", "k-Means", "Louvain Clustering"])
def test_any_clustering_is_named(bench, kind):
    if kind == "class":
        data = table(subject=LABELS)
    elif kind == "labels":
        data = table([*TEXTS, BOTH], labels=[*LABELS, "0;1"])
    elif kind == "topics":
        weights = np.eye(3)[LABELS] * 0.7 + 0.1
        data = rebuild(
            table(), features=([ContinuousVariable(f"Topic {i}") for i in "123"], weights)
        )
    else:
        options = (
            {"k": 3}
            if kind == "k-Means"
            else {"k_neighbors": 5, "apply_pca": True, "normalize": False, "auto_commit": True}
        )
        data = bench.result(kind, bench.result(WEIGHTING, table()), **options)
    named = bench.result(NAMER, data)
    assert len(NAMES & leads(clustering(named).names)) >= 2
    assert np.array_equal(clustering(named).memberships, clustering(data).memberships)
    assert "Cluster (1)" not in named.domain
    assert all(v.name in named.domain for v in data.domain.metas)


def test_centroids_and_phrases_are_used_if_they_fit(bench):
    bench.run(OKM, table())
    bench.after("input", PHRASES, min_words=2)
    namer = bench.after(OKM, NAMER, rule="thesis")
    bench.link(PHRASES, "Phrases", NAMER, "Phrases")
    link = bench.link(OKM, "Centroids", NAMER, "Centroids")
    bench.settle()
    assert not messages(namer)
    assert all(" " in name for name in clustering(bench.output(NAMER, "Data")).names)
    bench.scheme.remove_link(link)
    bench.link(bench.source(Table("iris")), "Data", NAMER, "Centroids")
    bench.settle()
    assert "centroids belong to other clusters" in messages(namer)


def test_selected_clusters_send_a_shared_document_once(bench):
    widget = bench.run(NAMER, bench.result(OKM, table([*TEXTS, BOTH])))
    widget.view.selectAll()
    bench.settle()
    assert len(bench.output(NAMER, "Selected Data")) == 31
    assert "[" in bench.output(NAMER, "Names").get_column("Summary")[0]


def test_sampled_rows_keep_their_own_words_and_clusters(bench):
    rows = [25, 3, 14, 4, 15, 26]
    named = bench.result(NAMER, bench.result(OKM, bench.result(WEIGHTING, table()))[rows])
    assert named.documents == [TEXTS[row] for row in rows]
    assert groups(clustering(named).memberships) == true_groups(LABELS[rows])


def test_banned_words_are_read_as_windows_saves_them(bench, tmp_path):
    widget = bench.run(NAMER, table(subject=LABELS))
    (tmp_path / "ban.txt").write_bytes("\ufeffTeams\r\ncake\r\n\r\nstation\r\n".encode())
    widget.load_banned_words(str(tmp_path / "ban.txt"))
    bench.settle()
    result = clustering(bench.output(NAMER, "Data"))
    assert not {"team", "cake", "station"} & set(" ".join(result.names).replace(",", "").split())
    assert groups(result.memberships) == true_groups()
    (tmp_path / "ban.txt").write_bytes("café".encode("cp1252"))
    widget.load_banned_words(str(tmp_path / "ban.txt"))
    assert "UTF-8" in messages(widget)
