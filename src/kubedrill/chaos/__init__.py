"""The Chaos Toolkit extension: a Fault's verbs as actions, and the steady state as probes."""
