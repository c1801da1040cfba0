"""What a newcomer meets in Cluster Explorer."""

import numpy as np
import pytest
from AnyQt.QtWidgets import QAbstractButton, QGraphicsSimpleTextItem, QGraphicsTextItem, QLabel
from huggingface_hub import constants
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.textclustering.session import study
from orangecontrib.textclustering.widgets.owexplorer import INTERSECTIONS, MAP, SHARES
from tests.samples import TEXTS, groups, plain_table, posts, table, true_groups
from tests.widgets.bench import EXPLORER, OKM, choose, clustering, messages
from tests.widgets.exploring import add_clusters, pick, press, reopened, shown, type_name

SIDES = np.arange(30) % 2


@pytest.mark.parametrize("meaning", ["", "words"])
def test_plain_texts_get_the_clusters_of_overlapping_k_means(bench, meaning):
    data = plain_table(posts(each=12)[0], service=np.arange(36) % 2)
    direct = clustering(bench.result(EXPLORER, data, meaning=meaning))
    chained = clustering(bench.result(EXPLORER, bench.result(OKM, data, meaning=meaning)))
    assert direct.names == chained.names
    assert np.array_equal(direct.strengths, chained.strengths)


def test_a_column_of_categories_is_a_choice(bench):
    widget = bench.run(EXPLORER, table(service=SIDES), meaning="words")
    assert groups(shown(bench).memberships) == true_groups()
    choose(widget.controls.clustering, "service")
    assert groups(shown(bench).memberships) == true_groups(SIDES)


def test_the_clusters_of_other_methods_are_read_unless_the_user_asks_for_new_ones(bench):
    widget = bench.run(EXPLORER, table(Cluster=SIDES), meaning="words")
    assert groups(shown(bench).memberships) == true_groups(SIDES)
    choose(widget.controls.clustering, "Find them in the texts")
    assert groups(shown(bench).memberships) == true_groups()


def test_an_older_workflow_goes_on_reading_its_categories(bench):
    bench.run(EXPLORER, table(service=SIDES), __version__=2)
    assert groups(shown(bench).memberships) == true_groups(SIDES)
    reopened(bench, table(service=SIDES))
    assert groups(shown(bench, "reopened").memberships) == true_groups(SIDES)


def test_kept_clusters_take_the_next_batch_without_clustering_it(bench, monkeypatch):
    widget = bench.run(EXPLORER, table(), meaning="words")
    pick(bench, "space")
    type_name(widget, "Mine")
    bench.settle()
    with monkeypatch.context() as patch:
        patch.setattr(study, "OKMJob", None)
        bench.send("input", table(TEXTS[10:]))
    assert shown(bench).sizes[shown(bench).names.index("Mine")] == 10
    assert widget.banner.isHidden()
    press(bench, "Start Over")
    fresh = clustering(bench.result(EXPLORER, table(TEXTS[10:]), meaning="words"))
    assert shown(bench).names == fresh.names
    assert widget.change_bar.isHidden()  # these are other clusters, which nothing has joined
    press(bench, "Undo")
    assert "Mine" in shown(bench).names


def test_without_a_sentence_model_it_clusters_by_words_and_offers_one(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    widget = bench.run(EXPLORER, table())
    assert groups(shown(bench).memberships) == true_groups()
    assert widget.source_note.text().endswith("by words")
    assert widget.offer.button.isVisibleTo(widget)
    assert not messages(widget)


def test_it_opens_calmly_on_the_documents_and_the_shares(bench):
    widget = bench.run(EXPLORER, table(), meaning="words")
    assert widget.tab == SHARES
    assert widget.document_view.isVisibleTo(widget)
    assert widget.shares_chart.isVisibleTo(widget)
    areas = widget.control_tabs, widget.mainArea
    buttons = [each for area in areas for each in area.findChildren(QAbstractButton)]
    assert len([each for each in buttons if each.isVisibleTo(widget) and each.text()]) <= 9
    assert not any("fit" in label.text().split() for label in widget.findChildren(QLabel))
    in_menus = {a for b in widget.buttons.values() if b.menu() for a in b.menu().actions()}
    assert all(
        each in in_menus or title in widget.buttons for title, each in widget.commands.items()
    )


def test_non_answers_come_last(bench):
    texts = ["no comment", "n/a", "No comment."] * 5 + TEXTS
    data = table(texts, Cluster=["a"] * 15 + ["b"] * 20 + ["c"] * 10)
    widget = bench.run(EXPLORER, data)
    assert [item.text(0) for item in widget.tree.rows.values()][1:-1] == ["b", "c", "a"]
    assert [bar.cluster.name for bar in widget.session.view.browsed.figures.bars] == ["b", "c", "a"]
    assert sorted(widget.document_view.shown_rows[-15:]) == list(range(15))


def test_the_tree_scrolls_to_a_new_cluster(bench):
    widget = bench.run(EXPLORER, table(TEXTS * 2, Cluster=[f"c{n}" for n in range(60)]))
    widget.show()
    add_clusters(bench, ["Bread"], alone=False)
    [item] = widget.tree.selectedItems()
    assert item.text(0) == "Bread"
    assert widget.tree.viewport().rect().contains(widget.tree.visualItemRect(item).center())


@pytest.mark.parametrize("count", [5, 20])
def test_long_names_can_be_read_in_full_and_the_map_fits(bench, count):
    names = [
        f"Remarks about the state of the footpaths beside canal number {n}" for n in range(count)
    ]
    flags = np.eye(count)[np.arange(60) % count] + np.eye(count)[np.arange(60) // 12]
    domain = Domain(
        [], [DiscreteVariable(n, ("no", "yes")) for n in names], [StringVariable("text")]
    )
    texts = np.array(TEXTS * 2, object)[:, None]
    widget = bench.run(
        EXPLORER, Table.from_numpy(domain, np.empty((60, 0)), flags.clip(0, 1), texts)
    )
    widget.resize(1350, 700)
    widget.show()
    for tab, view in ((SHARES, widget.shares_chart), (INTERSECTIONS, widget.upset_view)):
        widget.open_tab(tab)
        bench.settle()
        labels = [i for i in view.items() if isinstance(i, QGraphicsTextItem)]
        assert {label.toPlainText() for label in labels} == set(names)
        assert all(
            view.mapFromScene(i.sceneBoundingRect().topRight()).x() < view.width() for i in labels
        )
        assert not any(a.collidesWithItem(b) for a in labels for b in labels if a is not b)
    widget.open_tab(MAP)
    bench.settle()
    view = widget.map_view
    assert (
        view.viewport()
        .rect()
        .contains(view.mapFromScene(view.scene().itemsBoundingRect()).boundingRect())
    )
    assert not any("…" in i.text() for i in view.items() if isinstance(i, QGraphicsSimpleTextItem))
    assert widget.size().width() == 1350
