"""`stirrup:MODEL` runs a model in the Stirrup harness."""
