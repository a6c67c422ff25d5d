"""Writes recorded telemetry in ITBench's layout."""
