"""Overlapping K-Means (Cleuziou 2007; Rizoiu 2009, sections 4.1.3 and 5.3)."""

from .estimator import THESIS_SETTINGS, OverlappingKMeans
from .steps import Costs, assign

__all__ = ["THESIS_SETTINGS", "Costs", "OverlappingKMeans", "assign"]
