"""Generates suites of tasks from a seed, and verifies them on the cluster."""
