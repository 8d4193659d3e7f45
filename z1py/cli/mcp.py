import os
from pathlib import Path

import click

from z1py.cli.project import project_option
from z1py.workspace.session import find_session


@click.command("mcp")
@project_option
def command(project: Path | None) -> None:
    """Run the MCP server on stdio. Agents start it from the .mcp.json that z1 proxy writes."""
    from z1py.clients.mcp_server import McpServer
    from z1py.system import run_loop

    run_loop(McpServer(lambda: find_session(project, os.environ)).serve_stdio())
