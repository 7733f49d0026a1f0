"""Runs pairfold's benchmarks and reports on them. It needs only Python's standard library."""
