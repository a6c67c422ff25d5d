"""The runner's side of a live episode, which the operator plays in the cluster."""
