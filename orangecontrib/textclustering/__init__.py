"""Named, overlapping clusters of documents. Importing this loads neither Qt nor Orange."""

from . import legacy
from .analysis.ratings import rank_by_rating
from .analysis.scores import compare_clusterings
from .base.clustering import Clustering
from .base.errors import DataNotice, InputError
from .chat.server import ChatServer
from .clusters.by_topics import cluster_by_topics
from .clusters.explanations import explain, needs_teaching
from .files.codebook import read_codebook, write_codebook
from .loading import load_clusters
from .naming.namer import name_clusters
from .okm.k_means import OverlappingKMeans
from .pipeline import cluster_documents
from .text.documents import Documents
from .text.phrases import complete_phrases
from .text.weighting import TermWeighting
from .topics import extract_topics

legacy.install()

__all__ = [
    "ChatServer",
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
    "explain",
    "extract_topics",
    "load_clusters",
    "name_clusters",
    "needs_teaching",
    "rank_by_rating",
    "read_codebook",
    "write_codebook",
]
