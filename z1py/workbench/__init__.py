"""Tries an MCP server and its views in a local page."""
