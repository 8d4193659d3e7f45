"""How a command finds its project, and that project's proxy."""

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from z1py.clients.link import HubLink

# All shell commands count as one client, so a tab stays selected from one to the next.
SHELL_CLIENT = "shell"

project_option = click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=lambda: click.get_current_context().obj,
    metavar="DIR",
    help="The project's folder, if you are not in it.",
)


def link_to(project: Path | None) -> "closing[HubLink]":
    from z1py.clients.link import HubLink
    from z1py.workspace.session import find_session

    return closing(HubLink(lambda: find_session(project, os.environ), SHELL_CLIENT))
