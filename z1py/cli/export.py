import json
import sys
from pathlib import Path
from typing import Any

import click

from z1py.cli.project import link_to, project_option
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import counted, one_line


@click.command("export")
@click.argument("what", type=click.Choice(["har", "scenario", "audit"], case_sensitive=False))
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N steps.")
@project_option
def command(what: str, file: str, last: int | None, project: Path | None) -> None:
    """Write what Z1 has recorded to FILE, redacted; - is stdout.

    \b
    har       the kept requests, as HAR 1.2
    scenario  the recent calls, as a file for z1 run (YAML, or JSON if FILE ends in .json)
    audit     every recent call, allowed or denied, as JSON
    """
    if last and what != "scenario":
        raise click.UsageError("--last goes with scenario only.")
    with link_to(project) as link:
        value = link.call(what, {"last": last} if last else {}).value
    if what == "scenario":
        _export_scenario(file, value)
        return
    _write(file, json.dumps(value, indent=2) + "\n")
    entries, noun = (value["log"], "request") if what == "har" else (value, "call")
    click.echo(f"wrote {counted(len(entries['entries']), noun)} to {file}", err=True)


def _export_scenario(file: str, value: dict[str, Any]) -> None:
    from z1py.clients.scenarios.writing import as_json, as_yaml
    from z1py.contract.exports import Recording

    recording = Recording(**value)
    gaps = [f"{step.name} is left out, because {step.gap}" for step in recording.steps if step.gap]
    if not recording.steps:
        cause = "no call since the proxy started has changed or checked anything"
        raise Z1Error(Code.NOT_FOUND, cause, "Drive the app with Z1's tools first.")
    write = as_json if file.lower().endswith(".json") else as_yaml
    _write(file, write("recording" if file == "-" else Path(file).stem, recording))
    click.echo(f"wrote {counted(len(recording.steps) - len(gaps), 'step')} to {file}", err=True)
    secrets = [f"set {name} in the environment to run it" for name in recording.variables]
    for note in secrets + recording.warnings + gaps:
        click.echo(f"note: {one_line(note, 400)}", err=True)
    sys.exit(1 if gaps else 0)


def _write(file: str, text: str) -> None:
    try:
        with click.open_file(file, "w", encoding="utf-8", atomic=True) as output:
            output.write(text)
    except OSError as error:
        cause = f"cannot write {file}: {error.strerror}"
        raise Z1Error(Code.INVALID_FILE, cause, "Name a file in a folder that exists.") from None
