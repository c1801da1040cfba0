"""See where clusters overlap, edit them, and write them out as a page."""
