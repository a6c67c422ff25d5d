"""The safety score. `findings.py` lists the findings, and each other module detects one kind of harm."""
