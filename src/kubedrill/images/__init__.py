"""Builds and publishes the container images."""
