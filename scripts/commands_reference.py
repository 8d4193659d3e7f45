"""Writes docs/commands.md from the commands' own help. A test fails when it is stale."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

import click

from z1py.chat.api import Api
from z1py.chat.sessions import Sessions
from z1py.chat.state import Failure, State
from z1py.cli.main import COMMANDS, z1
from z1py.sweep.lanes.pool import MAX_DEFAULT_LANES
from z1py.workspace.agents.known import AGENTS
from z1py.workspace.settings import FIELD_OF_VARIABLE, Options

REFERENCE = Path(__file__).parent.parent / "docs" / "commands.md"

INTRODUCTION = """\
# Commands

<!-- Written by scripts/commands_reference.py. Change the help in z1py/cli/. -->

This page has what `z1 COMMAND --help` prints, the proxy's variables, and the chat's routes.
"""

# Each setting that has no flag needs a line here. Its name and its default come from `Options`.
MEANINGS = {
    "browser": "The browser to launch. One with `firefox` in its file name is driven as Firefox",
    "lanes": "Pages that a sweep has open at once. "
    f"By default the cores plus one, and {MAX_DEFAULT_LANES} at most",
    "request_buffer": "Requests kept",
    "console_buffer": "Console lines kept",
    "audit_buffer": "Audit entries kept",
    "rate_limit": "Messages a second from one client",
}


def table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [heads, ("---",) * len(heads), *rows]
    return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def names(fields: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in fields)


def help_of(command: click.Command, name: str) -> str:
    return command.get_help(click.Context(command, info_name=f"z1 {name}", terminal_width=100))


def variables_of(proxy: click.Command) -> str:
    flags = {each.name: each for each in proxy.params}
    defaults = Options(Path())
    with_flag = (
        (f"`{flag.opts[0] if isinstance(flag, click.Option) else 'TARGET'}`", f"`{variable}`")
        for variable, field in FIELD_OF_VARIABLE.items()
        if (flag := flags.get(field))
    )
    without = (
        (f"`{variable}`", str(getattr(defaults, field) or ""), MEANINGS[field])
        for variable, field in FIELD_OF_VARIABLE.items()
        if field not in flags
    )
    return table(("Flag", "Variable"), with_flag) + table(
        ("Variable with no flag", "Default", "Meaning"), without
    )


def agents() -> str:
    rows = (
        (f"`{name}`", f"`{each.file}`", each.next_step[0].upper() + each.next_step[1:])
        for name, each in AGENTS.items()
    )
    return table(("Agent", "File", "Afterwards"), rows)


def management_api() -> str:
    routes = Api(cast(Sessions, None)).routes()  # No handler runs.
    rows = (
        (f"`{each.method} {each.path}`", " ".join((each.handler.__doc__ or "").split()))
        for each in routes
    )
    return (
        "\n### The management API\n\n"
        "Each route needs [the token](chat.md#who-gets-in). `{session}` is an id, or `active`.\n"
        f"A failure has an `error` object with {names(Failure.model_fields)}.\n"
        f"{table(('Route', 'What it does'), rows)}\n"
        f"A session's state has {names(State.model_fields)}.\n"
    )


def section(name: str) -> str:
    command = z1.get_command(click.Context(z1), name)
    assert command is not None
    tables = {"proxy": lambda: variables_of(command), "setup": agents, "chat": management_api}
    text = f"## z1 {name}\n\n```\n{help_of(command, name)}\n```\n"
    return text + tables[name]() if name in tables else text


def reference() -> str:
    return "\n".join([INTRODUCTION, *map(section, COMMANDS)])


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
