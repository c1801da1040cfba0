"""The readers of what earlier versions stored. Each yields today's objects.

A pickle names its classes by module. `install` makes each old name lead to a class of today: the
same class in its new place, or a stand-in that takes on the pickled fields and converts itself.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_PACKAGE = __name__.rpartition(".")[0]
#: For each old module: the module that has its classes now, and their names.
_OLD_PATHS = {
    # Version 1
    "explore.edits": ("legacy.tables", "Step"),
    "okm.estimator": ("legacy.results", "OverlappingKMeans"),
    "pipeline": ("legacy.results", "DocumentClusters"),
    "tables.counting": ("legacy.tables", "_ColumnCounter _TokenCounter _WordCounter"),
    "tables.exploring": ("legacy.tables", "EditedPlacer"),
    "tables.features": ("legacy.tables", "_ColumnReader"),
    "tables.names": ("legacy.tables", "Renamed"),
    "tables.okm": ("legacy.tables", "Placer"),
    "tables.terms": ("legacy.tables", "TermRecipe"),
    "tables.topics": ("legacy.tables", "TopicPlacer TopicSource"),
    "tables.write_clusters": ("legacy.tables", "ClusterRecipe"),
    "widgets.classroom.lesson": ("legacy.tables", "_Placer"),
    # Both versions
    "topics.clusters": (
        "legacy.results",
        "ByProximity ClustersByTopics PaperCentres TopicClusters TopicWords WordCentres",
    ),
    "weighting": ("text.weighting", "TermWeighting"),
    # Version 2
    "clustering": ("base.clustering", "Clustering Subclusters"),
    "documents": ("text.documents", "Documents"),
    "editing": ("clusters.editing", "ClusteredDocuments"),
    "estimator": ("okm.k_means", "OverlappingKMeans"),
    "meaning.models": ("text.meaning.models", "SentenceModel"),
    "model.clusters": ("clusters.model", "Cluster ClusterModel"),
    "model.divisions": ("clusters.divisions", "ByCentres Match"),
    "model.joint": ("clusters.joint", "JointSpace"),
    "model.spaces": ("clusters.spaces", "Columns OwnTokens TermSpace Words"),
    "results": ("clusters.results", "Description PlacedDocuments"),
    "topics.summaries": ("naming.quotes", "Quote"),
}
#: Those of the old modules that are still there.
_STILL_THERE = {"pipeline"}


def install() -> None:
    """Register the old modules. Nothing more is imported until a pickle asks for it."""
    for name, (home, classes) in _OLD_PATHS.items():
        path = f"{_PACKAGE}.{name}"
        module = import_module(path) if name in _STILL_THERE else ModuleType(path)
        vars(module)["__getattr__"] = partial(_class_of_today, path, home, classes.split())
        sys.modules[path] = module


def _class_of_today(path: str, home: str, classes: list[str], name: str) -> type:
    if name not in classes:
        raise AttributeError(f"module {path!r} has no attribute {name!r}")
    return getattr(import_module(f"{_PACKAGE}.{home}"), name)
