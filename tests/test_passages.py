"""Documents are in the clusters of their passages, and the passages are the evidence."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.textclustering import Documents, cluster_documents
from orangecontrib.textclustering.text.passages import MAX_PASSAGES, Passages
from tests.samples import BAKING, FOOTBALL, LABELS, SPACE, TEXTS, groups, posts, true_groups

both_ways = pytest.mark.parametrize("meaning", [False, True])


@pytest.fixture(scope="module", params=[False, True], ids=["words", "meaning"])
def result(request):
    found = cluster_documents(TEXTS, 3, meaning=request.param)
    for row, name in ((0, "ball"), (10, "cake"), (20, "space")):
        found = found.rename(found.ids[found.strongest[row]], name)
    return found


def quoted(result, row, cluster):
    return [
        result.placement.texts.texts[row][start:end] for start, end in result.evidence(row, cluster)
    ]


def test_evidence_is_the_passage_about_the_cluster_and_no_other(result):
    placed = result.on([f"{FOOTBALL[3]}  Zebras juggle on Tuesdays.\n{SPACE[1]}"])
    assert quoted(placed, 0, "ball") == [FOOTBALL[3]]
    assert quoted(placed, 0, "space") == [SPACE[1]]
    assert quoted(placed, 0, "cake") == []


def test_a_membership_by_hand_or_by_rule_shows_its_best_passage(result):
    placed = result.on([f"{' '.join(FOOTBALL)} Sugar is dear in Peru."])
    placed = placed.with_strictness("cake", 1)
    assert not placed.members("cake")[0]
    for edited in (placed.add([0], "cake"), placed.with_rule("cake", "Peru")):
        assert quoted(edited, 0, "cake") == ["Sugar is dear in Peru."]


def test_a_long_text_counts_from_start_to_end(result):
    placed = result.on(["\n\n".join(" ".join(part * 4) for part in (FOOTBALL, BAKING, SPACE))])
    assert placed.memberships.all()
    assert len(placed.placement.units) <= MAX_PASSAGES
    assert placed.evidence(0, "space")[-1][1] == len(placed.placement.texts.texts[0])


@both_ways
def test_reviews_cluster_by_their_subjects_and_not_by_their_cities(meaning):
    cities = ["We stayed in Barcelona, Spain.", "A weekend in Amsterdam, Holland."]
    random, parts = np.random.default_rng(0), (FOOTBALL, BAKING, SPACE)
    truth = np.array([np.arange(3) != row % 3 for row in range(90)])
    texts = [
        " ".join([cities[row % 2], *(random.choice(parts[each]) for each in np.flatnonzero(own))])
        for row, own in enumerate(truth)
    ]
    found = cluster_documents(texts, 3, meaning=meaning).memberships
    assert (truth[:, :, None] == found[:, None]).mean(axis=0).max(axis=1).min() > 0.9


def test_whole_documents_are_a_choice_and_are_their_own_evidence():
    found = cluster_documents(TEXTS, 3, passages=False)
    assert groups(found.memberships) == true_groups()
    assert found.evidence(0, found.ids[found.strongest[0]]) == [(0, len(TEXTS[0]))]


def test_no_overlap_holds_through_edits():
    texts = [*TEXTS, *(f"{a} {b}" for a, b in zip(FOOTBALL, BAKING, strict=True))]
    found = cluster_documents(texts, 2, overlap=0)
    edited = found.split(0, 2).add_known({"Coach": ["referee"]}).add_from([1, 11], "Mine")
    for each in (found, edited, edited.subclusters, edited.ungroup(0)):
        assert each.memberships.sum(axis=1).max() == 1


def test_there_is_one_level_with_as_many_clusters_as_subjects():
    things = [f"{a}{b}" for a in "bdfgklmnpr" for b in ("alop", "urix", "endo")]
    found = cluster_documents(
        [f"{thing} {thing}{end}x" for thing in things for end in "abcdefghijkl"]
    )
    assert 25 < len(found.names) == len(found.subclusters.names) <= 30


def test_detail_goes_from_a_third_of_the_clusters_to_three_times_as_many():
    texts = posts(each=100)[0]
    broad, usual, fine = (len(cluster_documents(texts, detail=d).names) for d in (0, 0.5, 1))
    assert (broad, fine) == (max(round(usual / 3), 2), 3 * usual)


def test_a_few_long_documents_do_not_become_a_cluster_each():
    texts, labels = posts(each=25)
    found = cluster_documents(texts, meaning=True)
    assert len(found.names) <= 5
    assert sum(np.bincount(labels[own]).max() for own in found.memberships.T) > 0.85 * len(texts)


@both_ways
def test_things_reviewed_make_the_clusters_and_not_the_praise(meaning):
    opinions = "excellent wonderful great awful terrible horrible".split()
    things = ("breakfast", "pool", "staff")
    frames = ("The {} was {}", "Our {} was really {}")
    texts = [f.format(thing, word) for thing in things for word in opinions for f in frames]
    found = cluster_documents(texts, 3, meaning=meaning)
    assert groups(found.memberships) == true_groups(np.repeat(range(3), 12))


@both_ways
def test_ignored_items_give_way_to_the_themes_across_them(meaning):
    themes = (
        ("My {} had a late delivery", "Late delivery of the {}", "The {} delivery took weeks"),
        ("The {} price is too high", "A high price for a {}", "This {} is not worth its price"),
    )
    items = ("electric steel kettle", "green canvas backpack")
    texts = [frame.format(item) for theme in themes for frame in theme for item in items] * 2
    texts = [f"{text}{'!' * (row > 11)}" for row, text in enumerate(texts)]
    by_item = cluster_documents(texts, 2, meaning=meaning)
    assert groups(by_item.memberships) == true_groups(np.tile([0, 1], 12))
    found = by_item.ignore(items)
    assert groups(found.memberships) == true_groups(np.tile(np.repeat([0, 1], 6), 2))


def test_the_estimator_has_all_that_made_its_fit_among_its_parameters():
    found = cluster_documents(TEXTS, 3, known={"Rockets": []})
    assert found.model.n_clusters == found.model.n_clusters_ == len(found.model.init) == 2
    assert set(LABELS[found.members("Rockets")]) == {2}


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*TEXTS[::3], ", but ", "\n", "<b>", "é😀"]) | st.text(max_size=9)))
def test_passages_are_in_order_within_their_text(pieces):
    text = " ".join(pieces)
    spans = Passages(Documents([text])).spans([0])
    bounds = [bound for span in spans for bound in span]
    assert 1 <= len(spans) <= MAX_PASSAGES
    assert [0, *bounds, len(text)] == sorted([0, *bounds, len(text)])
