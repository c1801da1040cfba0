"""The readers of what earlier versions stored. Each yields today's objects.

A pickle names its classes by module. `install` makes each old name lead to a class of today: the
same class in its new place, or a stand-in that takes on the pickled fields and converts itself.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

from ..base.schema import CONVERSIONS
from . import version_3

_PACKAGE = __name__.rpartition(".")[0]
#: For each old module: the module that has its classes now, and their names.
_OLD_PATHS = {
    # Version 1
    "explore.edits": ("legacy.version_1_tables", "Step"),
    "okm.estimator": ("legacy.version_1", "OverlappingKMeans"),
    "pipeline": ("legacy.version_1", "DocumentClusters"),
    "tables.counting": ("legacy.version_1_tables", "_ColumnCounter _TokenCounter _WordCounter"),
    "tables.exploring": ("legacy.version_1_tables", "EditedPlacer"),
    "tables.features": ("legacy.version_1_tables", "_ColumnReader"),
    "tables.names": ("legacy.version_1_tables", "Renamed"),
    "tables.okm": ("legacy.version_1_tables", "Placer"),
    "tables.terms": ("legacy.version_1_tables", "TermRecipe"),
    "tables.topics": ("legacy.version_1_tables", "TopicPlacer TopicSource"),
    "tables.write_clusters": ("legacy.version_1_tables", "ClusterRecipe"),
    "widgets.classroom.lesson": ("legacy.version_1_tables", "_Placer"),
    # Both versions
    "topics.clusters": (
        "legacy.version_1",
        "ByProximity ClustersByTopics PaperCentres TopicClusters TopicWords WordCentres",
    ),
    "weighting": ("text.weighting", "TermWeighting"),
    # Version 2
    "clustering": ("legacy.version_2", "Clustering Subclusters"),
    "documents": ("text.documents", "Documents"),
    "editing": ("legacy.version_2", "ClusteredDocuments"),
    "estimator": ("okm.k_means", "OverlappingKMeans"),
    "legacy.words": ("legacy.version_2", "Words1"),
    "meaning.models": ("legacy.sentence_models", "SentenceModel"),
    "model.clusters": ("legacy.version_2", "Cluster ClusterModel"),
    "model.divisions": ("legacy.version_2", "ByCentres Match"),
    "model.joint": ("legacy.version_2", "JointSpace"),
    "model.spaces": ("legacy.version_2", "Columns OwnTokens TermSpace Words"),
    "results": ("legacy.version_2", "Description PlacedDocuments"),
    "tables.clustered": ("legacy.version_2_tables", "Given"),
    "topics.summaries": ("naming.quotes", "Quote"),
}
#: Those of the old modules that are still there.
_STILL_THERE = {"pipeline"}


def install() -> None:
    """Register the old modules. Nothing more is imported until a pickle asks for it."""
    CONVERSIONS.update({(3, kind): convert for kind, convert in version_3.FORMER_KINDS.items()})
    for name, (home, classes) in _OLD_PATHS.items():
        path = f"{_PACKAGE}.{name}"
        module = import_module(path) if name in _STILL_THERE else ModuleType(path)
        vars(module)["__getattr__"] = partial(_class_of_today, path, home, classes.split())
        sys.modules[path] = module


def _class_of_today(path: str, home: str, classes: list[str], name: str) -> type:
    if name not in classes:
        raise AttributeError(f"module {path!r} has no attribute {name!r}")
    return getattr(import_module(f"{_PACKAGE}.{home}"), name)
