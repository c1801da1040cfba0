"""Groups that overlap, waves, and people who have several rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from orangecontrib.textclustering import Clustering, InputError, rank_by_rating
from orangecontrib.textclustering.analysis.differences import in_words
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.analysis.nouns import Nouns
from orangecontrib.textclustering.base.errors import DataNotice
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.tables.group_columns import group_columns, read_groups
from orangecontrib.textclustering.tables.ticks import ticked_options
from orangecontrib.textclustering.text.study import Questions
from tests.analysis.test_by_group import SEEDS, by_group
from tests.samples import plain_table

OPTIONS = ["App", "Branch", "By post, or by fax", "Website"]


def tick_groups(ticks, separator=", "):
    cells = [separator.join(np.compress(row, OPTIONS)) or None for row in ticks]
    return read_groups(plain_table(["text"] * len(cells), how=cells), "how")


def categories(labels, **fields):
    groups = Groups.of_categories("g", list("abcd"[: labels.max() + 1]), labels * 1.0)
    return replace(groups, **fields)


def of_study(memberships, groups, question="", weights=None, texts=()):
    questions = Questions.of(["Like", "Dislike"], len(memberships) // 2)
    base = Base.of(len(memberships), weights, None, questions, question)
    return replace(by_group(memberships, groups, texts=texts), base=base)


@given(SEEDS, st.sampled_from([", ", ",", ";", " | ", "\n"]))
def test_a_tick_all_column_has_each_person_in_each_option_ticked(seed, separator):
    ticks = np.random.default_rng(seed).random((80, 4)) < 0.4
    ticks[:5] = np.eye(5, 4)
    groups = tick_groups(ticks, separator)
    assert sorted(groups.names) == ["(missing)", *OPTIONS]
    for option, own in zip(OPTIONS, ticks.T, strict=True):
        assert np.array_equal(groups.documents(groups.names.index(option)), own)


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes, definitely", "Yes, to some extent", "No", "Yes"],
        ["Leeds, UK", "York, UK", "UK", "Paris, France"],
        ["Under £10,000", "£10,000 to £19,999", "£20,000 or more"],
        ["Smith, Ann", "Smith, Bob", "Jones, Ann"],
    ],
)
def test_labels_with_commas_are_no_ticks(cells):
    assert ticked_options(Counter(cells * 5)) is None


def test_numbered_ticks_and_long_lists_are_groups_too():
    groups = read_groups(plain_table(["t"] * 6, how=["1", "2", "3", "1,2", "1,2,3", "2,3"]), "how")
    assert (groups.names, groups.sizes.tolist(), groups.notices) == (["1", "2", "3"], [3, 4, 3], ())
    options = [f"The rather long option with the letter {letter}" for letter in "ABCDEFGHIJ"]
    ticks = np.random.default_rng(0).random((100, 10)) < 0.3
    data = plain_table(["; ".join(np.compress(row, options)) for row in ticks])
    assert [each.name for each in group_columns(data)] == ["text"]
    assert read_groups(data, "text").sizes[:10].tolist() == ticks.sum(axis=0).tolist()


def test_an_option_is_tested_against_those_who_did_not_tick_it():
    random = np.random.default_rng(0)
    ticks = random.random((400, 4)) < 0.5
    members = random.random(400) < np.where(ticks[:, 0], 0.5, 0.2)
    found = by_group(members[:, None], tick_groups(ticks))
    app = found.groups.names.index("App")
    assert found.shares_elsewhere[0, app] == pytest.approx(members[~ticks[:, 0]].mean())
    cells = [[np.sum((ticks[:, 0] == a) & (members == b)) for a in (0, 1)] for b in (0, 1)]
    assert found.p_values[0, app] == pytest.approx(5 * fisher_exact(cells).pvalue)
    assert found.counts.sum() > members.sum()
    assert found.overall == pytest.approx([members.mean()])
    assert in_words(found)[0].startswith("“c0” is more common with App ticked")


def test_ticks_are_crossed_with_another_column():
    ticks = np.random.default_rng(0).random((200, 4)) < 0.5
    side = np.arange(200) % 2
    crossed = categories(side).crossed(tick_groups(ticks))
    group = crossed.names.index("b · Branch")
    assert np.array_equal(crossed.documents(group), ticks[:, 1] & (side == 1))
    assert np.array_equal(crossed.sides[1][crossed.labels, group], ~ticks[:, 1] & (side == 1))


def test_a_wave_is_compared_with_the_one_before():
    waves = categories(np.repeat([0, 1, 2], 300), kind="wave", periods=("a", "b", "c"))
    rank = np.arange(900) % 10
    memberships = np.column_stack(
        (rank < np.repeat([1, 4, 4], 300), rank < np.repeat([4, 4, 1], 300))
    )
    found = by_group(memberships, waves)
    assert found.marks.tolist() == [[0, 1, 0], [0, 0, -1]]
    assert set(in_words(found)) == {
        "“c0” is more common in b: 40% of those documents, against 10% in a.",
        "“c1” is less common in c: 10% of those documents, against 40% in b.",
    }


@pytest.mark.parametrize("design", ["ticks", "waves", "panel", "opposite questions"])
def test_chance_is_seldom_marked(design):
    random, marked = np.random.default_rng(0), []
    ticks = tick_groups(random.random((600, 4)) < 0.5)
    people = np.arange(600) // 2
    for _ in range(150):
        memberships = random.random((600, 10)) < 0.3
        if design == "ticks":
            found = by_group(memberships, ticks)
        elif design == "waves":
            waves = categories(np.arange(600) % 3, kind="wave", periods=("a", "b", "c"))
            found = by_group(memberships, waves)
        elif design == "panel":  # everybody says in the second wave what they said in the first
            found = by_group(memberships[people], categories(people % 3, people=people))
        else:  # who likes a thing does not dislike it
            likes = (random.random((300, 10)) < 0.5)[people] == (np.arange(600) % 2)[:, None]
            found = of_study(likes, categories(np.arange(600) % 2, people=people))
        marked.append(found.marks.any())
    assert np.mean(marked) <= 0.08


@given(SEEDS)
def test_saying_the_same_again_is_no_further_evidence(seed):
    random = np.random.default_rng(seed)
    memberships = random.random((90, 3)) < [0.4, 0.2, 0]
    values, weights = np.arange(90.0) % 3, random.lognormal(0, 0.5, 90)
    people = np.arange(180) // 2
    once = by_group(memberships, Groups.of_numbers("n", values), weights)
    groups = replace(Groups.of_numbers("n", values[people]), people=people)
    in_two_waves = by_group(memberships[people], groups, weights[people])
    under_two_questions = of_study(memberships[people], groups, weights=weights[people])
    for twice in (in_two_waves, under_two_questions):
        assert np.array(twice.intervals) == pytest.approx(np.array(once.intervals), abs=1e-6)
        assert twice.means.p_values == pytest.approx(once.means.p_values, abs=0.01)
        assert twice.means.margins[:2] == pytest.approx(once.means.margins[:2])
    assert under_two_questions.p_values == pytest.approx(once.p_values)


def test_a_question_has_its_own_base_and_all_questions_count_people():
    rows = np.arange(40)
    members = (rows < 10) | (rows == 39)  # five people under both questions, and one under the last
    regions = categories(rows // 20, people=rows // 2)
    for question, counts in {"": [5, 1], "Like": [5, 0], "Dislike": [5, 1]}.items():
        found = of_study(members[:, None], regions, question)
        assert (found.sizes.tolist(), found.counts[0].tolist()) == ([10, 10], counts)
    by_question = of_study(members[:, None], categories(rows % 2, people=rows // 2))
    assert by_question.shares[0].tolist() == [0.25, 0.3]
    assert by_question.overall == pytest.approx([0.3])


def test_one_short_answer_of_many_to_one_question_is_no_copy():
    rows = np.arange(200)
    members = (rows % 2 == 1) & (rows < 100)
    texts = np.where(members, "Nothing", rows.astype(str)).tolist()
    found = of_study(members[:, None], categories(rows % 2, people=rows // 2), texts=texts)
    assert (found.marks.any(), found.notices) == (True, ())


def test_a_respondent_is_a_copy_only_with_all_their_answers():
    long = "The very same long sentence, which no two people would type"
    texts = [long, "one", long, "two", long, "one"]
    found = of_study(np.ones((6, 1), bool), categories(np.zeros(6, int)), texts=texts)
    assert np.flatnonzero(found.copies).tolist() == [4]


def test_a_code_for_no_rating_is_not_averaged():
    clustering = Clustering(np.arange(8)[:, None] < 4, np.ones((8, 1)), ["a"])
    ratings = [1, 2, 3, -99, 4, 5, 4, 5]
    with pytest.warns(DataNotice, match="-99 was taken for a missing value"):
        assert rank_by_rating(clustering, ratings)["mean"].tolist() == [2]
    assert rank_by_rating(clustering, ratings, missing_codes=())["mean"].tolist() == [-23.25]


def test_a_rating_counts_once_for_each_respondent():
    random = np.random.default_rng(0)
    memberships, ratings = random.random((100, 2)) < 0.3, random.integers(1, 6, 100)
    people = np.arange(200) // 2

    def clustering(own):
        return Clustering(own, own * 1.0, ["a", "b"])

    once = rank_by_rating(clustering(memberships), ratings)
    study = clustering(memberships[people] & (np.arange(200) % 2 == 1)[:, None])
    vars(study)["questions"] = Questions.of(["Like", "Dislike"], 100)
    for question in ("", "Dislike"):
        ranking = rank_by_rating(study, ratings[people], question=question)
        assert ranking.equals(once)
        assert ranking.attrs["base"] == "Base: 100 respondents" + (
            ' to "Dislike".' if question else " to any question."
        )
    panel = rank_by_rating(clustering(memberships[people]), ratings[people], respondents=people)
    assert (panel.high - panel.low).tolist() == pytest.approx((once.high - once.low).tolist(), 0.05)


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("weeks", ("week of 2020-12-28", "week of 2021-04-05")),
        ("months", ("2021-01", "2021-04")),
        ("quarters", ("2021 Q1", "2021 Q2")),
        ("years", ("2021", "2021")),
    ],
)
def test_the_user_chooses_the_periods(period, names):
    days = np.datetime64("2021-01-01") + np.arange(100)
    groups = read_groups(plain_table(["text"] * 100, day=days), "day", period=period)
    assert (groups.periods[0], groups.periods[-1], groups.sizes.sum()) == (*names, 100)


def test_too_many_weeks_get_a_message():
    with pytest.raises(InputError, match="the limit is 1,000"):
        Groups.of_times("t", 86400.0 * np.arange(9000), "weeks")


@pytest.mark.parametrize(
    ("nouns", "sentence"),
    [
        (Nouns(), "Clusters: 1 document"),
        (Nouns("theme", "answers"), "Themes: 1 answer"),
        (Nouns("category", "replies"), "Categories: 1 reply"),
        (Nouns("class", "person/people"), "Classes: 1 person"),
        (Nouns(r"\1", " "), r"\1s: 1 document"),
    ],
)
def test_nouns_are_replaced_but_not_in_the_users_text(nouns, sentence):
    assert nouns('Clusters: 1 document to "Which document?"') == f'{sentence} to "Which document?"'
