"""Plays Scenarios from the host and collects their records."""
