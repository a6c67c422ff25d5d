"""Finds what would keep a well-formed Fault or approval policy from working, without a cluster."""
