"""The stored format: its schema, and what it refuses and keeps out."""

import dataclasses
import json
import pickle
import pickletools
import zipfile

import numpy as np
import pytest

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.base import schema
from orangecontrib.textclustering.text import TOKENIZER_VERSION
from tests.samples import TEXTS
from tests.test_stored_version_2 import FOLDER, stored

#: Fields that are left out of storage on purpose.
NOT_STORED = {"encoded", "private", "is_converted"}


@pytest.fixture(scope="module")
def result():
    return cluster_documents(TEXTS, 3, known={"Cake": ["oven"]}).check({0: [], 10: ["Cake"]})


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(result, path, change):
    result.save(path)
    members = contents(path)
    document = json.loads(members["model.json"])
    change([each for each in document["objects"] if each["kind"] == "cluster"])
    with zipfile.ZipFile(path, "w") as archive:
        for name, member in (members | {"model.json": json.dumps(document)}).items():
            archive.writestr(name, member)
    return path


@pytest.mark.parametrize("kind", schema.KINDS)
def test_the_schema_has_every_field(kind):
    cls = schema.class_of(kind)
    assert issubclass(cls, schema.Stored)
    if dataclasses.is_dataclass(cls):
        fields = {field.name for field in dataclasses.fields(cls) if field.init} - NOT_STORED
        assert fields == set(schema.fields_of(kind).values())


def test_a_pickle_names_none_of_our_classes(result):
    names = {text for _, text, _ in pickletools.genops(pickle.dumps(result)) if type(text) is str}
    assert {name for name in names if "textclustering" in name} == {schema.__name__}


def test_a_model_records_its_tokeniser(result, tmp_path):
    result.save(tmp_path / "saved")
    assert load_clusters(tmp_path / "saved").placement.model.tokenizer == TOKENIZER_VERSION
    assert load_clusters(FOLDER / "words.clusters").placement.model.tokenizer == 2


def test_a_conversion_is_told_once(tmp_path, recwarn):
    with pytest.warns(DataNotice, match="converted"):
        stored("result-words")
    with pytest.warns(DataNotice, match="converted"):
        load_clusters(FOLDER / "words.clusters").save(tmp_path / "saved")
    recwarn.clear()
    assert not load_clusters(tmp_path / "saved").placement.model.vectorizer.has_passages
    assert not [each for each in recwarn if each.category is DataNotice]


@pytest.mark.parametrize(
    "change",
    [
        lambda clusters: clusters[1].update(parent=99),
        lambda clusters: clusters[1].update(parent=clusters[1]["id"]),
        lambda clusters: clusters[1].update(id=clusters[0]["id"]),
        lambda clusters: clusters[0].update(kind="table reader"),
    ],
    ids=["unknown parent", "own parent", "repeated id", "kind of pickles"],
)
def test_a_file_whose_parts_do_not_fit_is_refused(result, tmp_path, change):
    assert load_clusters(rewritten(result, tmp_path / "a", lambda _: None)).names == result.names
    with pytest.raises(InputError, match="damaged"):
        load_clusters(rewritten(result, tmp_path / "b", change))


def test_a_file_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "large", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.json", b" " * 40_000_000)
    with pytest.raises(InputError, match="unpacks to 40 MB"):
        load_clusters(tmp_path / "large")


@pytest.mark.parametrize("copy", ["{}", "Fwd: {}"])
def test_no_word_of_a_single_distinct_text_is_saved_unless_it_was_typed(tmp_path, copy):
    private = "Quibble Zorn has lupus since the football match"
    texts = [*TEXTS, private, copy.format(private)]
    result = cluster_documents(texts, 3).check({30: [0]}).add_known({"Typed": ["lupus"]})
    result.save(tmp_path / "saved")
    for saved in (b"".join(contents(tmp_path / "saved").values()), pickle.dumps(result)):
        assert b"lupus" in saved
        assert b"quibbl" not in saved.lower()
        assert b"zorn" not in saved.lower()
    assert np.array_equal(
        load_clusters(tmp_path / "saved").place(texts).strengths, result.strengths
    )
