"""The manual. `setup.py` installs this folder, so that F1 works with no network."""
