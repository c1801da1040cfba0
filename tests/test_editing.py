"""Known clusters, corrections, the tree and search, in the library."""

import numpy as np
import pytest

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents
from tests.samples import LABELS, TEXTS, by_words_fails, groups, posts, true_groups


@pytest.fixture(scope="module")
def result():
    found = cluster_documents(TEXTS)
    for row, name in ((0, "ball"), (10, "cake"), (20, "space")):
        found = found.rename(found.ids[found.strongest[row]], name)
    return found


def rows(flags):
    return np.flatnonzero(flags).tolist()


@by_words_fails("seven of ten texts share a word with the definition")
def test_known_clusters_come_first_and_the_others_are_found(meaning):
    found = cluster_documents(TEXTS, known={"Space": ["rocket"], "Football": []}, meaning=meaning)
    assert found.names[:2] == ["Space", "Football"]
    for members, label in zip(found.memberships.T, (2, 0), strict=False):
        assert set(LABELS[members]) == {label}
        assert members.sum() >= 8
    assert found.memberships[LABELS == 1, 2:].any(axis=1).all()


@by_words_fails("a name alone finds a quarter of its subject")
def test_a_known_cluster_takes_over_no_other_subject(meaning):
    texts, labels = posts()
    advice = "$" if meaning else ".*give keywords"
    with pytest.warns(DataNotice, match=f'No document matches "knitting".{advice}'):
        found = cluster_documents(texts, 2, known={"hockey": [], "knitting": []}, meaning=meaning)
    assert found.names == ["hockey", "knitting"]
    assert found.memberships[labels == 0, 0].mean() > 0.7
    assert found.memberships[labels != 0].sum() <= 3


def test_the_number_of_clusters_is_the_total():
    assert len(cluster_documents(TEXTS, 3, known={"cake": []}).names) == 3
    with pytest.raises(InputError, match="2 clusters are known"):
        cluster_documents(TEXTS, 1, known={"cake": [], "rocket": []})


def test_a_correction_stays_and_teaches_at_once():
    texts, labels = posts()
    before = cluster_documents(texts, 2)
    other, label = before.ids[1], np.bincount(labels[before.memberships[:, 0]]).argmax()
    wrong = rows(before.memberships[:, 0] & (labels == label))[::2]
    after = before.move(wrong, other)
    alike = ~np.isin(np.arange(len(texts)), wrong) & (labels == label)
    assert rows(after.decided(other)) == wrong
    assert after.members(other)[wrong].all()
    assert after.members(other)[alike].mean() > before.members(other)[alike].mean() + 0.3
    assert np.array_equal(after.predict(texts), after.memberships)


def test_adding_keeps_other_clusters_and_a_decision_outlives_merging_and_splitting(result):
    added = result.add([0], "space").remove([21], "space")
    assert added.memberships[0].sum() == 2
    merged = added.merge(["space", "cake"]).split("space")
    assert merged.members("space")[[0, 21]].tolist() == [True, False]
    assert rows(merged.decided()) == [0, 21]


def test_strictness_moves_the_edge_but_not_what_the_user_placed():
    found = cluster_documents(posts()[0], 3)
    weakest = found.doubtful(0)[0]
    found = found.confirm([weakest])
    sizes = [found.with_strictness(0, value).sizes[0] for value in (-1, 0, 1)]
    assert sizes[0] > sizes[1] == found.sizes[0] > sizes[2]
    assert found.with_strictness(0, 1).members(0)[weakest]


def test_the_most_doubtful_members_are_those_that_barely_belong(result):
    order = result.doubtful("ball")
    assert sorted(order) == list(range(10))
    assert (np.diff(result.placement.margins(result.cluster("ball"))[order]) >= 0).all()


def test_a_split_makes_as_many_children_as_there_are_subjects_and_keeps_the_parent(result):
    split = result.merge(["ball", "cake", "space"]).split("ball")
    assert split.names == ["ball"]
    assert groups(split.subclusters.memberships) == true_groups()
    assert split.subclusters.parents.tolist() == [0, 0, 0]


def test_clusters_can_be_grouped_and_moved(result):
    grouped = result.group(["ball", "cake"])
    assert sorted(grouped.sizes) == [10, 20]
    assert sorted(grouped.move_under(["cake"], "space").sizes) == [10, 20]
    assert grouped.move_under(["cake"], "space").members("space").sum() == 20
    assert sorted(grouped.move_under(["ball", "cake"], None).names) == ["ball", "cake", "space"]


def test_the_documents_in_no_cluster_can_be_clustered(result):
    again = result.discard(["ball", "cake"]).cluster_rest()
    assert groups(again.memberships) == true_groups()


def test_an_ignored_word_neither_names_nor_attracts():
    found = cluster_documents(TEXTS).ignore(["Cakes"])
    assert "cake" not in " ".join(found.names)
    assert not found.predict(["cake", "flour"])[0].any()


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("Telescopes", [23, 26, 29]),
        ("telescope moon", [26, 29]),
        ("telescope NOT moon", [23]),
        ("telescope -moon", [23]),
        ("planet OR cargo", [23, 26, 27]),
        ("planet or cargo", [23, 26, 27]),
        ("telescope and moon", [26, 29]),
        ('planet "or" cargo', []),
        ('"hot ovens"', [11]),
        ('"oven hot"', []),
        ("tele", []),
    ],
)
def test_search(result, query, hits):
    assert rows(result.search(query)) == hits


def test_splitting_a_group_would_lose_its_parts_and_is_refused(result):
    grouped = result.group(["ball", "cake"])
    with pytest.raises(InputError, match="Split those instead"):
        grouped.split(grouped.cluster("ball").parent)


def test_an_ignored_word_is_not_learnt_again(result):
    taught = result.ignore(["rocket"]).add([20, 22, 25], "cake")
    assert not taught.place(["rocket", "cake"]).strengths[0].any()


def test_the_strictest_cluster_keeps_its_usual_members():
    found = cluster_documents([*TEXTS, *["No comment"] * 20])
    assert found.with_strictness(found.ids[0], 1).sizes[0] == 20


def test_a_search_by_meaning_has_the_hits_of_its_words_too():
    found = cluster_documents([*TEXTS, "fuel"], meaning=True)
    assert (found.search("~fuel") >= found.search("fuel")).all()


def test_a_document_in_no_cluster_can_be_taken_out_of_all():
    result = cluster_documents([*TEXTS, ""]).move([30], [])
    assert np.flatnonzero(result.decided()).tolist() == [30]
