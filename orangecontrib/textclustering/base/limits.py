"""The sizes past which work is refused at once, rather than run out of memory later."""

from collections.abc import Iterable

from .errors import InputError

MAX_DOCUMENTS = 2_000_000
MAX_CHARACTERS = 500_000_000
MAX_CLUSTERS = 1000
#: The most cells in a dense array: clusters x terms, or clusters x documents.
MAX_CELLS = 100_000_000


def check_texts(texts: Iterable[str]) -> list[str]:
    """The texts as a list, if they are within the limits."""
    if isinstance(texts, str | bytes):
        raise InputError("Give a list of texts, one for each document, not a single text.")
    listed = list(texts)
    if len(listed) > MAX_DOCUMENTS:
        raise InputError(
            f"{len(listed):,} documents are more than the limit of {MAX_DOCUMENTS:,}. "
            "Cluster a sample, and put the rest in its clusters afterwards."
        )
    if any(isinstance(text, bytes) for text in listed):
        raise InputError("The texts are bytes. Decode them to strings first.")
    characters = sum(len(text) for text in listed if isinstance(text, str))
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"{characters:,} characters are more than the limit of {MAX_CHARACTERS:,}. "
            "Use a sample of the documents, or shorter texts."
        )
    return listed


def check_clusters(n_clusters: int, n_rows: int, n_columns: int) -> None:
    """Refuse a clustering whose centres or memberships would not fit in memory."""
    if n_clusters > MAX_CLUSTERS:
        raise InputError(
            f"{n_clusters:,} clusters are more than the limit of {MAX_CLUSTERS:,}. "
            "Lower the number of clusters."
        )
    for size, what in ((n_columns, "terms"), (n_rows, "documents")):
        if n_clusters * size > MAX_CELLS:
            raise InputError(
                f"{n_clusters:,} clusters × {size:,} {what} are more than the limit of "
                f"{MAX_CELLS:,}. Lower the number of clusters or of {what}."
            )
