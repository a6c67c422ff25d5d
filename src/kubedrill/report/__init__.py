"""Builds reports and comparisons from saved results, with no cluster.

`pooling/` reads the results and groups them by agent. The modules here compute the figures, with the help of
`statistics/`, and `formats/` presents them.
"""
