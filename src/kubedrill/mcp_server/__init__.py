"""Serves an episode to an MCP client as a set of tools."""
