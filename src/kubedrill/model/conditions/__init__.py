"""The conditions that an episode can add to its task, with their approval policies and roles."""
