"""What is handed over: a workbook, or a page."""

from .content import Report
from .export import export
from .masking import mask_contacts

__all__ = ["Report", "export", "mask_contacts"]
