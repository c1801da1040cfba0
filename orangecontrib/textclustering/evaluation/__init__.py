"""Scores, grids of runs and grades, for clusterings that may overlap."""
