"""The parts of the Cluster Explorer widget."""
