"""One package for each way to connect an agent. Each implements `OutsideAgent`, and `selection.py` lists them all."""
