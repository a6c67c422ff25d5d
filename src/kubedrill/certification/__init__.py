"""Proves on the live cluster, with an agent's own access, that a Fault and its grading are sound."""
