"""The gateway is the proxy through which an agent reaches Kubernetes, the telemetry and the shop.

It records each call and then forwards it. Authorisation is left to Kubernetes. Start with `handler.py`, which also
applies an episode's conditions: simulated failures (`flakiness.py`) and approvals (`approvals.py`).
"""
