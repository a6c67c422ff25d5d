"""This package is the only way to Kubernetes: API calls, kubectl, port-forwards, watches and the kinds' schemas.

Objects cross this layer as plain JSON.
"""
