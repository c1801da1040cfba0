"""The project as a whole: its layers, and what a user installs."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = "orangecontrib.textclustering"
#: Each part imports only from those before it.
LAYERS = (
    "datasets base text okm topics naming clusters pipeline analysis export files tables legacy"
    " loading session"
).split()


def layer(part):
    return LAYERS.index(part) if part in LAYERS else len(LAYERS)


def test_imports_point_one_way():
    for path in (ROOT / "orangecontrib").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                name = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                if name.startswith(f"{PACKAGE}.") and (other := name.split(".")[2]) != parts[2]:
                    assert layer(other) < layer(parts[2]), path
                assert not name.startswith("AnyQt") or parts[2] == "widgets", path
                knows_orange = parts[2] in ("widgets", "tables", "legacy")
                assert not name.startswith("Orange") or knows_orange, path


def test_the_wheel_is_pure_python_and_has_icons_examples_and_help(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build"))
    script = "import setuptools.build_meta as backend; backend.build_wheel('..')"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    for folder, prefix in (("orangecontrib", ""), ("icons", PACKAGE), ("doc", PACKAGE)):
        for path in (ROOT / folder).rglob("*.*"):
            if path.suffix != ".pyc":
                assert Path(*prefix.split("."), path.relative_to(ROOT)).as_posix() in names
    assert "orangecontrib/__init__.py" not in names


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
