"""Collects what grading will judge: the shop's state, the checks' results and the snapshot."""
