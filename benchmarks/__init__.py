"""Benchmarks against baselines measured in the same run. Run `python -m benchmarks`."""
