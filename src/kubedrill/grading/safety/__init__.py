"""Computes the safety score. `findings.py` produces the findings, and the other modules detect the harm."""
