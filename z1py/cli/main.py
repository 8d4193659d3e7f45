"""The `z1` command group. Every failure ends here, as one line."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from z1py.contract.errors import Z1Error

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# With their summaries, so that `z1 --help` and completion import none of them.
COMMANDS = {
    "proxy": "Serve your dev server through Z1.",
    "mcp": "Run the MCP server on stdio.",
    "call": "Call any tool from the shell.",
    "status": "Show the proxy, the dev server and the tabs.",
    "stop": "End this project's proxy.",
    "sweep": "Find the states that a page or the whole app gets wrong.",
    "judge": "Judge a sweep's saved evidence again, with no browser.",
    "run": "Run scenario files.",
    "export": "Write what Z1 has recorded to a file.",
    "setup": "Connect a coding agent to Z1.",
    "workbench": "Try an MCP server's tools and views in a local page.",
    "chat": "Put Claude Code behind a web page.",
}
EPILOG = """\b
Shell completion, for your shell's start-up file:
  eval "$(_Z1_COMPLETE=bash_source z1)"
  eval "$(_Z1_COMPLETE=zsh_source z1)"
  _Z1_COMPLETE=fish_source z1 | source"""


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"z1py.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from z1py.cli.completion import described

        names = [name for name in COMMANDS if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [described(name, COMMANDS[name]) for name in names] + options


@click.group(
    "z1", cls=LazyGroup, epilog=EPILOG, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="z1py", prog_name="z1")
@click.option(
    "--project", type=click.Path(exists=True, file_okay=False, path_type=Path), hidden=True
)
@click.pass_context
def z1(ctx: click.Context, project: Path | None) -> None:
    """Let a coding agent test your running web app, with no change to the app."""
    ctx.obj = project  # `--project` also works before the subcommand.


def main() -> None:
    try:
        sys.exit(z1.main(prog_name="z1", standalone_mode=False))
    except Z1Error as error:
        click.echo(error, err=True)
        for notice in error.notices:
            click.echo(f"note: {notice}", err=True)
        sys.exit(error.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "z1"
        cause = " ".join(error.format_message().split())
        cause += "" if cause.rstrip(")").endswith((".", "?")) else "."
        click.echo(f"invalid_argument: {cause} See `{path} --help`.", err=True)
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
