"""Names for clusters, wherever the clusters come from."""

from .namer import name_clusters, suggest_names
from .options import ClusterName, NamingOptions
from .profiles import Profiles

__all__ = ["ClusterName", "NamingOptions", "Profiles", "name_clusters", "suggest_names"]
