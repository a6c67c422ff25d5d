"""Reads results folders, and decides which results belong to one agent's run and so may be averaged together."""
