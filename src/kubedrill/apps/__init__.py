"""The applications that can be put under test."""
