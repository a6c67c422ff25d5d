"""This package is the host's side of a live episode, which the operator plays in the cluster."""
