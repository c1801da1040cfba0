"""Every answer that the lessons state, from the library or from their own workflows."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from orangecontrib.textclustering import (
    TermWeighting,
    cluster_by_topics,
    compare_clusterings,
    complete_phrases,
    extract_topics,
)
from orangecontrib.textclustering.analysis.grades import naming_score
from orangecontrib.textclustering.analysis.scores import f_score
from orangecontrib.textclustering.clusters.estimates import (
    estimate_accuracy,
    estimate_share,
    wilson,
)
from orangecontrib.textclustering.okm import Centres
from tests.widgets.bench import (
    COMPARE,
    EXPLORER,
    GRADES,
    OKM,
    PHRASES,
    STEPS,
    TREE,
    clustering,
    scores,
)
from tests.widgets.exploring import current
from tools.canvas import example


def test_the_whole_chain():
    with example(5) as workflow:
        overlapping, crisp = (
            clustering(workflow.output(t, "Data")) for t in ("Overlapping names", "k-Means names")
        )
        shares, agreements = [], []
        for overlap in (0, 50, 100):
            workflow[OKM].controls.overlap.setValue(overlap)
            workflow.settle()
            shares.append(
                np.mean(workflow.output(OKM, "Data").get_column("Number of clusters") > 1)
            )
            agreements.append(scores(workflow, "Agreement")["k-Means names"])
    assert len(overlapping.names) == len(crisp.names) == 15
    assert any("Cruz" in name for name in overlapping.names)
    assert shares[:2] == [0, pytest.approx(1 / 9, abs=0.02)]
    assert shares[2] > 1 / 3
    assert crisp.sizes.max() / 6444 == pytest.approx(0.5, abs=0.1)
    assert overlapping.sizes.max() < crisp.sizes.max() / 2
    assert max(agreements) < 0.1


def test_weighting():
    counts = np.array([[2, 1, 0, 0], [0, 1, 1, 0], [0, 1, 1, 1]])
    for scheme, cosine in (("presence", 0.5), ("tfidf", 0), ("tf", None), ("idf", None)):
        weighting = TermWeighting(scheme, sublinear=False, unit_length=False).fit(counts)
        weights = weighting.transform(counts)
        assert cosine is None or cosine_similarity(weights)[0, 1] == pytest.approx(cosine)
        assert weighting.transform(2 * counts) == pytest.approx(weights)
    with example(51) as workflow:
        terms = workflow.output("TF×IDF", "Terms")
    in_most = terms.get_column("Documents") == 3
    assert terms.get_column("Documents").max() == 3
    assert set(terms.metas[in_most, 0]) == {"graph", "system", "trees", "user"}
    assert terms.get_column("IDF")[in_most] == pytest.approx(1.099, abs=1e-3)


@pytest.mark.parametrize(("alpha", "stretch"), [(0, (2.5, 7.5)), (2, (3.33, 6.67))])
def test_the_shared_stretch(alpha, stretch):
    line = np.linspace(0, 10, 2001)[:, None]
    both = Centres(np.array([[0.0], [10]]), "euclidean", alpha).place(line)[0].all(axis=1)
    assert line[both, 0][[0, -1]] == pytest.approx(stretch, abs=0.01)


def test_overlap():
    with example(52) as workflow:
        widget, shared = workflow[STEPS], []
        assert widget.result.okm[-1].objective < widget.result.k_means[-1].objective
        widget.controls.own_alpha.click()
        for alpha in (10, 2, 0):
            widget.controls.alpha.setValue(alpha)
            workflow.settle()
            assert f"α = {alpha}." in widget.explanation.text()
            shared.append((widget.result.okm[-1].memberships.sum(axis=1) > 1).sum())
        assert shared == [0, 17, 22]
        widget.move_centres([*widget.first_centres[:2], widget.result.corners[1].tolist()])
        workflow.settle()
        okm, k_means = widget.result.okm[-1], widget.result.k_means[-1]
    assert k_means.costs.centres[2, 1] < okm.costs.rows[:, 1].max() < okm.costs.centres[2, 1]
    assert okm.memberships[okm.memberships[:, 2]].sum(axis=1).min() == 2


def test_phrases():
    def found(texts):
        return {phrase.text for phrase in complete_phrases(texts, min_frequency=2)}

    texts = ["Crude oil prices rose", "Buy crude oil", "Olive oil prices fell"]
    assert found([*texts, "Wheat prices held"]) - found(texts) == {"prices"}
    assert found(["the king of France. " * 3]) == {"king of France"}
    assert found(["Once upon a time"] * 3) == {"time"}
    with example(53) as workflow:
        phrases = set(workflow.output(PHRASES, "Phrases").metas[:, 0])
    assert {"long time", "old woman"} <= phrases
    assert not any("upon a time" in phrase for phrase in phrases)


def test_naming():
    assert f_score(6 / 10, 6 / 10) == pytest.approx(0.6)
    assert naming_score(np.bincount([2, 2, 1, 0]) / 4) == 0.625
    with example(54) as workflow:
        ours, thesis = (
            clustering(workflow.output(t, "Data")) for t in ("Our rule", "Thesis's rule")
        )
        graded = sorted(item.name.lower() for item in workflow[GRADES].items)
    assert set(graded) == {name.lower() for name in (*ours.names, *thesis.names)}
    assert any(" and " in name for name in ours.names)
    assert not any(", " in name for name in thesis.names)


def test_evaluation():
    assert compare_clusterings([[1]] * 3, np.eye(3))["pairwise_recall"] == 0
    with example(55) as workflow:
        kappa, recall, nmi = (scores(workflow, title) for title in ("Kappa", "Pairwise R", "NMI"))
        assert scores(workflow, "Unclustered")["OKM"] == pytest.approx(0.1, abs=0.03)
        verdicts = workflow[COMPARE].result.comparison.verdicts("Kappa")
    assert kappa["OKM"] < kappa["No overlap"] + 0.005
    assert any(
        line.startswith('"No overlap" leads "Random start"') and "start and overlap" in line
        for line in verdicts
    )
    assert sum('"OKM"' in line and line.endswith(" alone.") for line in verdicts) == 3
    assert np.isnan(nmi["OKM"])
    assert max(recall, key=recall.get) == "All in one cluster"


def test_topic_trees():
    assert 2 * extract_topics("We need oil, but oil prices rose.")[1].weight - 1 == pytest.approx(
        0.56, abs=0.01
    )
    texts = ["the oil price", "the oil export"]
    by_whole, by_words = (cluster_by_topics(texts, 1, rule=rule) for rule in ("paper", "words"))
    assert (by_whole.sizes[0], by_words.sizes[0]) == (1, 2)
    with example(56) as workflow:
        king, modularity = workflow[TREE].tree.topLevelItem(0), scores(workflow, "Modularity")
        assert (king.text(0), king.child(0).text(0)) == ("king", "king’s daughter")
    assert modularity["Words of topics"] > 2 * modularity["Paper's rule"]


def test_meaning():
    with example(57) as workflow:
        hits = []
        for query in ("doctors", "~doctors"):
            workflow[EXPLORER].search.setText(query)
            workflow.settle()
            hits.append(workflow.output(EXPLORER, "Selected Data").documents)
        agreement, modularity = scores(workflow, "Agreement"), scores(workflow, "Modularity")
    assert len(hits[0]) < len(hits[1])
    assert any("nurse" in text.lower() for text in hits[1])
    assert max(agreement, key=agreement.get) == "Words and meaning"
    assert max(modularity, key=modularity.get) == "Words"


def test_two_kinds_of_overlap():
    with example(58) as workflow:
        clusters = scores(workflow, "Per document")
    assert clusters["Within only"] > 1
    series = [clusters[title] for title in ("No overlap", "Between only", "Both kinds")]
    assert series == pytest.approx([1, 1.11, 1.15], abs=0.01)


@pytest.mark.parametrize(("missed", "share", "recall"), [(6, 0.24, 0.75), (12, 0.3, 0.6)])
def test_measuring(missed, share, recall):
    predicted = np.arange(100) < 20
    truth = (np.arange(100) < 18) | (np.arange(100) >= 100 - missed)
    members = np.append(predicted, np.arange(900) < 180)
    given = members, np.append(truth, [np.nan] * 900), np.ones(1000), np.arange(1000) < 100
    found = estimate_share(*given)[0], *estimate_accuracy(*given)
    assert found == pytest.approx((share, 0.9, recall))
    narrow, wide = (np.diff(wilson(share, size))[0] for size in (400, 100))
    assert narrow == pytest.approx(wide / 2, rel=0.03)


def test_measuring_on_the_canvas_moves_only_the_sample():
    with example(59) as workflow:
        widget, before = workflow[EXPLORER], current(workflow).memberships
        widget.pages.setCurrentWidget(widget.check_pane)
        widget.check_pane.measure.click()
        for _ in range(3):
            workflow.settle()
            widget.check_pane.confirmed.emit()
        assert current(workflow).measured.sum() == 3
        others = ~current(workflow).decided()
        assert np.array_equal(current(workflow).memberships[others], before[others])
