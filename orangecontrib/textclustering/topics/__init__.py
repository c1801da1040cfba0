"""Topic trees, and clusters of documents by their topics (Voronkov)."""

from .clusters import TopicClusters, cluster_by_topics, cluster_topics
from .corpus import CorpusTopics, TopicReader, extract_topics
from .cutoff import CutOff
from .tree import Topic

__all__ = [
    "CorpusTopics",
    "CutOff",
    "Topic",
    "TopicClusters",
    "TopicReader",
    "cluster_by_topics",
    "cluster_topics",
    "extract_topics",
]
