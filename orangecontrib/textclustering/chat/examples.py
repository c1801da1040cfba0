"""The examples that a prompt shows of some groups of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .conversation import as_json, fitted

#: The characters of an example that are sent: at most, and if there is little room.
_LONGEST, _ENOUGH = 240, 130


@dataclass(frozen=True)
class Examples:
    """What a language model is told of one group of texts."""

    #: Its share of the documents, and the phrases that the program has found in it.
    share: float
    phrases: str
    texts: list[str]

    def line(self, number: int, texts: Sequence[str]) -> dict[str, Any]:
        return {"n": number, "size": f"{self.share:.1%}", "words": self.phrases, "texts": texts}

    @property
    def n_bytes(self) -> int:
        """The least room that it needs."""
        texts = fitted(self.texts, _ENOUGH * len(self.texts), _LONGEST)
        return len(as_json(self.line(999, texts)).encode(errors="replace"))


def in_pieces(groups: Sequence[Examples], room: int, reply_bytes: int = 0) -> list[list[int]]:
    """Divide the positions of some groups among prompts. Each group also needs `reply_bytes`."""
    pieces: list[list[int]] = []
    left = 0
    for position, group in enumerate(groups):
        size = group.n_bytes + reply_bytes
        if size > left:
            pieces.append([])
            left = room
        pieces[-1].append(position)
        left -= size
    return pieces


def as_data(groups: Sequence[Examples], room: int) -> list[dict[str, Any]]:
    """Give a line for each group, with texts that are cut to fit in `room` bytes together."""
    texts = [text for group in groups for text in group.texts]
    frames = as_json([group.line(999, []) for group in groups]).encode(errors="replace")
    cut = iter(fitted(texts, room - len(frames) - 2 * len(texts), _LONGEST))
    return [group.line(n, [next(cut) for _ in group.texts]) for n, group in enumerate(groups, 1)]
