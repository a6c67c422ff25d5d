"""Runs an Episode on the cluster. The operator calls the phases in `phases/`, which share the other modules."""
