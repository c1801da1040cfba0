"""Judging clusters and handing them over: scores, sweeps, groups, the workbook and the page."""
