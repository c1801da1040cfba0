"""The cluster model: what has been learnt, how it places documents, and its edits."""
