"""Access to Kubernetes. Objects cross this layer as plain JSON."""
