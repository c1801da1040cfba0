"""Write a file so that a failure leaves the former one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import InputError


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """A new file, which takes the place of `path` once all of it is written."""
    target = Path(path).resolve()
    draft = target.parent / f"{uuid.uuid4().hex}.part"
    try:
        with draft.open("wb") as file:
            if target.exists():  # a private file stays private
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f'"{path}" could not be written: {error.strerror}.') from error
    finally:
        if draft.exists():
            draft.unlink()
