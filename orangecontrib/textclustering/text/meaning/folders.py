"""The folders in which this computer has sentence models.

A path can tell a user's name or project, so results record only a folder's last name. The paths
stay in a list beside the hub's cache.
"""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

#: The folders of this session. They are found even if the list cannot be written.
_recent: list[Path] = []


def is_path(name: str) -> bool:
    """Tell a folder's path, on any system, from the name of a model on the hub."""
    has_root = bool(PureWindowsPath(name).anchor)
    return has_root or name.startswith(".") or "\\" in name or Path(name).is_dir()


def public_name(name: str) -> str:
    """Give the last name of a folder, and remember where it is. Other names stay as they are."""
    if not name or not is_path(name):
        return name
    if not Path(name).is_dir():
        return PureWindowsPath(name).name
    folder = Path(name).resolve()
    _remember(folder)
    return folder.name


def known_folders() -> list[Path]:
    """List the remembered folders, the latest first."""
    return list(dict.fromkeys(reversed([*_listed(), *_recent])))


def _remember(folder: Path) -> None:
    if folder not in _recent[-1:]:
        _recent.append(folder)
    if folder not in _listed():
        with suppress(OSError, UnicodeError):
            _list_file().parent.mkdir(parents=True, exist_ok=True)
            with _list_file().open("a", encoding="utf-8") as file:
                file.write(f"{folder}\n")


def _listed() -> list[Path]:
    try:
        lines = _list_file().read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
    return [Path(line) for line in lines if line]


def _list_file() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "orange3-textclustering", "model-folders.txt")
