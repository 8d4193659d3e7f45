import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from z1py.cli.project import link_to, project_option
from z1py.clients.protocol import Reply, with_notices
from z1py.contract.errors import Code, Z1Error

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def _tool_names(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    """Without their prefix if that is how the name was begun, as the hub accepts both."""
    from z1py.cli.completion import described
    from z1py.contract.catalogue import TOOLS

    prefix = "" if "z1_".startswith(typed[:3]) else "z1_"
    return [
        described(short, click.Command(name, help=kind.__doc__).get_short_help_str(60))
        for name, kind in TOOLS.items()
        if (short := name.removeprefix(prefix)).startswith(typed)
    ]


@click.command("call")
@click.argument("tool", shell_complete=_tool_names)
@click.argument("arguments", metavar="[JSON]", default="")
@click.option("--json", "as_json", is_flag=True, help="Print the typed result, uncut.")
@click.option("--tab", metavar="ID", help="The tab to use for this call; see z1 status.")
@project_option
def command(
    tool: str, arguments: str, as_json: bool, tab: str | None, project: Path | None
) -> None:
    """Call any tool from the shell. JSON holds its arguments; - reads them from stdin.

    \b
    z1 call z1_inject '{"match": "GET /api/users", "action": "hold"}'
    """
    parsed = _parse(sys.stdin.buffer.read() if arguments == "-" else arguments)
    try:
        with link_to(project) as link:
            reply = link.call(tool, parsed, tab=tab)
    except Z1Error as error:
        if as_json:
            failure = {"code": error.code, "cause": error.cause, "remedy": error.remedy}
            click.echo(json.dumps({"error": failure}))
        raise
    show(reply, as_json=as_json)


def show(reply: Reply, *, as_json: bool) -> None:
    if not as_json:
        click.echo(with_notices(reply.text, reply.notices))
        return
    click.echo(json.dumps(reply.value, indent=2))
    for notice in reply.notices:
        click.echo(f"note: {notice}", err=True)


def _parse(text: str | bytes) -> dict[str, Any]:
    remedy = """Give one JSON object in single quotes, such as '{"selector": "#save"}'."""
    try:
        parsed = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Z1Error(
            Code.INVALID_ARGUMENT, f"the arguments are not JSON ({error})", remedy
        ) from None
    if not isinstance(parsed, dict):
        raise Z1Error(Code.INVALID_ARGUMENT, "the arguments are not a JSON object", remedy)
    return parsed
