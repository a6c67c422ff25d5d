"""This package is the load generator. Its journal of visits is the evidence for whether the shop is healthy."""
