"""Find a sentence model in a folder or in the hub's cache. Only `download` uses the network."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import InputError
from ...base.progress import Progress, silent
from ...base.schema import Stored
from ..documents import Documents
from . import hub
from .errors import MissingModelError, UnusableModelError
from .files import TOKENIZER, ModelFiles
from .folders import is_path, known_folders, public_name
from .hub import ENGLISH, MULTILINGUAL
from .recipes import Recipe, UnknownRecipeError, read_recipe

#: The English model in 8 and in 32 bits. Its publisher does not say that it takes the mean.
_ENGLISH_DIGESTS = ("6ea94d8f890e7e0e", "0e77ebe9de4c7b21")


@dataclass(frozen=True)
class SentenceModel(Stored):
    """Says which sentence model was used, on any computer.

    Attributes
    ----------
    name : str
        A name on the hub, or the last name of a folder. A whole path is cut down to that.
    digest : str
        It stands for the model's files, its pooling and its prefix.
    """

    name: str
    digest: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", public_name(self.name))

    @classmethod
    def find(cls, name: str) -> "SentenceModel":
        """Give the model that is on this computer under a name, or in a folder."""
        files = _files_named(name)
        if files is None:
            raise MissingModelError(public_name(name))
        is_from_hub = files.folder == hub.snapshot(name)
        try:
            recipe = Recipe() if is_from_hub and name in hub.REVISIONS else _recipe(files)
        except UnknownRecipeError as error:
            if is_from_hub and not hub.has_asked_for_recipe(name):
                raise MissingModelError(name) from error
            raise UnusableModelError(public_name(name), str(error)) from error
        if not is_from_hub:
            name = str(files.folder)
        elif name not in hub.REVISIONS:  # so that this very revision can be fetched again
            name = f"{name.partition('@')[0]}@{files.folder.name}"
        return cls(name, files.digest(recipe))

    def locate(self) -> tuple[ModelFiles, Recipe]:
        """Find the files that have this digest, and the way in which they were run."""
        for files in _candidates(self.name):
            if files.plain_digest() == self.digest:
                return files, Recipe()
            with suppress(UnknownRecipeError):
                recipe = _recipe(files)
                if files.digest(recipe) == self.digest:
                    return files, recipe
        raise MissingModelError(self.name, is_different=_files_named(self.name) is not None)

    def files(self) -> tuple[Path, Path]:
        """Give the network and the tokenizer."""
        files, _ = self.locate()
        return files.network, files.tokenizer


def bring(name: str, progress: Progress = silent) -> None:
    """Download a model of the hub, unless it is here. Of a folder, remember where it is."""
    try:
        SentenceModel.find(name)
    except UnusableModelError:
        public_name(name)  # it may yet be the one that stored clusters were made with
    except MissingModelError as error:
        if is_path(name):
            raise InputError(
                f'"{name}" is no folder with a {TOKENIZER} and an onnx/model.onnx.'
            ) from error
        if not hub.is_hub_name(name):
            raise
        hub.fetch(name, progress)


def download(name: str, progress: Progress = silent) -> SentenceModel:
    """Give a model, and download it first if it is not here."""
    bring(name, progress)
    return SentenceModel.find(name)


def default_model(documents: Documents) -> str:
    """Give the name of our model for the documents' languages."""
    is_english = documents.language == "en" and not documents.all_tokens().is_mixed
    return ENGLISH if is_english else MULTILINGUAL


def asked_model(meaning: bool | str, documents: Documents, progress: Progress) -> SentenceModel:
    """Give the model that a caller means by `meaning=`, which is also the consent to download."""
    return download(default_model(documents) if meaning is True else str(meaning), progress)


def _recipe(files: ModelFiles) -> Recipe:
    try:
        return read_recipe(files.folder)
    except UnknownRecipeError:
        if files.plain_digest() in _ENGLISH_DIGESTS:
            return Recipe()
        raise


def _files_named(name: str) -> ModelFiles | None:
    if is_path(name):
        return ModelFiles.inside(Path(name).resolve())
    namesakes = [folder for folder in known_folders() if folder.name == name.rstrip("/")]
    return next(_models_in([*namesakes, hub.snapshot(name)]), None)


def _candidates(name: str) -> Iterator[ModelFiles]:
    """Yield the models that could have a digest, the likeliest first."""
    if (files := _files_named(name)) is not None:
        yield files
    yield from _models_in([*hub.all_snapshots(name), *known_folders()])


def _models_in(folders: list[Path | None]) -> Iterator[ModelFiles]:
    for folder in filter(None, folders):
        with suppress(OSError):  # a remembered folder may now be closed to this user
            if (files := ModelFiles.inside(folder)) is not None:
                yield files
