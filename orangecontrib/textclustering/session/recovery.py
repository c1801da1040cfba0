"""Keep unsaved clusters on disk, so that a crash does not lose them.

A recovery file is a file of saved clusters. Its name says which widget wrote it, and for which
texts, so it is found again even if the workflow was never saved.
"""

import hashlib
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from ..base.arrays import Ints
from ..base.saving import replacing

_KEPT_SECONDS = 30 * 24 * 3600
#: Writes and deletes the files of all widgets, in the order in which that was asked for.
_writer = ThreadPoolExecutor(max_workers=1)
_open: WeakValueDictionary[str, "Recovery"] = WeakValueDictionary()


def fingerprint(keys: Ints) -> str:
    """Give a name for a set of texts."""
    return hashlib.sha256(np.unique(keys).tobytes()).hexdigest()[:16]


def describe_unsaved(file: Path | None) -> str:
    """Say when the work in a recovery file was done, if the file is still there."""
    if file is None or not file.exists():
        return ""
    written = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.stat().st_mtime))
    return f"Work from {written} was not saved."


class Recovery:
    """The recovery file of one widget, from its opening to its closing."""

    def __init__(self, folder: Path, widget_id: str) -> None:
        self._folder = folder
        self._widget_id = widget_id
        self._run = uuid.uuid4().hex
        _open[self._run] = self

    def write(self, content: Callable[[], bytes], texts: str) -> Future:
        """Replace the file, in the background. `texts` is the fingerprint of the data."""
        return _writer.submit(self._write, content, texts)

    def delete(self, other: Path | None = None) -> Future:
        """Delete the own file, or one that was found."""
        return _writer.submit(self._delete, other)

    def close(self) -> None:
        """Let other widgets offer the file."""
        _open.pop(self._run, None)

    def find(self, texts: str, saved: bytes) -> Path | None:
        """Give the newest file that was left by this widget, or for these texts.

        Files that are a month old are deleted, and so is one that holds what the workflow `saved`.
        """
        found = []
        for path in self._folder.glob("*.*.*.clusters"):
            widget_id, own_texts, run, _ = path.name.split(".", 3)
            with suppress(OSError):  # another copy of Orange may be at it
                written = path.stat().st_mtime
                is_ours = run not in _open and (widget_id == self._widget_id or own_texts == texts)
                if time.time() - written > _KEPT_SECONDS or (
                    is_ours and path.read_bytes() == saved
                ):
                    path.unlink()
                elif is_ours:
                    found.append((written, path))
        return max(found)[1] if found else None

    def _write(self, content: Callable[[], bytes], texts: str) -> None:
        path = self._folder / f"{self._widget_id}.{texts}.{self._run}.clusters"
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content())
        for earlier in self._own_files() - {path}:
            earlier.unlink()

    def _delete(self, other: Path | None) -> None:
        for path in [other] if other else self._own_files():
            path.unlink(missing_ok=True)

    def _own_files(self) -> set[Path]:
        return set(self._folder.glob(f"*.{self._run}.clusters"))
