"""Columns of "tick all that apply", in which a cell lists the options that somebody ticked."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

_SEPARATORS = ";|\n,"
_LONGEST_OPTION = 200  # characters


def ticked_options(counts: Mapping[str, int]) -> dict[str, list[str]] | None:
    """Give the options in each distinct cell, if the cells are such lists. `counts` are of rows.

    They are if the options combine freely: in most lists, each of the first two also begins another
    cell. That is not so with "Yes, definitely" or "Leeds, UK".
    """
    for separator in _SEPARATORS:
        lists = {cell: cell.split(separator) for cell in counts}
        if any(len(part) > _LONGEST_OPTION for own in lists.values() for part in own):
            continue
        lists = _rejoined(lists, separator)
        firsts = Counter(own[0] for own in lists.values() if own)
        votes = sum(
            counts[cell] if firsts[own[0]] > 1 and firsts[own[1]] else -counts[cell]
            for cell, own in lists.items()
            if len(own) > 1
        )
        if votes > 0:
            return lists
    return None


def _rejoined(lists: dict[str, list[str]], separator: str) -> dict[str, list[str]]:
    """Mend the options that have the separator in them, such as "By post, or by fax".

    The first part of such an option ends no cell, and the second only ever follows the first.
    """
    before = defaultdict(set)
    for own in lists.values():
        for first, second in pairwise(["", *filter(None, map(str.strip, own)), ""]):
            before[second].add(first)
    may_end = before[""] | {""}
    found: dict[str, list[str]] = {}
    for cell, own in lists.items():
        options = found[cell] = []
        for part in filter(str.strip, own):
            if len(before[part.strip()]) == 1 and before[part.strip()].isdisjoint(may_end):
                options[-1] += separator + part.rstrip()
            else:
                options.append(part.strip())
    return found
