"""Scores for clusterings that may overlap."""

from .compare import SCORES, compare_clusterings, shared_counts
from .internal import all_in_one, cohesion, shuffled

__all__ = ["SCORES", "all_in_one", "cohesion", "compare_clusterings", "shared_counts", "shuffled"]
