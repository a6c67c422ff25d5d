"""This package describes the container images as recipes, builds them, and publishes them to the cluster's registry.

The Dockerfiles are in the repository's top-level images/ folder.
"""
