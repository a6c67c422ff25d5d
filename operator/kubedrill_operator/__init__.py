"""The kopf operator. It runs in the cluster and drives Episodes."""
