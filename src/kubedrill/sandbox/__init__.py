"""The places where an agent's commands run: the workbench, live or offline, and an agent's own container."""
