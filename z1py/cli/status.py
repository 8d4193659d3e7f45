from pathlib import Path

import click

from z1py.cli.call import show
from z1py.cli.project import link_to, project_option


@click.command("status")
@click.option("--logs", default=0, metavar="LINES", help="Also show the dev server's last output.")
@click.option("--json", "as_json", is_flag=True, help="Print the typed result.")
@project_option
def command(logs: int, as_json: bool, project: Path | None) -> None:
    """Show the proxy, the dev server and the tabs. Exits with 1 if no proxy is running."""
    with link_to(project) as link:
        show(link.call("z1_status", {"logs": logs}), as_json=as_json)
