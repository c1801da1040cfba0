"""What the library tells its callers about their data."""

import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the cure."""


class DataNotice(UserWarning):
    """There is a result, but it was not reached in the way that was asked for."""


def warn_of(notices: Iterable[str]) -> None:
    """Pass notices on to the caller of a public function, as warnings."""
    for notice in notices:
        warnings.warn(notice, DataNotice, stacklevel=3)
