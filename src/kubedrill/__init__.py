"""A live Kubernetes fault-injection testbed. The command line is its public face."""
