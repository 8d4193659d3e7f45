import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from z1py.contract.errors import Code, Z1Error

_SECONDS: dict[str, Any] = {"type": float, "metavar": "SECONDS"}


@click.command("chat")
@click.argument("folders", nargs=-1, metavar="[DIR]...")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=4200,
    metavar="PORT",
    help="Where to listen; 0 picks a free one.  [default: 4200]",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="Let pages of this origin call in. With the token, they have a shell.",
)
@click.option("--model", metavar="NAME", help="The model that sessions start with.")
@click.option("--permission-mode", metavar="MODE", help="The mode that sessions start in.")
@click.option("--allow-bypass", is_flag=True, help="Offer the mode that asks for no approval.")
@click.option(
    "--allow-tool",
    "allowed_tools",
    multiple=True,
    metavar="RULE",
    help="Never ask about this, such as mcp__z1 or 'Bash(npm test)'.",
)
@click.option("--system-prompt", metavar="TEXT", help="Replace Claude Code's system prompt.")
@click.option("--append-system-prompt", metavar="TEXT", help="Add to the system prompt.")
@click.option("--agent-id", default="default", metavar="ID", help="Its name in CopilotKit.")
@click.option("--description", default="Claude Code", metavar="TEXT", help="Shown by CopilotKit.")
@click.option("--cli-path", metavar="FILE", help="Run this Claude Code, not the bundled one.")
@click.option("--approval-timeout", **_SECONDS, help="Deny after this long.  [default: 300]")
@click.option("--control-timeout", **_SECONDS, help="For the CLI to start or obey.  [default: 60]")
@click.option("--turn-timeout", **_SECONDS, help="End a turn after this long.  [default: never]")
def command(
    folders: tuple[str, ...],
    port: int,
    origins: tuple[str, ...],
    agent_id: str,
    description: str,
    cli_path: str | None,
    **flags: Any,
) -> None:
    """Put Claude Code behind a web page, or any AG-UI or CopilotKit interface.

    Sessions run in each DIR (default: here). Z1_CHAT_TOKEN fixes the API's token.
    """
    if not (find_spec("claude_agent_sdk") and find_spec("ag_ui")):
        remedy = "In Z1's clone, run: uv tool install '.[chat]', or pip install '.[chat]'."
        raise Z1Error(Code.UNSUPPORTED, "`z1 chat` needs the chat extra", remedy)

    import asyncio

    from z1py.chat import Chat, Options
    from z1py.companion.serving import serve

    if cli_path:  # It will be started from a session's folder.
        flags["cli_path"] = Path(shutil.which(cli_path) or cli_path).expanduser().absolute()
    chat = Chat(
        *folders,
        options=Options(**{name: value for name, value in flags.items() if value is not None}),
        agent_id=agent_id,
        description=description,
        token=os.environ.get("Z1_CHAT_TOKEN", "").strip(),
        allowed_origins=origins,
    )
    chat.create()

    def announce(url: str) -> None:
        click.echo(f"Z1 chat is at {chat.link(url)}")

    asyncio.run(serve(chat.application(), port, announce))
