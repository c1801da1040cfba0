"""What Cluster Explorer does, with no Qt."""
