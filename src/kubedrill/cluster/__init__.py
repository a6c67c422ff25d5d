"""The kind cluster, the container engine under it and the images on it."""
