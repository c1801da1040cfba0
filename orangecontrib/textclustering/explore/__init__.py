"""See where clusters overlap, and why a document is in them."""
