"""The readers of what version 1 stored. Each yields today's objects.

A pickle names its classes by module. Where a class is gone, `install` puts a stand-in under the
old name, which takes on the pickled fields and turns into today's object.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_PACKAGE = __name__.rpartition(".")[0]
#: For each module of version 1: the module here that has its stand-ins, and their names.
_GONE = {
    "okm.estimator": ("results", "OverlappingKMeans"),
    "explore.edits": ("tables", "Step"),
    "tables.counting": ("tables", "_ColumnCounter _TokenCounter _WordCounter"),
    "tables.exploring": ("tables", "EditedPlacer"),
    "tables.features": ("tables", "_ColumnReader"),
    "tables.names": ("tables", "Renamed"),
    "tables.okm": ("tables", "Placer"),
    "tables.terms": ("tables", "TermRecipe"),
    "tables.topics": ("tables", "TopicPlacer TopicSource"),
    "tables.write_clusters": ("tables", "ClusterRecipe"),
    "widgets.classroom.lesson": ("tables", "_Placer"),
}
#: The same, for modules that are still there.
_CHANGED = {
    "pipeline": ("results", "DocumentClusters"),
    "topics.clusters": ("results", "PaperCentres TopicClusters WordCentres"),
}


def install() -> None:
    """Nothing more is imported until a pickle asks for it."""
    for name, (home, classes) in (_GONE | _CHANGED).items():
        path = f"{_PACKAGE}.{name}"
        module = import_module(path) if name in _CHANGED else ModuleType(path)
        vars(module)["__getattr__"] = partial(_stand_in, path, home, classes.split())
        sys.modules[path] = module


def _stand_in(path: str, home: str, classes: list[str], name: str) -> type:
    if name not in classes:
        raise AttributeError(f"module {path!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{home}"), name)
