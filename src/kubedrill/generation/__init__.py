"""Pure functions from a Scenario and its seed to the plan of an Episode."""
