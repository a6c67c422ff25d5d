"""The agents that kubedrill can run. They get no more access than anyone else's."""
