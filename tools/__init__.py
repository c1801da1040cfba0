"""What tests, benchmarks and screenshots share. None of it is installed."""
