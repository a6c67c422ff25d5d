"""This package finds or starts the container engine, which is the user's Docker or a private one.

It also holds what the layers above share: kubedrill's home directory with its lock, and running host programs.
"""
