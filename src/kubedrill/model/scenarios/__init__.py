"""A Scenario, which is one task: its Faults, its page, and the names and sizes of its shop."""
