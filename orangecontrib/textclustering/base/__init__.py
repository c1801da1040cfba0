"""What all other parts share: arrays, errors, limits, progress and threads."""
