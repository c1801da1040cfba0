"""Names for clusters, wherever the clusters come from."""

from .namer import ClusterName, NamingOptions, name_clusters, suggest_names

__all__ = ["ClusterName", "NamingOptions", "name_clusters", "suggest_names"]
