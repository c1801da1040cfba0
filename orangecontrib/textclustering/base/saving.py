"""Write a file so that a failure leaves the former one whole, and no draft stays for long.

Whatever writes has a scratch folder in the system's temporary folder, and holds a lock in it. The
system frees that lock when the process dies, and so the next writer knows what it may delete.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from .errors import InputError

_PREFIX = "textclustering-"
#: The files of a scratch folder: its lock, and a note of the folder that its draft is in.
_LOCK, _NOTE = "lock", "draft-folder"


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a new file, which takes the place of `path` once all of it is written."""
    target = Path(path).resolve()
    try:
        with scratch_folder(target.parent) as scratch:
            draft = _draft_of(scratch)
            with draft.open("xb") as file:
                if target.exists():  # a private file stays private
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(f'"{path}" could not be written: {error.strerror}.') from error


@contextmanager
def scratch_folder(draft_folder: Path | None = None) -> Iterator[Path]:
    """Make a private temporary folder, after deleting what killed processes have left."""
    for note in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_NOTE}"):
        _delete_unless_locked(note.parent)
    scratch = Path(tempfile.mkdtemp(prefix=_PREFIX))
    try:
        with FileLock(scratch / _LOCK):
            # Others look only at folders with a note, so it must come after the lock.
            (scratch / _NOTE).write_bytes(bytes(draft_folder or scratch))
            yield scratch
    finally:
        _delete_unless_locked(scratch)


def _draft_of(scratch: Path) -> Path:
    folder = os.fsdecode((scratch / _NOTE).read_bytes())
    return Path(folder, f"{scratch.name}.part")


def _delete_unless_locked(scratch: Path) -> None:
    """The note goes last, so that what cannot be deleted now is tried again by the next writer."""
    with suppress(OSError):
        with FileLock(scratch / _LOCK, timeout=0):
            for path in (*scratch.iterdir(), _draft_of(scratch)):
                if path.name not in (_LOCK, _NOTE) and path.exists():
                    path.unlink()
        shutil.rmtree(scratch)
