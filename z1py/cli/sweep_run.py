"""Carries out `z1 sweep`. It is apart so that `z1 --help` need not import all this."""

import json
import os
import shutil
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from z1py.cli.project import SHELL_CLIENT
from z1py.cli.sweep_progress import showing_progress
from z1py.clients.gate import Gate
from z1py.clients.link import HubLink
from z1py.clients.scenarios.reading import read_scenario
from z1py.clients.sign_in import SignIn
from z1py.clients.slate import Slate
from z1py.contract.catalogue import parse_operation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import StopSweep, Sweep, Swept
from z1py.contract.text import printable
from z1py.workspace.project_file import SweepSettings
from z1py.workspace.session import Session

ARTIFACTS = Path("z1-results")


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
    evidence: Path | None,
    *,
    as_json: bool,
) -> Ending:
    arguments |= {"signed_out": sign_in.first_page} if sign_in.first_page else {}
    asked = parse_operation(Sweep.command, arguments)  # Like the next two, before anything starts.
    assert isinstance(asked, Sweep)
    gate.accepted()
    _check_folders(gate.report, gate.junit, gate.sarif, evidence)
    was_interrupted, notes = False, []
    with ExitStack() as held:
        session = held.enter_context(proxy)
        link = held.enter_context(closing(HubLink(lambda: session, SHELL_CLIENT)))
        sweeper: HubLink | Slate = link
        if sign_in:
            sweeper = slate = held.enter_context(closing(Slate(session)))
            notes = sign_in.enter(slate, ARTIFACTS)
        try:
            with showing_progress(
                tells_findings=settings.applied_to(asked).scope != "load"
            ) as on_progress:
                reply = sweeper.call(Sweep.command, arguments, on_progress=on_progress)
        except KeyboardInterrupt:
            was_interrupted, reply = True, link.call(StopSweep.command, {"sweep": arguments})
        swept = Swept.model_validate(reply.value)
        standing, written = gate.take(swept, link.call)
        if evidence and swept.evidence:
            written.append(_moved(swept.evidence, evidence))
            reply.value["evidence"] = str(evidence)
    click.echo(json.dumps(reply.value, indent=2) if as_json else gate.text(swept, standing))
    notes += [f"no longer judged: {each}" for each in standing.lost if as_json]
    for line in [f"note: {each}" for each in notes + reply.notices] + [
        f"wrote {p}" for p in written
    ]:
        click.echo(printable(line), err=True)
    return Ending(gate.fails(standing), bool(swept.unfinished), bool(swept.lost), was_interrupted)


def _moved(saved: str, path: Path) -> Path:
    try:
        shutil.move(saved, path)
    except OSError as error:
        cause = f"cannot write {path}: {error.strerror}"
        raise Z1Error(Code.INVALID_FILE, cause, f"The evidence is in {saved}.") from None
    return path


def _check_folders(*paths: Path | None) -> None:
    for path in filter(None, paths):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot write {path}: {error.strerror}"
            raise Z1Error(Code.INVALID_FILE, cause, "Name a place that you can write to.") from None
