"""Turn documents into vectors: one for each passage, or one for each row of a table."""
