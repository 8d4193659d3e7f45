"""Claude Code, served as AG-UI."""
