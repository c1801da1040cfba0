"""The file of a cluster model: a zip archive of `model.json` and NumPy arrays, with no pickle.

The JSON has the format's version, and a list of objects, of which the last is the model. Each is
its kind and its fields. {"object": n} stands for an earlier object, and {"array": n} for `n.npy`.
"""

import json
import zipfile
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..base.errors import InputError
from ..legacy.words import Words1
from ..naming import NamingOptions
from ..okm import Centres
from ..text.documents import Documents
from ..text.meaning import SentenceModel
from ..text.weighting import TermWeighting
from .divisions import ByCentres
from .joint import JointSpace
from .model import Cluster, ClusterModel
from .spaces import Columns, OwnTokens, TermSpace, Words

VERSION = 1
#: Nothing else is ever made from a file. These names, and those of the fields, are the format.
_KINDS: dict[str, type] = {
    "model": ClusterModel,
    "cluster": Cluster,
    "naming": NamingOptions,
    "by centres": ByCentres,
    "centres": Centres,
    "terms": TermSpace,
    "words and meaning": JointSpace,
    "sentence model": SentenceModel,
    "words": Words,
    "words of version 1": Words1,
    "own tokens": OwnTokens,
    "columns": Columns,
    "weighting": TermWeighting,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def can_be_stored(part: object) -> bool:
    """Whether a model, or a part of one, is made of nothing but what the format knows."""
    inner = [getattr(part, name, None) for name in ("space", "terms", "counter")]
    inner += getattr(part, "divisions", ())
    return type(part) in _NAMES and all(can_be_stored(each) for each in inner if each is not None)


def write_model(model: ClusterModel, file: IO[bytes]) -> None:
    objects, numbers = list[dict](), dict[int, int]()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            number = len(archive.filelist)
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, _narrowed(value), allow_pickle=False)
            return {"array": number}
        if isinstance(value, tuple | list):
            return [encode(item) for item in value]
        if value is None or np.isscalar(value):
            return value.item() if isinstance(value, np.generic) else value
        if id(value) not in numbers:
            if type(value) not in _NAMES:
                raise InputError("Only clusters that were made from texts can be saved.")
            is_plain = isinstance(value, TermWeighting)
            names = vars(value) if is_plain else [each.name for each in fields(value)]
            own = {name: encode(getattr(value, name)) for name in names}
            numbers[id(value)] = len(objects)
            objects.append({"kind": _NAMES[type(value)], **own})
        return {"object": numbers[id(value)]}

    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        encode(model)
        archive.writestr("model.json", json.dumps({"version": VERSION, "objects": objects}))


def _narrowed(array: np.ndarray) -> np.ndarray:
    """In a quarter of the room, if that loses nothing."""
    if array.dtype != float or np.abs(array).max(initial=0) > 1:
        return array
    narrow = array.astype(np.float16)
    return narrow if np.array_equal(narrow, array) else array


def read_model(file: Path | IO[bytes]) -> ClusterModel:
    what = f'"{file}"' if isinstance(file, Path) else "The stored model"
    try:
        with zipfile.ZipFile(file) as archive:
            stored = json.loads(archive.read("model.json"))
            if stored["version"] > VERSION:
                raise InputError(f"{what} was saved by a later version. Update the add-on.")
            model = _decode(stored["objects"], archive)
        with suppress(InputError):  # it may need a table
            model.place(Documents(["a trial, which shows that the parts fit together"]))
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{what} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # damage can show in any part, and in any way
        raise InputError(f"{what} is damaged, or is no file of saved clusters.") from error
    return model


def _decode(stored: list[dict], archive: zipfile.ZipFile) -> ClusterModel:
    objects: list[Any] = []

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(decode, value))
        if isinstance(value, dict) and "array" in value:
            array = np.lib.format.read_array(archive.open(f"{value['array']}.npy"))
            return array.astype(float) if array.dtype == np.float16 else array
        return objects[value["object"]] if isinstance(value, dict) else value

    for each in stored:
        kind = _KINDS[each.pop("kind")]
        own = {name: decode(value) for name, value in each.items()}
        objects.append(TermWeighting() if kind is TermWeighting else kind(**own))
        if kind is TermWeighting:  # an estimator is not given what it has learnt
            vars(objects[-1]).update(own)
    return objects[-1]
