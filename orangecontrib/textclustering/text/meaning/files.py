"""The files of a sentence model in one folder, and their digest."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .recipes import Recipe

TOKENIZER = "tokenizer.json"
#: Where publishers put a model's network. The 8-bit ones come first.
NETWORKS = [
    f"{folder}model{kind}.onnx"
    for kind in ("_quantized", "_quint8_avx2", "")
    for folder in ("onnx/", "")
]
#: A large network keeps its weights in a second file, whose name adds one of these.
WEIGHT_ENDINGS = ("_data", ".data")


@dataclass(frozen=True)
class ModelFiles:
    """A folder that has a network and a tokenizer."""

    folder: Path
    network: Path

    @classmethod
    def inside(cls, folder: Path) -> "ModelFiles | None":
        networks = [folder / name for name in NETWORKS if (folder / name).is_file()]
        return cls(folder, networks[0]) if networks and (folder / TOKENIZER).is_file() else None

    @property
    def tokenizer(self) -> Path:
        return self.folder / TOKENIZER

    def plain_digest(self) -> str:
        """This stands for the network and the tokenizer, with mean pooling and no prefix."""
        return _digest([self.network, self.tokenizer], "")

    def digest(self, recipe: Recipe) -> str:
        """This stands for all that decides the vectors. Mostly it is the plain digest."""
        candidates = (Path(f"{self.network}{ending}") for ending in WEIGHT_ENDINGS)
        weights = [path for path in candidates if path.is_file()]
        way = "" if recipe == Recipe() else f"{recipe.pooling}\n{recipe.prefix}"
        return _digest([self.network, self.tokenizer, *weights], way)


def _digest(paths: list[Path], more: str) -> str:
    states = tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)
    return _digest_once(states, more)


@lru_cache(32)
def _digest_once(states: tuple[tuple[Path, int, int], ...], more: str) -> str:
    digest = hashlib.sha256()
    for path, _, _ in states:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    digest.update(more.encode())
    return digest.hexdigest()[:16]
