"""The measurements behind doc/benchmarks.md. Run `python -m benchmarks --help`."""
