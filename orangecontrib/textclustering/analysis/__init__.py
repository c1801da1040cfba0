"""Judging clusters: scores, sweeps, grades of names, groups and ratings."""
