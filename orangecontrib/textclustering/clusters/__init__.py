"""The cluster model: how it places documents, its edits, teaching and storage."""
