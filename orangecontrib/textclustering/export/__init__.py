"""What is handed over: a workbook, or a page."""

from .content import Report
from .masking import mask_contacts
from .writing import export

__all__ = ["Report", "export", "mask_contacts"]
