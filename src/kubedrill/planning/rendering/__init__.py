"""Renders what an episode needs from its Plan: the testbed's manifests, task.md and the team's Git repository."""
