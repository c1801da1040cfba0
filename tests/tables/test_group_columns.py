"""Columns as groups, after our reader and after Orange's."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import Table
from scipy.stats import fisher_exact

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.analysis.fisher import fisher_p_values
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.tables.files import read_table
from orangecontrib.textclustering.tables.group_columns import group_columns, read_groups
from tests.samples import plain_table
from tests.test_command_line import save

DAYS = [date(2025, 1, 1) + timedelta(3 * n) for n in range(81)]  # up to the end of August
MONTHS = Groups.of_times("", np.array([(d - date(1970, 1, 1)).days * 86400.0 for d in DAYS]))


@pytest.fixture(params=[read_table, Table], ids=["ours", "oranges"])
def groups(request, tmp_path):
    def of(cells):
        rows = [["id", "by"], *enumerate(cells)]
        data = request.param(save(tmp_path / "a.tsv", rows, "\t"))
        assert data.domain["by"] in group_columns(data)
        return read_groups(data, "BY")

    return of


def sizes(groups):
    return dict(zip(groups.names, groups.sizes.tolist(), strict=True))


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y", "%m/%d/%Y 03:15 PM"],
)
def test_dates_are_dates_however_they_are_written(groups, form):
    found = groups([*(day.strftime(form) for day in DAYS), "n/a"])
    assert found.names == [*MONTHS.names, "(missing)"]
    assert found.labels[:-1].tolist() == MONTHS.labels.tolist()


def test_prices_with_three_decimals_are_not_ambiguous(groups):
    assert groups(["$3.059", "$3.199"]).names == ["3.059", "3.199"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2025", "03/04/2025"], "ambiguous: in 01/02/2025"),
        (["31/01/2025", "01/31/2025"], "day comes first in 31/01/2025"),
        (["1,234", "2,500"], "decimals or thousands"),
        (["950 €", "1.200 €"], 'the point of "1.200 €" may mark decimals or thousands'),
    ],
)
def test_ambiguous_cells_get_a_message(groups, cells, message):
    with pytest.raises(InputError, match=message):
        groups(cells * 10)


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize("stray", ["9999-12-31", "1900-01-01", "1970-01-01", "0202-05-01"])
def test_a_stray_date_is_set_apart_and_named(groups, stray, count):
    cells = [f"2025-{month:02}-{day:02}" for month in range(1, 9) for day in (3, 14, 28)]
    found = groups([*cells, *[stray] * count, ""])
    months = {f"2025-{month:02}": 3 for month in range(1, 9)}
    assert sizes(found) == months | {f"{stray} (set apart)": count, "(missing)": 1}
    assert found.periods == tuple(months)
    assert stray in found.notices[0]


def test_an_earlier_wave_and_old_dates_are_periods_like_any(groups):
    waves = [f"2025-03-{day:02}" for day in range(1, 21)] + ["2021-03-02", "2021-03-03"] * 4
    assert groups(waves).periods[0] == "2021 Q1"
    assert groups([f"{year}-05-06" for year in range(1600, 1620)]).names[0] == "1600"


def test_excels_counts_of_days_are_dates_only_under_a_heading_that_says_so(tmp_path):
    serials = [(day - date(1899, 12, 30)).days for day in DAYS]
    rows = [["StartDate", "Candidates"], *zip(serials, serials, strict=True)]
    data = read_table(save(tmp_path / "a.csv", rows))
    assert read_groups(data, "StartDate").names == MONTHS.names
    assert read_groups(data, "Candidates").kind == "number"


def test_long_numbers_keep_their_digits(groups):
    stores = ["1000001", "1000002", "1000003"]
    assert groups(stores * 5).names == stores
    assert groups(["0.1234561", "0.1234562", "7"] * 5).names == ["0.1234561", "0.1234562", "7"]


def test_a_frequent_value_has_a_group_of_its_own(groups):
    found = sizes(groups([0] * 100 + list(range(1, 21))))
    assert list(found) == ["0", "1 to 4", "5 to 9", "10 to 14", "15 to 20"]
    assert sizes(groups([10] * 100 + list(range(21))))["10"] == 101


@given(st.lists(st.sampled_from([0.0, 7.0]) | st.floats(-1e12, 1e12), max_size=80))
def test_ranges_are_ordered_filled_and_named_apart(values):
    found = Groups.of_numbers("n", np.array(values, float))
    assert len(set(found.names)) == len(found.names)
    assert found.sizes.all()
    assert (np.diff(found.labels[np.argsort(values)]) >= 0).all()


@pytest.mark.parametrize("gap", ["n/a", "#DIV/0!", "#N/A", "-", "keine Angabe", "about 3"])
def test_a_rating_with_one_gap_is_a_number(groups, gap):
    found = groups([gap, *"12345" * 6])
    assert sizes(found) == dict.fromkeys("12345", 6) | {"(missing)": 1}
    assert np.nanmean(found.values) == 3


@pytest.mark.parametrize(
    "cells",
    [
        ["1,5", "2", "1234,25"],
        ["1,50", "2,00", "1.234,25"],
        ["1.5", "2", "1,234.25"],
        ["1,5 €", "2 €", "1\xa0234,25 €"],
        ["1,5", "2.0", "1234.25"],
    ],
)
def test_numbers_are_numbers_in_any_countrys_way(groups, cells):
    assert groups(cells * 4).values.tolist() == [1.5, 2, 1234.25] * 4


def test_a_frequent_remark_keeps_its_name_beside_the_numbers(groups):
    found = groups(["Not sure", "1", "3"] * 10 + ["n/a"])
    assert sizes(found) == {"1": 10, "3": 10, "Not sure": 10, "(missing)": 1}
    assert np.nanmean(found.values) == 2


@pytest.mark.parametrize("cells", [["1", "2", "3 or more"], ["1.2.10", "1.3.11", "2.1.12"]])
def test_scales_and_versions_stay_categories(groups, cells):
    found = groups(cells * 10)
    assert (found.kind, found.names) == ("category", cells)


def test_a_label_is_one_group_however_it_was_typed(groups):
    cells = ["North", "North", "NORTH", "North ", "north.", "Sud-Est é", "Sud-Est  e\u0301"]
    assert sizes(groups(cells * 5))["North"] == 25
    assert groups(cells * 5).sizes.tolist() == [25, 10]


def test_texts_and_unknown_columns_are_refused_with_what_there_is():
    data = plain_table(side=["a", "b"] * 15)
    for name in ("text", "nope"):
        with pytest.raises(InputError, match='or dates: "side"'):
            read_groups(data, name)


@given(
    st.lists(st.tuples(*[st.integers(0, 12) | st.integers(0, 3000)] * 2), min_size=1, max_size=6)
)
def test_fishers_test_agrees_with_scipys(columns):
    counts = np.array([*columns, (5, 5), (0, 0)]).T  # two clusters, which share no document
    sizes, total = counts.sum(axis=0), counts.sum()
    sizes = np.broadcast_to(sizes, counts.shape)
    own = fisher_p_values(counts, sizes, counts.sum(axis=1)[:, None] - counts, total - sizes)
    for group, cells in enumerate(counts.T):
        expected = fisher_exact([cells, counts.sum(axis=1) - cells])[1]
        assert own[:, group] == pytest.approx([expected] * 2, rel=1e-6, abs=1e-200)


def test_a_column_of_ids_is_the_last_to_group_by(tmp_path):
    rows = [["id", "day"], *((n, day.strftime("%d/%m/%Y")) for n, day in enumerate(DAYS))]
    data = Table(save(tmp_path / "a.tsv", rows, "\t"))
    assert [variable.name for variable in group_columns(data)] == ["day", "id"]
