"""An episode as MCP tools."""
