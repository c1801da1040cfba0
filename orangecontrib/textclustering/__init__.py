"""Named, overlapping clusters of documents. Importing this loads neither Qt nor Orange."""

from .clustering import Clustering
from .errors import DataNotice, InputError
from .naming import name_clusters
from .okm import OverlappingKMeans
from .phrases import complete_phrases
from .pipeline import cluster_documents
from .scores import compare_clusterings
from .topics import cluster_by_topics, extract_topics
from .weighting import TermWeighting

__all__ = [
    "Clustering",
    "DataNotice",
    "InputError",
    "OverlappingKMeans",
    "TermWeighting",
    "cluster_by_topics",
    "cluster_documents",
    "compare_clusterings",
    "complete_phrases",
    "extract_topics",
    "name_clusters",
]
