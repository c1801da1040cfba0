"""The icons. `setup.py` installs this folder as `orangecontrib.textclustering.icons`."""
