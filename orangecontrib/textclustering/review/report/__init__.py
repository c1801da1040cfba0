"""What is handed over: a workbook, or a page."""

from .content import Report
from .export import export

__all__ = ["Report", "export"]
