"""The parts of the Clusters by Group widget."""
