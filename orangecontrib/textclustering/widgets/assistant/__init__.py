"""The dialog in which a language model does a job. Explorer and Cluster Namer share it."""
