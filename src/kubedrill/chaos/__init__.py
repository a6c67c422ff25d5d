"""This package is the Chaos Toolkit extension. A Fault's steps are its actions, and steady-state checks its probes.

`actions.py`, `probes.py` and `controls.py` are what experiments refer to. The operator runs the same functions through
`activities.py`, and `commands.py` turns each kind of step into a kubectl command.
"""
