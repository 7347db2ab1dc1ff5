"""Speed targets, each run as `python -m eval.benchmarks.NAME`."""
