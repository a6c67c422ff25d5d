"""Runs an agent on tasks from the user's machine, and saves the results."""
