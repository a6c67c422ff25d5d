"""Finds, reads and validates the Faults, Scenarios, suites and offline tasks that a command names."""
