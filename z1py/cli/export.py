import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from z1py.cli.project import link_to, project_option
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import counted, one_line

if TYPE_CHECKING:
    from z1py.contract.exports import Recording

_KINDS = ["har", "scenario", "playwright", "setup", "storage-state", "audit"]
_TESTS = ("scenario", "playwright")


@click.command("export")
@click.argument("what", type=click.Choice(_KINDS, case_sensitive=False))
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N steps.")
@click.option("--finding", metavar="ID", help="A test for this problem, or this finding.")
@project_option
def command(
    what: str, file: str, last: int | None, finding: str | None, project: Path | None
) -> None:
    """Write what Z1 has recorded to FILE, redacted; - is stdout.

    \b
    har            the kept requests, as HAR 1.2
    scenario       the recent calls, as a file for z1 run (YAML, or JSON if FILE ends in .json)
    playwright     the same, as a test for @playwright/test
    setup          your last sign-in in a tab, for --setup, with the password left out
    storage-state  the tab's sign-in, for --storage-state. It is not redacted
    audit          every recent call, allowed or denied, as JSON
    """
    if (last or finding) and what not in _TESTS:
        raise click.UsageError("--last and --finding go with scenario and playwright only.")
    if last and finding:
        raise click.UsageError("Give --last or --finding.")
    if finding:
        _export_finding(what, file, finding, project)
        return
    with link_to(project) as link:
        command = "scenario" if what in _TESTS else "sign_in" if what == "setup" else what
        value = link.call(command, {"last": last} if last else {}).value
        app = link.call("z1_status").value["dev_server"]["url"] if what == "playwright" else ""
    if what in (*_TESTS, "setup"):
        _export_calls(what, file, value, app)
    elif what == "storage-state":
        _export_sign_in(file, value)
    else:
        _write(file, json.dumps(value, indent=2) + "\n")
        entries, noun = (value["log"], "request") if what == "har" else (value, "call")
        click.echo(f"wrote {counted(len(entries['entries']), noun)} to {file}", err=True)


def _export_calls(what: str, file: str, value: dict[str, Any], app: str) -> None:
    from z1py.clients.playwright.writing import spec_of_calls
    from z1py.contract.exports import Recording

    recording = Recording(**value)
    if not recording.steps:
        cause = "no call since the proxy started has changed or checked anything"
        raise Z1Error(Code.NOT_FOUND, cause, "Drive the app with Z1's tools first.")
    if what == "playwright":
        text, gaps = spec_of_calls(_name_of(file), recording, app, is_typed=_is_typed(file))
    else:
        text = _scenario_text(file, recording)
        gaps = [f"{e.name} is left out, because {e.gap}" for e in recording.steps if e.gap]
    _write(file, text)
    click.echo(f"wrote {counted(len(recording.steps) - len(gaps), 'step')} to {file}", err=True)
    _note(*_variables_of(recording), *recording.warnings, *gaps)
    sys.exit(1 if gaps else 0)


def _export_finding(what: str, file: str, finding: str, project: Path | None) -> None:
    from z1py.clients.playwright.findings import spec_of_finding
    from z1py.core.scenarios.recording import recording_of_findings
    from z1py.workspace.kept_findings import find_findings

    kept, *others = find_findings(project, finding)
    recording = recording_of_findings([kept] if what == "playwright" else [kept, *others])
    if what == "playwright":
        _write(file, spec_of_finding(kept, is_typed=_is_typed(file)))
        advice = "Z1 has not run it: see that it fails before you fix the fault"
        click.echo(f"wrote {file}, a test for the state {kept.result.state}. {advice}", err=True)
    else:
        _write(file, _scenario_text(file, recording))
        click.echo(f"wrote {file}, which repeats what Z1 has seen fail", err=True)
    url = recording.steps[0].arguments["url"]
    if "${env:" in url:
        _note(f"the page's address held a secret, so the test opens {url}")
    if what == "playwright":  # It has one variable for whatever its steps type.
        names = (name if f"${{env:{name}}}" in url else "SECRET" for name in recording.variables)
        recording.variables = [*dict.fromkeys(names)]
    _note(*_variables_of(recording))


def _export_sign_in(file: str, value: dict[str, Any]) -> None:
    from z1py.workspace.atomic_file import write_atomically
    from z1py.workspace.state import PRIVATE_FILE

    state, text = value["state"], json.dumps(value["state"], indent=2) + "\n"
    if not (state["cookies"] or state["origins"]):
        cause = "; ".join(["the tab has no cookie and nothing in localStorage", *value["notes"]])
        raise Z1Error(Code.NOT_FOUND, cause, "Sign in in the tab first, or use --setup.")
    try:
        if file == "-":
            click.echo(text, nl=False)
        else:
            write_atomically(Path(file), text.encode(), PRIVATE_FILE)
    except OSError as error:
        raise _unwritable(file, error) from None
    click.echo(
        f"wrote {file}. It is a secret, as it holds your sign-in: do not commit it.", err=True
    )
    _note(*value["notes"])


def _scenario_text(file: str, recording: "Recording") -> str:
    from z1py.clients.scenarios.writing import as_json, as_yaml

    return (as_json if file.lower().endswith(".json") else as_yaml)(_name_of(file), recording)


def _is_typed(file: str) -> bool:
    return file.lower().endswith(("ts", "tsx"))


def _name_of(file: str) -> str:
    return "recording" if file == "-" else Path(file).stem


def _variables_of(recording: "Recording") -> list[str]:
    return [f"set {name} in the environment to run it" for name in recording.variables]


def _note(*notes: str) -> None:
    for note in notes:
        click.echo(f"note: {one_line(note, 400)}", err=True)


def _write(file: str, text: str) -> None:
    try:
        with click.open_file(file, "w", encoding="utf-8", atomic=True) as output:
            output.write(text)
    except OSError as error:
        raise _unwritable(file, error) from None


def _unwritable(file: str, error: OSError) -> Z1Error:
    cause = f"cannot write {file}: {error.strerror}"
    return Z1Error(Code.INVALID_FILE, cause, "Name a file in a folder that exists.")
