"""Names for clusters, wherever the clusters come from."""

from .namer import ClusterName, NamingOptions, name_clusters, suggest_names
from .profiles import Profiles

__all__ = ["ClusterName", "NamingOptions", "Profiles", "name_clusters", "suggest_names"]
