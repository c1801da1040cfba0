"""What a killed export leaves behind, and who removes it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from orangecontrib.textclustering import InputError, cluster_documents
from orangecontrib.textclustering.base.saving import replacing
from tests.samples import TEXTS

#: Exports a workbook row by row, and waits when the documents are on the disk.
EXPORT = """
import sys
from dataclasses import replace
from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.export import content, workbook, writing

def wait(done):
    if done >= 0.6:
        print("writing", flush=True)
        sys.stdin.read()

workbook._CELLS_IN_MEMORY = 0
texts = ["A secret about football", "A secret about cake"] * 300
report = content.Report.of("T", cluster_documents(texts, 2).placement, {}, lambda done: None)
writing.export(replace(report, columns=[("text", texts)]), sys.argv[1], progress=wait)
"""


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The system's temporary folder, that of an export, and that of a later save."""
    paths = [tmp_path / name for name in ("temporary", "export", "later")]
    for path in paths:
        path.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(paths[0]))
    return paths


@pytest.fixture
def exporting(folders):
    temporary, export, _ = folders
    with subprocess.Popen(
        [sys.executable, "-c", EXPORT, export / "a.xlsx"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"TMPDIR": str(temporary)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline().strip() == b"writing"
        yield process


def test_the_next_save_removes_what_a_killed_export_left_elsewhere(folders, exporting):
    temporary, export, later = folders
    exporting.kill()
    exporting.wait()
    assert any(b"secret" in path.read_bytes() for path in temporary.glob("*/*"))
    assert [path.suffix for path in export.iterdir()] == [".part"]
    (export / "a download.part").touch()
    cluster_documents(TEXTS, 3).save(later / "a.clusters")
    assert list(temporary.iterdir()) == []
    assert [path.name for path in export.iterdir()] == ["a download.part"]


def test_a_save_leaves_a_running_export_alone(folders, exporting):
    temporary, export, _ = folders
    with replacing(export / "other") as file:
        file.write(b"other")
    exporting.stdin.close()
    assert exporting.wait() == 0
    assert sorted(path.name for path in export.iterdir()) == ["a.xlsx", "other"]
    assert list(temporary.iterdir()) == []


def test_two_saves_of_one_process_leave_each_other_alone(folders):
    temporary, export, _ = folders
    with replacing(export / "first") as first, replacing(export / "second") as second:
        first.write(b"1")
        second.write(b"2")
    assert sorted(path.read_bytes() for path in export.iterdir()) == [b"1", b"2"]
    assert list(temporary.iterdir()) == []


def test_a_save_that_fails_leaves_nothing(folders):
    temporary, export, _ = folders
    with pytest.raises(InputError, match="could not be written"), replacing(export / "no" / "a"):
        pass
    assert list(temporary.iterdir()) == list(export.iterdir()) == []
