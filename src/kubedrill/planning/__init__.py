"""Pure functions that turn a Scenario and its seed into the Plan of an Episode."""
