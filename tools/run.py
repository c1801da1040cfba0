"""Set up everything that a task needs, in `.venv`, and do it. Needs only Python 3.11 or later.

python3 tools/run.py demo          open the example in Orange; with no display, print it
python3 tools/run.py check         lint, imports, types and tests
python3 tools/run.py wheel         build the file that users install, in dist
python3 tools/run.py package       build the files for PyPI, in dist, and try them out
python3 tools/run.py wine ...      the tests with Windows' Python, under Wine on Debian
python3 tools/run.py chat          try the guard against weak models on a real llama-server
python3 tools/run.py screenshots   remake the pictures in doc/images
python3 tools/run.py benchmark ... see doc/benchmarks.md
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXAMPLE = ROOT / "orangecontrib/textclustering/tutorials/05-named-clusters.ows"
DIST = ROOT / "dist"
QT_LIBRARIES = """
    fonts-dejavu-core libasound2 libdbus-1-3 libegl1 libfontconfig1 libgbm1 libgl1 libglib2.0-0
    libnss3 libx11-xcb1 libxcb-cursor0 libxcb-dri3-0 libxcb-icccm4 libxcb-keysyms1 libxcb-randr0
    libxcb-shape0 libxcb-sync1 libxcb-xfixes0 libxcomposite1 libxdamage1 libxkbcommon-x11-0
    libxkbfile1 libxrandr2 libxtst6
""".split()
WINE_PACKAGES = ["binutils-mingw-w64-x86-64", "fonts-dejavu-core", "wine", "wine64"]


def run(*command: object, folder: Path = ROOT) -> None:
    print("+", *command, file=sys.stderr, flush=True)
    if status := subprocess.call([str(word) for word in command], cwd=folder):
        sys.exit(status)


def install_debian_packages(packages: list[str]) -> None:
    if not shutil.which("apt-get"):
        return
    listing = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = subprocess.check_output(listing, text=True).splitlines()
    installed = {line.split()[1] for line in lines if line.startswith("installed ")}
    wanted = packages + ([] if find_spec("ensurepip") else ["python3-venv"])
    # Newer releases have put "t64" after some names.
    missing = [name for name in wanted if not {name, f"{name}t64"} & installed]
    if missing:
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update", "-q")
        renamed = subprocess.check_output(["apt-cache", "pkgnames", "lib"], text=True).split()
        names = [f"{name}t64" if f"{name}t64" in renamed else name for name in missing]
        run(*apt, "install", "-q", "-y", "--no-install-recommends", *names)


def install_python_packages() -> None:
    stamp = VENV / "installed"
    wanted = hashlib.sha256((ROOT / "setup.py").read_bytes() + bytes(ROOT)).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        run(sys.executable, "-m", "venv", VENV)
        run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[qt,dev]")
        stamp.write_text(wanted)


@contextmanager
def fresh_environment(*requirements: str) -> Iterator[Path]:
    """Give the Python of a temporary environment that has only these packages."""
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-m", "venv", folder)
        python = folder / PYTHON.relative_to(VENV)
        run(python, "-m", "pip", "install", "--quiet", *requirements)
        yield python


def fetch_model() -> bool:
    """The English sentence model, 24 MB, unless it is there."""
    return not subprocess.call(
        [PYTHON, "-m", "orangecontrib.textclustering.text.meaning"], cwd=ROOT
    )


def demo() -> None:
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        if os.name == "posix" and os.geteuid() == 0:
            os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # or Qt's browser will not start
        run(PYTHON, "-m", "Orange.canvas", "--no-welcome", "--no-splash", EXAMPLE)
    else:
        run(PYTHON, "-m", "orangecontrib.textclustering")


def check() -> None:
    run(PYTHON, "-m", "ruff", "check", ".")
    run(PYTHON, "-m", "ruff", "format", "--check", ".")
    run(PYTHON.with_name("lint-imports"), "--no-cache")
    run(PYTHON, "-m", "mypy")
    run(PYTHON, "-m", "pytest", "--quiet", "--numprocesses=2", "--dist=loadfile")


def wheel() -> None:
    """Build the source archive, and the wheel from that, so that no stale file is packed."""
    shutil.rmtree(DIST, ignore_errors=True)
    with fresh_environment("build") as python:
        run(python, "-m", "build", "--quiet")
    print("The wheel is in", DIST)


def package() -> None:
    wheel()
    with fresh_environment("twine") as python:
        run(python, "-m", "twine", "check", "--strict", *DIST.iterdir())
    install_debian_packages(QT_LIBRARIES)
    [built] = DIST.glob("*.whl")
    with fresh_environment(f"{built}[qt]") as python, tempfile.TemporaryDirectory() as folder:
        # Away from the source code, only what the wheel holds can be imported.
        shutil.copytree(ROOT / "tools", Path(folder, "tools"))
        run(python, "-m", "tools.installed", folder=Path(folder))


def wine() -> None:
    install_debian_packages(WINE_PACKAGES)
    run(PYTHON, "-m", "tools.wine", *sys.argv[2:])


def chat() -> None:
    run(PYTHON, "-m", "pip", "install", "--quiet", "gguf", "ml_dtypes", "safetensors")
    run(PYTHON, "-m", "tools.weak_model")


def screenshots() -> None:
    run(PYTHON, "-m", "tools.screenshots")


def benchmark() -> None:
    run(PYTHON, "-m", "benchmarks", *sys.argv[2:])


if __name__ == "__main__":
    functions = demo, check, wheel, package, wine, chat, screenshots, benchmark
    tasks = {task.__name__: task for task in functions}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks or sys.version_info[:2] < (3, 11):
        sys.exit(__doc__)
    if sys.argv[1] not in ("wheel", "package"):  # which have environments of their own
        install_debian_packages(QT_LIBRARIES)
        install_python_packages()
        if not fetch_model() and sys.argv[1] != "demo":  # which then clusters by words
            sys.exit(1)
    tasks[sys.argv[1]]()
