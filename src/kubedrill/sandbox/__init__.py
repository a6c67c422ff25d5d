"""This package runs an agent's commands: in the workbench, live or offline, or in the agent's own container.

`workbench.py` is the common interface, and `agent_script.py` runs an agent's script through it. `container.py` provides
the offline workbench, and `relay_container.py` the network of an agent's own container.
"""
