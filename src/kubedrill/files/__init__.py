"""Reads and writes files safely, without knowing what they mean."""
