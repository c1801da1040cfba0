"""Topic trees, and clusters of documents by their topics (Voronkov)."""

from .corpus import CorpusTopics, TopicReader, extract_topics
from .cutoff import CutOff
from .tree import Topic

__all__ = ["CorpusTopics", "CutOff", "Topic", "TopicReader", "extract_topics"]
