"""The user's project: settings, session file, MCP config and the dev server."""
