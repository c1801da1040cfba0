"""Spreadsheets and text files, read with no Orange.

`reading.read_sheets` gives a file's cells, `columns.split_columns` parts them into headings and
data, and `missing` and `values` say what the cells of a column mean.
"""
