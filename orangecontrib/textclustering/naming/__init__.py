"""Names and quotes for clusters, wherever the clusters come from."""
