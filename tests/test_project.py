"""The project as a whole: what a user installs."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
import trove_classifiers
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PACKAGE = "orangecontrib.textclustering"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, so it lacks whatever that lacks."""
    source = tmp_path_factory.mktemp("package") / "source"
    left_out = shutil.ignore_patterns(".*", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, source, ignore=left_out)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=source, check=True)
    [path] = source.glob("dist/*-py3-none-any.whl")
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def metadata(wheel):
    [folder] = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    return PathDistribution(folder).metadata


def requirements(metadata, system, processor):
    computer = {"sys_platform": system, "platform_machine": processor, "extra": ""}
    stated = map(Requirement, metadata.get_all("Requires-Dist"))
    return [each for each in stated if not each.marker or each.marker.evaluate(computer)]


def test_the_wheel_has_every_file_of_the_package_its_icons_and_its_manual(wheel):
    names = set(wheel.namelist())
    for folder, prefix in (("orangecontrib", ""), ("icons", PACKAGE), ("doc", PACKAGE)):
        for path in (ROOT / folder).rglob("*.*"):
            if path.suffix != ".pyc":
                assert Path(*prefix.split("."), path.relative_to(ROOT)).as_posix() in names
    assert "orangecontrib/__init__.py" not in names
    assert all(re.match(r"orangecontrib/|[^/]*\.dist-info/", name) for name in names)


def test_the_version_is_the_newest_in_the_changelog(metadata):
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert metadata["Version"] == re.search(r"^## (.*)", changelog, re.MULTILINE)[1]


def test_pypi_knows_the_classifiers_and_orange_the_keyword(metadata):
    assert set(metadata.get_all("Classifier")) <= trove_classifiers.classifiers
    assert "orange3 add-on" in metadata["Keywords"].split(",")


def test_the_description_has_no_link_or_picture_that_would_break_on_pypi(metadata):
    description = metadata["Description"]
    assert "named clusters" in " ".join(description.split())
    targets = re.findall(r"""(?:]\(|]: |src=["']|href=["'])(\S+)""", description)
    assert all(target.startswith("https://") for target in targets)


@pytest.mark.parametrize("orange", ["3.39", "3.40"])
def test_we_accept_the_versions_that_oranges_installers_pin(metadata, orange):
    text = (ROOT / "tools" / f"orange-pins-{orange}.txt").read_text(encoding="utf-8")
    pins = dict(re.findall(r"^(\S+)~=(\S+)", text.lower(), re.MULTILINE))
    ours = [each for each in requirements(metadata, "win32", "AMD64") if each.name.lower() in pins]
    assert ours
    for requirement in ours:
        assert pins[requirement.name.lower()] in requirement.specifier, requirement


@pytest.mark.parametrize(
    ("system", "processor", "is_capped"),
    [("darwin", "x86_64", True), ("darwin", "arm64", False), ("linux", "x86_64", False)],
)
def test_biopython_is_capped_only_on_intel_macs(metadata, system, processor, is_capped):
    needed = requirements(metadata, system, processor)
    caps = [each.specifier for each in needed if each.name == "biopython"]
    assert all("1.86" in cap for cap in caps)
    assert any("1.87" not in cap for cap in caps) == is_capped


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_too_much_is_refused_before_memory_runs_out():
    script = """
import resource, scipy.sparse as sp
from orangecontrib.textclustering import *
used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
for work in (
    lambda: cluster_documents(['word ' * 1000] * 200_000),
    lambda: cluster_by_topics(['word'] * 3_000_000, 5),
    lambda: OverlappingKMeans(900).fit(sp.eye(1000, 500_000, format='csr')),
):
    try:
        work()
    except InputError as error:
        print(error)
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONUTF8": "1"}
    )
    assert printed.count(b"than the limit") == 3
