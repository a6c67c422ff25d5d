"""Collects one shop's spans, logs, events, objects and alerts, and serves its logs and object-state metrics."""
