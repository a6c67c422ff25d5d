"""This package serves episodes that the caller drives: `open` and `submit`, the Python API and the MCP server."""
