"""Parts of messages."""

from collections.abc import Sequence


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Give "a, b and c"."""
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
