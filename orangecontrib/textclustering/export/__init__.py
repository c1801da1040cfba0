"""What is handed over: a workbook, or a page."""
