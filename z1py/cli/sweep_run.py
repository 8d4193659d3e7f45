"""Carries out `z1 sweep`. It is apart so that `z1 --help` need not import all this."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from rich import progress
from rich.console import Console

from z1py.cli.project import SHELL_CLIENT
from z1py.clients.gate import Gate
from z1py.clients.link import HubLink
from z1py.clients.protocol import Progress
from z1py.clients.scenarios.reading import read_scenario
from z1py.clients.sign_in import SignIn
from z1py.clients.slate import Slate
from z1py.contract.catalogue import parse_operation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import FOUND, StopSweep, Sweep, Swept
from z1py.contract.text import printable
from z1py.workspace.project_file import SweepSettings
from z1py.workspace.session import Session

ARTIFACTS = Path("z1-results")
SECONDS_BETWEEN_LINES = 10  # Of progress, where there is no terminal for a bar.


@dataclass(frozen=True)
class Ending:
    fails: bool
    is_unfinished: bool
    has_lost: bool  # Its server, its browser or its sign-in.
    was_interrupted: bool


def steps_in(given: str | None) -> Any:
    if given is None:
        return None
    if not given.lstrip().startswith("["):
        return [
            {each.name: each.arguments} for each in read_scenario(Path(given), os.environ).steps
        ]
    try:
        return json.loads(given)
    except (ValueError, RecursionError) as error:
        remedy = """Give a scenario file, or a list such as '[{"click": "text=Save"}]'."""
        raise Z1Error(Code.INVALID_ARGUMENT, f"--steps is not JSON ({error})", remedy) from None


def sweep_and_tell(
    arguments: dict[str, Any],
    settings: SweepSettings,
    gate: Gate,
    sign_in: SignIn,
    proxy: AbstractContextManager[Session],
    *,
    as_json: bool,
) -> Ending:
    asked = parse_operation(Sweep.command, arguments)  # Like the next two, before anything starts.
    assert isinstance(asked, Sweep)
    gate.accepted()
    _check_folders(gate)
    was_interrupted, notes = False, []
    with ExitStack() as held:
        session = held.enter_context(proxy)
        link = held.enter_context(closing(HubLink(lambda: session, SHELL_CLIENT)))
        sweeper: HubLink | Slate = link
        if sign_in:
            sweeper = slate = held.enter_context(closing(Slate(session)))
            notes = sign_in.enter(slate, ARTIFACTS)
        try:
            with _progress_bar(
                tells_findings=settings.applied_to(asked).scope != "load"
            ) as on_progress:
                reply = sweeper.call(Sweep.command, arguments, on_progress=on_progress)
        except KeyboardInterrupt:
            was_interrupted, reply = True, link.call(StopSweep.command, {"sweep": arguments})
        swept = Swept.model_validate(reply.value)
        project = Path(link.call("z1_status").value["project"]) if gate.sarif else Path()
        standing, written = gate.take(swept, link.call, project)
    click.echo(json.dumps(reply.value, indent=2) if as_json else gate.text(swept, standing))
    notes += [f"no longer judged: {each}" for each in standing.lost if as_json]
    for line in [f"note: {each}" for each in notes + reply.notices] + [
        f"wrote {p}" for p in written
    ]:
        click.echo(printable(line), err=True)
    return Ending(gate.fails(standing), bool(swept.unfinished), bool(swept.lost), was_interrupted)


def _check_folders(gate: Gate) -> None:
    for path in filter(None, (gate.report, gate.junit, gate.sarif)):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot write {path}: {error.strerror}"
            raise Z1Error(Code.INVALID_FILE, cause, "Name a place that you can write to.") from None


@contextmanager
def _progress_bar(*, tells_findings: bool) -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    text = progress.TextColumn("{task.description}", markup=False)
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), text)
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)

        began = last_line = time.monotonic()

        def tell(at: Progress) -> None:
            nonlocal last_line
            doing, now = printable(at.doing), time.monotonic()
            if not doing.startswith(FOUND):
                bar.update(task, completed=at.done, total=at.total, description=doing[:80])
                if not console.is_terminal and now - last_line >= SECONDS_BETWEEN_LINES:
                    last_line = now
                    console.print(f"{now - began:.0f} s, step {at.done:.0f}: {doing[:120]}")
            elif tells_findings:
                console.print(doing)

        yield tell
