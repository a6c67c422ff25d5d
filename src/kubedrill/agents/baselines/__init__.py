"""The built-in agents, which run as scripts in the workbench."""
