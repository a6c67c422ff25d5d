"""The agent's only way in. It records each call, then forwards it. Kubernetes does its own refusing."""
