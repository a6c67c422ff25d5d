"""Measures how the agent worked, and how it dealt with each condition. A result reports these, and scores none."""
