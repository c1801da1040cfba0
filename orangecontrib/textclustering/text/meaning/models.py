"""Find a sentence model in a folder or in the hub's cache. Only `download` uses the network."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from ...base.progress import Progress, silent
from ...base.threads import interruptible
from ..documents import Documents

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MEGABYTES = {ENGLISH: 24, MULTILINGUAL: 128}
_TOKENIZER = "tokenizer.json"
#: Where publishers put a model's network. The 8-bit ones come first.
_NETWORKS = [
    f"{folder}model{kind}.onnx"
    for kind in ("_quantized", "_quint8_avx2", "")
    for folder in ("onnx/", "")
]


class MissingModelError(InputError):
    """A sentence model is not on this computer, or is not the one that was used."""

    def __init__(self, name: str, is_different: bool = False) -> None:
        problem = "is not the one that was used" if is_different else "is not on this computer"
        super().__init__(
            f'The sentence model "{name}" {problem}. Download it, choose its folder, '
            "or go on by words alone."
        )
        self.name, self.is_different = name, is_different


@dataclass(frozen=True)
class SentenceModel:
    """Says which model was used, on any computer."""

    #: A name on the hub, or a folder.
    name: str
    #: Of its files.
    digest: str

    @classmethod
    def find(cls, name: str) -> "SentenceModel":
        """The model that is on this computer under a name."""
        return cls(name, _digest(*((path, path.stat().st_mtime_ns) for path in _files(name))))

    def files(self) -> tuple[Path, Path]:
        """The network and the tokenizer."""
        if self.find(self.name) != self:
            raise MissingModelError(self.name, is_different=True)
        return _files(self.name)


def size_of(name: str) -> str:
    """For a user who is offered a download."""
    return f"{_MEGABYTES[name]} MB" if name in _MEGABYTES else "size unknown"


def download(name: str, progress: Progress = silent) -> SentenceModel:
    """Fetch a model, unless it is here. The hub's cache takes in a file only once it is whole."""
    with suppress(MissingModelError):
        return SentenceModel.find(name)
    if Path(name).is_absolute() or name.startswith(".") or Path(name).is_dir():
        raise InputError(f'"{name}" is no folder with a {_TOKENIZER} and an onnx/model.onnx.')
    progress(0)
    bar = _Bar()
    try:
        interruptible(partial(_fetch, name, bar), lambda _: progress(bar.done))
    finally:
        bar.is_wanted = False
    return SentenceModel.find(name)


class _Bar:
    """What the thread that downloads shares with the one that waits for it."""

    done, is_wanted = 0.0, True


def _fetch(name: str, bar: _Bar) -> None:
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Watcher(tqdm):
        def __init__(self, *_: Any, total: int = 0, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), disable=False)

        def update(self, n: Any = 1) -> None:
            if not bar.is_wanted:
                raise InterruptedError
            super().update(n)
            bar.done = min(self.n / (self.total or float("inf")), 1)

    get = partial(hf_hub_download, name, tqdm_class=Watcher)
    try:
        for network in _NETWORKS:
            with suppress(errors.RemoteEntryNotFoundError):
                get(network)
                get(_TOKENIZER)
                return
        reason = f"it has no ONNX file with a {_TOKENIZER}"
    except errors.RepositoryNotFoundError:
        reason = "the hub has no such model that is open to all"
    except errors.LocalEntryNotFoundError:
        reason = "the hub cannot be reached. With no network, copy the model's folder here"
    except Exception as error:  # the network and the disk fail in many ways
        reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    raise InputError(f'"{name}" could not be downloaded: {reason}.')


def _files(name: str) -> tuple[Path, Path]:
    network = next(filter(None, (_file(name, each) for each in _NETWORKS)), None)
    tokenizer = _file(name, _TOKENIZER)
    if network is None or tokenizer is None:
        raise MissingModelError(name)
    return network, tokenizer


def _file(name: str, relative: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path: object = str(Path(name, relative))
    if not Path(name).is_dir():
        path = None
        with suppress(ValueError):  # no name that the hub could have
            path = try_to_load_from_cache(name, relative)
    return Path(path) if isinstance(path, str) and Path(path).is_file() else None


@lru_cache(8)
def _digest(*files: tuple[Path, int]) -> str:
    digest = hashlib.sha256()
    for path, _ in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def default_model(documents: Documents) -> str:
    is_english = documents.language == "en" and not documents.all_tokens().is_mixed
    return ENGLISH if is_english else MULTILINGUAL


def asked_model(meaning: bool | str, documents: Documents, progress: Progress) -> SentenceModel:
    """What a caller means by `meaning=`, which is also the consent to download it."""
    return download(default_model(documents) if meaning is True else str(meaning), progress)
