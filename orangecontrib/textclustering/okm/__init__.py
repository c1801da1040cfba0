"""Overlapping K-Means (Cleuziou 2007; Rizoiu 2009, sections 4.1.3 and 5.3), from a given start."""

from .centres import Centres
from .run import THESIS_SETTINGS
from .steps import Costs, assign

__all__ = ["THESIS_SETTINGS", "Centres", "Costs", "assign"]
