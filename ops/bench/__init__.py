"""Benchmarks. Each figure is printed beside a baseline from the same run."""
