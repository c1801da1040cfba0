"""The Text Clustering category of Orange's canvas."""

from importlib.resources import files


def icon_path(name: str) -> str:
    """Where an icon is, in a wheel or in a checkout."""
    return str(files("orangecontrib.textclustering.icons") / f"{name}.svg")


NAME = "Text Clustering"
DESCRIPTION = "Named, overlapping clusters of documents."
ICON = icon_path("Category")
BACKGROUND = "#c5e3d4"
PRIORITY = 1010
