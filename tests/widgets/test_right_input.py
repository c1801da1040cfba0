"""No widget silently reads another column than the user means, or loses what the user did."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.io import CSVReader
from orangecontrib.text import Corpus

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import LABELS, NAMES, TEXTS, groups, posts, table, true_groups
from tests.test_command_line import save
from tests.widgets.bench import EXPLORER, GRADES, NAMER, OKM, clustering, messages

RANDOM = np.random.default_rng(0)


def read(tmp_path, **columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return Table(save(tmp_path / "data.tsv", rows, "\t"))


def strings(kind=Table, **columns):
    metas = np.array(list(columns.values()), object).T
    domain = Domain([], metas=list(map(StringVariable, columns)))
    return kind.from_numpy(domain, np.empty((len(metas), 0)), metas=metas)


@pytest.mark.parametrize(
    "answers",
    [
        ["high prices", "slow delivery", "rude staff", "prices"] * 50,
        ["Price", "Delivery", "Staff", "Quality"] * 50,
        TEXTS + [""] * 170,
        TEXTS + ["none"] * 170,
    ],
)
def test_a_survey_is_clustered_by_its_answers(bench, tmp_path, answers):
    data = read(tmp_path, id=range(200), rating=RANDOM.integers(1, 6, 200), answer=answers)
    assert bench.run(OKM, data).source_note.text().startswith("Words of answer")


def test_measurements_are_clustered_without_their_ids_and_addresses(bench, tmp_path):
    addresses = [f"{n} {'High Street' if n % 2 else 'Mill Lane'}, North Town" for n in range(60)]
    sizes = {name: RANDOM.random(60) for name in ("area", "price")}
    widget = bench.run(OKM, read(tmp_path, id=range(60), address=addresses, **sizes))
    assert widget.source_note.text().startswith("2 features")


def test_a_toss_up_names_the_columns(bench, tmp_path):
    numbers = {name: RANDOM.random(200) for name in "abcde"}
    widget = bench.run(OKM, read(tmp_path, note=TEXTS + [""] * 170, **numbers))
    assert 'texts in "note" be clustered, or the features "a", "b"' in messages(widget)


def test_a_corpus_of_titles_is_read_with_its_articles(bench):
    widget = bench.run(OKM, strings(Corpus, title=["News of today", "Other news"] * 15, text=TEXTS))
    assert '"title + text" was used' in messages(widget)


@pytest.mark.parametrize("name", ["Comment", " comment ", "comment (1)"])
def test_apply_domain_finds_the_column_in_any_spelling(bench, name):
    template = bench.result(OKM, strings(comment=TEXTS))
    new = strings(**{name: TEXTS, "reply": ["Thank you for the cake. " * 9] * 30})
    assert groups(clustering(new.transform(template.domain)).memberships) == true_groups()


def test_apply_domain_passes_over_a_count_with_the_texts_name_and_never_guesses(bench):
    template = bench.result(OKM, table())
    counts = [ContinuousVariable("text")], np.ones((30, 1))
    new = rebuild(strings(**{"text (1)": TEXTS}), features=counts)
    assert groups(clustering(new.transform(template.domain)).memberships) == true_groups()
    with pytest.raises(InputError, match='column "text"'):
        strings(reply=TEXTS).transform(template.domain)


def test_a_template_that_cannot_place_texts_says_why(bench, tmp_path):
    bench.result(OKM, table()).save(str(tmp_path / "template.tab"))
    applied = table().transform(Table(str(tmp_path / "template.tab")).domain)
    assert ".pkl" in messages(bench.run(NAMER, applied))
    with pytest.warns(DataNotice, match="None of the texts"):
        cluster_documents(TEXTS).predict(["Zebras jonglieren"])


def test_a_cell_changed_by_hand_is_honoured(bench):
    data = bench.result(OKM, table()).copy()
    with data.unlocked():
        data[0, "Cluster"] = data[29, "Cluster"]
    expected = true_groups(np.append(2, LABELS[1:]))
    assert groups(clustering(bench.result(EXPLORER, data)).memberships) == expected


def test_the_names_join_the_data(bench):
    bench.run(NAMER, bench.result(OKM, table()))
    values = bench.output(NAMER, "Data").domain["Cluster"].values
    assert tuple(bench.output(NAMER, "Names").get_column("Cluster")) == values


def test_a_name_like_a_formula_survives_a_spreadsheet(bench, tmp_path):
    explorer = bench.run(EXPLORER, bench.result(OKM, table()))
    explorer.session.select([0])
    explorer.session.rename("=1+1")
    bench.settle()
    bench.output(EXPLORER, "Data").save(str(tmp_path / "saved.xlsx"))
    found = clustering(Table(str(tmp_path / "saved.xlsx")))
    assert "=1+1" in found.names
    assert groups(found.memberships) == true_groups()


def test_a_file_that_orange_parts_at_spaces_gets_the_real_cause(bench):
    stories = [f'"{text[:900]}, he said, ""so"" and so"' for text in posts(each=10)[0]]
    lines = ["id,comment", *(f"{row},{text}" for row, text in enumerate(stories))]
    rows = [line.split(" ") for line in lines]
    said = messages(bench.run(OKM, CSVReader.data_table(rows)))
    assert 'separator is ","' in said
    assert "Import Texts" in said


def test_grades_outlive_a_small_change_but_not_another_corpus(bench):
    subjects = np.array(sorted(NAMES))[LABELS]
    widget = bench.run(GRADES, table(subject=subjects))
    widget.give(2)
    bench.send("input", table([TEXTS[0] + "!", *TEXTS[1:]], subject=subjects))
    assert bench.output(GRADES, "Scores").get_column("Graded").tolist() == [1]
    bench.send("input", table(posts(each=10)[0], subject=subjects))
    assert "not counted. There are 1" in messages(widget)


def test_an_older_workflow_says_once_that_its_clusters_differ(bench):
    widget = bench.run(OKM, table(), __version__=1)
    assert "earlier version" in messages(widget)
    saved = widget.settingsHandler.pack_data(widget)
    assert not messages(bench.after("input", OKM, "reopened", **saved))
