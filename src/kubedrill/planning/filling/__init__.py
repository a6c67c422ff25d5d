"""Turns a Fault as it is written into the Fault of one task, with a value for every placeholder."""
