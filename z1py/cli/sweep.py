import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from z1py.cli.call import show
from z1py.cli.project import link_to, project_option
from z1py.clients.protocol import Progress


@click.command("sweep")
@click.argument("match", required=False)
@click.option("--url", metavar="PATH", help="The page to sweep.  [default: the tab's, or /]")
@click.option("--state", "states", multiple=True, metavar="STATE", help="Force only these states.")
@click.option("--trigger", metavar="SELECTOR", help="Click this to send the request.")
@click.option("--allow-writes", is_flag=True, help="Let writes reach the server.")
@click.option("--timeout-ms", type=int, metavar="MS", help="The longest wait for one state.")
@click.option("--json", "as_json", is_flag=True, help="Print the typed result.")
@project_option
def command(as_json: bool, states: tuple[str, ...], project: Path | None, **given: object) -> None:
    """Force each state of MATCH, or of every API call that the page makes, and judge the page.

    It reloads the tab, so unsaved input is lost. Exits with 1 on findings.
    """
    named = [state for group in states for state in group.lower().replace(",", " ").split()]
    arguments = given | {"states": named or None}
    with link_to(project) as link, _progress_bar() as on_progress:
        reply = link.call("z1_sweep", arguments, on_progress=on_progress)
    show(reply, as_json=as_json)
    sys.exit(1 if reply.value["findings"] else 0)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    text = progress.TextColumn("{task.description}", markup=False)
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), text)
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda at: bar.update(task, completed=at.done, total=at.total, description=at.doing)
