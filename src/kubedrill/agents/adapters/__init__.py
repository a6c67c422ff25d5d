"""One package for each way to connect an agent. Each is an `OutsideAgent`, and `selection.py` lists them all."""
