"""The steps from a spreadsheet or a text file to a table. `tables/files.py` puts them together."""
