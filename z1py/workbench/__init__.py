"""`z1 workbench`: try an MCP server's tools and views in a local page."""

from z1py.workbench.application import create_app, page_link

__all__ = ["create_app", "page_link"]
