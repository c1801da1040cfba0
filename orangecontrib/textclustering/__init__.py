"""Named, overlapping clusters of documents. Importing this loads neither Qt nor Orange."""

from . import legacy
from .clustering import Clustering
from .documents import Documents
from .editing import load_clusters
from .errors import DataNotice, InputError
from .estimator import OverlappingKMeans
from .evaluation.scores import compare_clusterings
from .naming import name_clusters
from .phrases import complete_phrases
from .pipeline import cluster_documents
from .topics import cluster_by_topics, extract_topics
from .weighting import TermWeighting

legacy.install()

__all__ = [
    "Clustering",
    "DataNotice",
    "Documents",
    "InputError",
    "OverlappingKMeans",
    "TermWeighting",
    "cluster_by_topics",
    "cluster_documents",
    "compare_clusterings",
    "complete_phrases",
    "extract_topics",
    "load_clusters",
    "name_clusters",
]
