"""Sentence models of the Hugging Face hub, and its cache. Only `fetch` uses the network.

A model's name is "publisher/model", and "@" and a revision may follow.
"""

import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...base.errors import InputError
from ...base.progress import Progress
from ...base.threads import interruptible
from .files import NETWORKS, TOKENIZER, WEIGHT_ENDINGS
from .recipes import RECIPE_FILES

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
#: A publisher's later commits change nothing for our own models.
REVISIONS = {
    ENGLISH: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_MEGABYTES = {ENGLISH: 24, MULTILINGUAL: 128}


def is_hub_name(name: str) -> bool:
    """The recorded name of a folder has no publisher."""
    return "/" in name.strip("/")


def size_of(name: str) -> str:
    """Give the size of a download, for a user who is offered it."""
    return f"{_MEGABYTES[name]} MB" if name in _MEGABYTES else "size unknown"


def snapshot(name: str) -> Path | None:
    """Give the cache's folder for the revision that a name stands for."""
    tokenizer = _cached(name, TOKENIZER)
    return Path(tokenizer).parent if isinstance(tokenizer, str) else None


def all_snapshots(name: str) -> list[Path]:
    """List the cache's folders for every revision of a model."""
    from huggingface_hub import constants

    folder = f"models--{_parts(name)[0].replace('/', '--')}"
    return sorted(Path(constants.HF_HUB_CACHE, folder, "snapshots").glob("*"))


def has_asked_for_recipe(name: str) -> bool:
    """The cache also knows which files a model does not have."""
    return all(_cached(name, each) is not None for each in RECIPE_FILES)


def fetch(name: str, progress: Progress) -> None:
    """Download a model into the cache, which takes in a file only once it is whole."""
    progress(0)
    state = SimpleNamespace(done=0.0, is_wanted=True)  # shared with the thread that downloads
    try:
        interruptible(partial(_fetch, name, state), lambda _: progress(state.done))
    finally:
        state.is_wanted = False


def _parts(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or REVISIONS.get(repository)


def _cached(name: str, file: str) -> object:
    from huggingface_hub import try_to_load_from_cache

    repository, revision = _parts(name)
    try:
        return try_to_load_from_cache(repository, file, revision=revision)
    except ValueError:  # no name that the hub could have
        return None


def _fetch(name: str, state: SimpleNamespace) -> None:
    from huggingface_hub import constants, errors, hf_hub_download
    from tqdm import tqdm

    # Xet transfers cannot be cancelled, and they post telemetry. The client has no argument for
    # either, and it has read its environment variables by now.
    constants.HF_HUB_DISABLE_XET = True
    constants.HF_HUB_DISABLE_TELEMETRY = True

    class Watcher(tqdm):
        def __init__(self, *_: Any, total: int = 0, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), disable=False)

        def update(self, n: Any = 1) -> None:
            if not state.is_wanted:
                raise InterruptedError
            super().update(n)
            state.done = min(self.n / (self.total or float("inf")), 1)

    def get(file: str) -> bool:
        repository, revision = _parts(name)
        with suppress(errors.RemoteEntryNotFoundError):
            hf_hub_download(repository, file, revision=revision, token=False, tqdm_class=Watcher)
            return True
        return False

    def get_network(network: str) -> bool:
        """The network comes last, because a folder that has it counts as whole."""
        for ending in () if name in REVISIONS else WEIGHT_ENDINGS:
            get(network + ending)
        return get(network)

    try:
        for file in () if name == ENGLISH else RECIPE_FILES:  # the English model has none
            get(file)
        if get(TOKENIZER) and any(get_network(network) for network in NETWORKS):
            return
        reason = f"it has no ONNX file with a {TOKENIZER}"
    except errors.RepositoryNotFoundError:
        reason = "the hub has no such model that is open to all"
    except errors.LocalEntryNotFoundError as error:
        reason = f"{_why_unreachable(error.__cause__)}. You can copy the model's folder here"
    except Exception as error:  # the network and the disk fail in many ways
        reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    raise InputError(f'"{name}" could not be downloaded: {reason}.')


def _why_unreachable(cause: BaseException | None) -> str:
    """The hub's client raises one error for all of these."""
    from huggingface_hub import errors

    if isinstance(cause, errors.OfflineModeIsEnabled):
        return "the environment variable HF_HUB_OFFLINE forbids downloads"
    if isinstance(cause, errors.HfHubHTTPError):
        return (
            f"the hub, or a filter in your network, refused the request "
            f"(HTTP status {cause.response.status_code})"
        )
    return "the hub cannot be reached"
