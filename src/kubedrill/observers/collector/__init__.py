"""The collector records one shop's spans, logs, events, objects and alerts.

It also serves the logs through Loki's API, and the objects' state as kube-state-metrics would.
"""
