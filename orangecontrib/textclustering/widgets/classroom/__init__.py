"""The parts of the OKM Step by Step widget."""
