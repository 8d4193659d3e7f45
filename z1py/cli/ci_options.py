"""The options that `z1 sweep` and `z1 run` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def file_option(name: str, meaning: str, metavar: str = "FILE") -> Callable[[Command], Command]:
    kind = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option(name, type=kind, metavar=metavar, help=meaning)


def sign_in_options(command: Command) -> Command:
    command = file_option("--storage-state", "Start from Playwright's storage state.")(command)
    return file_option("--setup", "First play this scenario, such as a sign-in.")(command)


def baseline_options(command: Command) -> Command:
    meaning = "Accept the problems, and drop the fixed ones."
    command = click.option("--update-baseline", is_flag=True, help=meaning)(command)
    return file_option("--baseline", "Only problems that are not in this file fail.")(command)


def replay_option(command: Command) -> Command:
    return file_option("--replay", "Answer API calls from this recording.", "FILE.har")(command)


def replay_flags(replay: Path | None, target: str | None, spawn: str | None) -> list[str]:
    if replay and not (target or spawn):
        raise click.UsageError("Give --replay to z1 proxy, or add --target or --spawn here.")
    return [f"--replay={replay.resolve()}"] if replay else []
