"""Topic Tree and Topic Clustering."""

import numpy as np
from Orange.data import Domain, StringVariable
from orangecontrib.text import Corpus
from orangecontrib.text.import_documents import ImportDocuments

from tests.samples import LABELS, TEXTS, groups, lead, table, true_groups
from tests.widgets.bench import (
    COMPARE,
    NAMER,
    TOPICS,
    TREE,
    WEIGHTING,
    choose,
    clustering,
    messages,
)


def topics(bench):
    return list(bench.output(TREE, "Topics").get_column("Topic"))


def test_trees_for_all_documents_for_one_and_for_each_cluster(bench):
    widget = bench.run(TREE, table(subject=LABELS))
    assert {"football team", "chocolate cake"} <= set(topics(bench))
    widget.document_view.selectRow(20)
    bench.settle()
    assert set(topics(bench)) == {"rocket", "astronaut", "space station"}
    choose(widget.controls.scope, 'Each group in "subject"')
    bench.settle()
    assert widget.tree.topLevelItemCount() == 3
    assert set(bench.output(TREE, "Topics").get_column("Tree")) == {"0", "1", "2"}


def test_a_topic_that_is_searched_and_selected_is_highlighted_and_sent(bench):
    widget = bench.run(TREE, table(), cutoff_value=100)
    widget.search.setText("chocolate")
    bench.settle()
    item = widget.tree.topLevelItem(0)
    assert (item.text(0), item.font(0).bold()) == ("chocolate cake", True)
    item.setSelected(True)
    bench.settle()
    assert bench.output(TREE, "Selected Data").documents == [t for t in TEXTS if "chocolate" in t]
    assert "background-color:rgba(255,200,0" in widget.text.toHtml()


def test_the_title_column_weighs_more(bench):
    variables = [StringVariable("body"), StringVariable("title")]
    metas = np.array([["a goat, a goat, a cow", "a cow"]], object)
    data = Corpus.from_numpy(
        Domain([], metas=variables), np.empty((1, 0)), metas=metas, text_features=variables
    )
    bench.run(TREE, data, cutoff_rule="count", cutoff_value=1)
    assert topics(bench) == ["cow"]


def test_the_tags_of_a_corpus_are_used_in_any_language(bench):
    data = table(["Les voitures électriques roulent vite"])
    data.attributes["language"] = "fr"
    assert "complete phrases are used" in messages(
        bench.run(TREE, table(["le prix, le prix"]), "plain", language="fr")
    )
    data.store_tokens([["voiture", "électrique", "rouler", "vite"]])
    data.pos_tags = np.array([["NOUN", "ADJ", "VERB", "ADV"]], object)
    assert not messages(bench.run(TREE, data))
    assert topics(bench) == ["voitures électriques"]


def test_markup_scripts_and_menus_of_imported_files_are_no_topics(bench, tmp_path):
    page = "<html><nav><a href='/'>Home page</a></nav><script>var tracker</script><p>A red fox.</p>"
    (tmp_path / "page.txt").write_text(page, encoding="utf-8")
    bench.run(TREE, ImportDocuments(str(tmp_path)).run()[0])
    assert topics(bench) == ["red fox"]


def test_topics_can_be_names_and_terms(bench):
    data = table(subject=LABELS)
    bench.run(TREE, data)
    bench.after("input", NAMER, meaning="words")
    bench.link(TREE, "Topics", NAMER, "Phrases")
    bench.settle()
    assert list(map(lead, clustering(bench.output(NAMER, "Data")).names)) == [
        "Football team",
        "Chocolate cake",
        "Space station",
    ]
    weighted = bench.result(WEIGHTING, data, unit="topics")
    assert "space station" in weighted.domain
    assert np.allclose(table().transform(weighted.domain).X.toarray(), weighted.X.toarray())


def test_topic_clusters_work_wherever_okms_do(bench):
    widget = bench.run(TOPICS, table(labels=LABELS), n_clusters=3)
    output, names = bench.output(TOPICS, "Data"), bench.output(TOPICS, "Names")
    assert groups(clustering(output).memberships) == true_groups()
    assert [TEXTS[int(row) - 1] for row in names.get_column("Centre row")] == list(
        names.get_column("Centre document")
    )
    bench.after(TOPICS, COMPARE)
    assert bench.output(COMPARE, "Scores")[0]["Method"] == "Topic Clustering"
    for preset in ("Recommended", "As in the paper"):
        choose(widget.presets, preset)
        bench.settle()
        output = bench.output(TOPICS, "Data")
        again = clustering(table().transform(output.domain))
        assert np.array_equal(again.memberships, clustering(output).memberships)
