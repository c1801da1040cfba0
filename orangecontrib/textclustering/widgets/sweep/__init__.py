"""The parts of Clustering Sweep."""
