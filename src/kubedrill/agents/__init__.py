"""The agents that kubedrill can run. A built-in agent gets no more access than anyone else's.

A script, such as those in `baselines/`, runs inside the workbench. Every other kind of agent is an *outside agent*:
the host runs or calls it through one of the `adapters/`, and `support/` holds what those have in common.

The runner does the rest: it opens the episode, retries errors, hides secrets, and saves and grades the record.
CONTRIBUTING.md says how to add an adapter.
"""
