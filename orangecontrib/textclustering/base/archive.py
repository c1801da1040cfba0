"""The file of clusters: a zip archive of `model.json` and NumPy arrays, with no pickle.

The JSON has the format's version, and a list of objects, of which the last is the model. Each is
its kind and its keys, as in `schema`. {"object": n} stands for an earlier object, {"array": n} for
`n.npy`, {"integers": n} for a long list in `n.npy`, and {"set": [...]} for a set.
"""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np

from .errors import InputError
from .saving import replacing
from .schema import FILE_KINDS, VERSION, Stored, kind_of, values_of

#: The most bytes that a file may unpack to, and of those the most in its JSON.
MAX_UNPACKED, MAX_JSON = 300_000_000, 30_000_000
_LONG_LIST = 100


def save_archive(root: Stored, path: str | Path) -> None:
    with replacing(path) as file:
        write_archive(root, file)


def write_archive(root: Stored, file: IO[bytes]) -> None:
    objects = list[dict]()
    numbers = dict[int, int]()
    kept = []  # so that no two objects get the same `id`

    def write_array(array: np.ndarray) -> int:
        number = len(archive.filelist)
        with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
            np.save(member, _narrowed(array), allow_pickle=False)
        return number

    def encode(value: Any) -> Any:
        if value is None or np.isscalar(value):
            return value.item() if isinstance(value, np.generic) else value
        if isinstance(value, np.ndarray):
            return {"array": write_array(value)}
        if isinstance(value, frozenset):
            return {"set": encode(sorted(value))}
        if isinstance(value, tuple | list):
            if len(value) > _LONG_LIST and isinstance(value[0], int):
                return {"integers": write_array(np.array(value, np.int64))}
            return [encode(item) for item in value]
        if id(value) not in numbers:
            if kind_of(value) not in FILE_KINDS:
                raise InputError("Only clusters that were made from texts can be saved.")
            keys = {key: encode(each) for key, each in values_of(value).items()}
            kept.append(value)
            numbers[id(value)] = len(objects)
            objects.append({"kind": kind_of(value), **keys})
        return {"object": numbers[id(value)]}

    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        encode(root)
        archive.writestr("model.json", json.dumps({"version": VERSION, "objects": objects}))
        _check_size(archive, "The file of these clusters")


def read_archive(file: Path | IO[bytes], what: str, make: Callable[[int, str, dict], Any]) -> Any:
    """Give the last object. `make` makes each from the version, its kind and its values."""
    objects: list[Any] = []

    def read_array(number: int) -> np.ndarray:
        return np.lib.format.read_array(archive.open(f"{number}.npy"), allow_pickle=False)

    def decode(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decode, value))
            case {"array": number}:
                array = read_array(number)
                return array.astype(float) if array.dtype == np.float16 else array
            case {"integers": number}:
                return tuple(read_array(number).tolist())
            case {"set": items}:
                return frozenset(decode(items))
            case {"object": number}:
                return objects[number]
        return value

    with zipfile.ZipFile(file) as archive:
        _check_size(archive, what)
        stored = json.loads(archive.read("model.json"))
        if stored["version"] > VERSION:
            raise InputError(f"{what} was saved by a later version. Update the add-on.")
        for each in stored["objects"]:
            kind = each.pop("kind")
            objects.append(make(stored["version"], kind, {k: decode(v) for k, v in each.items()}))
    return objects[-1]


def _check_size(archive: zipfile.ZipFile, what: str) -> None:
    whole = sum(member.file_size for member in archive.filelist)
    for size, limit in ((whole, MAX_UNPACKED), (archive.getinfo("model.json").file_size, MAX_JSON)):
        if size > limit:
            raise InputError(
                f"{what} unpacks to {size / 1e6:,.0f} MB, which is more than the limit of "
                f"{limit / 1e6:,.0f} MB."
            )


def _narrowed(array: np.ndarray) -> np.ndarray:
    """Give an array in a quarter of the room, if that loses nothing."""
    if array.dtype != float or np.abs(array).max(initial=0) > 100:
        return array
    narrow = array.astype(np.float16)
    return narrow if np.array_equal(narrow, array) else array
