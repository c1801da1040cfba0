"""Run the tests with Windows' Python under Wine: python3 tools/run.py wine [pytest's arguments]

The Python is conda-forge's, and the packages are Windows wheels, in the versions that the installer
of Orange 3.39 pins. They are kept in the user's cache, so that all checkouts share them.
"""

import os
import shutil
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

from huggingface_hub.constants import HF_HUB_CACHE

from .run import ROOT, run

HOME = Path.home() / ".cache" / "orange3-textclustering-wine"
WINDOWS_PYTHON = HOME / "python"
PYTHON_VERSION = "3.11"
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def windows_path(path: str | Path) -> str:
    """Wine shows the whole file system as the drive Z."""
    return "Z:" + str(path).replace("/", "\\")


def install_python() -> None:
    if (WINDOWS_PYTHON / "python.exe").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("This task needs micromamba, which fetches a Python for Windows.")
    run(
        *("micromamba", "create", "--yes", "--quiet", "--prefix", WINDOWS_PYTHON),
        *("--platform", "win-64", "--override-channels", "--channel", "conda-forge"),
        f"python={PYTHON_VERSION}",
    )
    # Orange's portable build has no runtime for C++ and OpenMP but those inside its packages.
    for pattern in ("msvcp140*.dll", "vcomp140.dll"):
        for library in list(WINDOWS_PYTHON.rglob(pattern)):
            library.unlink()


def install_packages() -> None:
    # owlready2 has no wheel, and only orange3-text's Ontology widget uses it.
    (HOME / "excluded.txt").write_text("owlready2\n")
    run(
        *(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--system-certs"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION),
        *("--target", WINDOWS_PYTHON / "Lib" / "site-packages"),
        *("--constraints", ROOT / "tools" / "orange-pins-3.39.txt"),
        *("--excludes", HOME / "excluded.txt"),
        *("--editable", ".[qt,dev]"),
    )


def add_random_numbers() -> None:
    """tokenizers gets random numbers from a library of Windows that Wine 8 lacks.

    This one passes the call on to an older function that does the same.
    """
    exports = HOME / "bcryptprimitives.def"
    exports.write_text("EXPORTS ProcessPrng = advapi32.SystemFunction036\n")
    library = WINDOWS_PYTHON / "bcryptprimitives.dll"
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports)


def configure_wine() -> None:
    """Qt needs Windows 10, some of its fonts, and windows that open with no screen."""
    os.environ.update(
        WINEPREFIX=str(HOME / "prefix"),
        WINEPATH=windows_path(WINDOWS_PYTHON / "Library" / "bin"),
        WINEDEBUG="-all",
        # As on Windows, the C++ runtime is the first that a package loads, and not Wine's own.
        WINEDLLOVERRIDES="msvcp140,vcomp140=n;msvcp140_1,msvcp140_2=n,b;mscoree,mshtml,winedbg.exe=",
        HF_HUB_CACHE=windows_path(HF_HUB_CACHE),
        HF_HUB_DISABLE_SYMLINKS="1",  # Wine 8 makes no links, and does not say so
        QTWEBENGINE_DISABLE_SANDBOX="1",  # Wine lacks the calls that the sandbox is made of
    )
    stamp = HOME / "prefix" / "configured"
    if stamp.exists():
        return
    drivers = r"HKCU\Software\Wine\Drivers"
    fonts = r"HKCU\Software\Wine\Fonts\Replacements"
    run("wine", "reg", "add", drivers, "/v", "Graphics", "/d", "null", "/f")
    run("wine", "reg", "add", drivers, "/v", "Audio", "/d", "", "/f")
    for font in ("Arial", "Segoe UI", "Tahoma", "Times New Roman", "sans"):
        run("wine", "reg", "add", fonts, "/v", font, "/d", "DejaVu Sans", "/f")
    run("wine", "winecfg", "-v", "win10")
    shutil.copy(FONT, HOME / "prefix" / "drive_c" / "windows" / "Fonts")
    stamp.touch()


def run_python(*arguments: str) -> None:
    # Under Wine, Python starts only if its standard streams are pipes or a terminal.
    command = ["wine", str(WINDOWS_PYTHON / "python.exe"), *arguments]
    with Popen(command, cwd=ROOT, stdin=PIPE, stdout=PIPE, stderr=STDOUT, bufsize=0) as wine:
        for output in iter(lambda: wine.stdout.read(4096), b""):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    sys.exit(wine.returncode)


if __name__ == "__main__":
    install_python()
    install_packages()
    add_random_numbers()
    configure_wine()
    # In a worker, a crash fails one test and does not end the run.
    # pytest's fault handler would print every exception that Windows' libraries catch themselves.
    options = ["--quiet", "--numprocesses=1", "-p", "no:faulthandler"]
    run_python("-m", "pytest", *options, *sys.argv[1:])
