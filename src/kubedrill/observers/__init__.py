"""This package holds the programs that run in the cluster to observe an episode.

Each episode has its own `gateway` (the agent's proxy), `collector` (telemetry) and `customers` (the load generator).
They write what they see to journals, which the operator copies into the record. One `pulse` on each node detects CPU
starvation.
"""
