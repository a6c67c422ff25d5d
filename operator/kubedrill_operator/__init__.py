"""This package is the kopf operator, which runs in the cluster and takes each Episode from its Plan to its grade."""
