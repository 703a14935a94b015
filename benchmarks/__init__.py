"""Measurements, each run as `python -m benchmarks.NAME`. The docs hold their figures."""
