"""Grades an episode. Everything here is a pure function from a record to a part of its result."""
