import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from z1py.cli.ci_options import (
    baseline_options,
    file_option,
    replay_flags,
    replay_option,
    sign_in_options,
)
from z1py.cli.project import project_option
from z1py.contract.errors import Z1Error

FOUND_SOMETHING = 1  # 2 is for a wrong command line.
COULD_NOT_SWEEP = 3
INTERRUPTED = 130


@click.command("sweep")
@click.argument("match", required=False)
@click.option(
    "--scope",
    type=click.Choice(["load", "page", "app"], case_sensitive=False),
    help="What a page loads, also its controls, or every page.  [default: load]",
)
@click.option(
    "--changed",
    is_flag=False,
    flag_value="true",
    metavar="[REF]",
    help="Only the pages that your changes reach: since REF, or since the last sweep.",
)
@click.option("--url", metavar="PATH", help="The page to start at.  [default: the tab's, or /]")
@click.option("--state", "states", multiple=True, metavar="STATE", help="Force only these states.")
@click.option("--trigger", metavar="SELECTOR", help="Click this to send the request.")
@click.option("--steps", metavar="FILE|JSON", help="Take a scenario's steps to send the request.")
@click.option(
    "--exclude", multiple=True, metavar="MATCH", help="Leave this page or endpoint alone."
)
@click.option("--only", multiple=True, metavar="ID", help="Repeat only these problems or findings.")
@click.option(
    "--read", "reads", multiple=True, metavar="MATCH", help="This request changes nothing."
)
@click.option("--allow-write", multiple=True, metavar="MATCH", help="Let this write through, once.")
@click.option("--allow-writes", is_flag=True, help="Let every write through, once.")
@click.option("--schema", "api_schema", metavar="FILE|URL", help="The OpenAPI or GraphQL schema.")
@sign_in_options
@baseline_options
@click.option(
    "--fail-on",
    type=click.Choice(["critical", "major", "minor"], case_sensitive=False),
    help="The least severity that fails the run.  [default: minor]",
)
@file_option("--report", "Write the problems with their pictures.", "FILE.html")
@file_option("--summary", "Add Markdown for a CI job's page.")
@file_option("--junit", "Write JUnit XML.")
@file_option("--sarif", "Write SARIF, for a pull request's lines.")
@file_option("--save-evidence", "Write what the visits saw, for z1 judge.")
@click.option("--json", "as_json", is_flag=True, help="Print the typed result.")
@click.option("--shard", metavar="I/N", help="Take one of N shares of the work.")
@click.option("--max-pages", type=int, metavar="N", help="Stop after N pages.  [default: 250]")
@click.option("--max-seconds", type=int, metavar="N", help="Stop after N s.  [default: 1800]")
@click.option("--timeout-ms", type=int, metavar="MS", help="The longest wait for one state.")
@click.option("--target", metavar="TARGET", help="Start a proxy for this run, in front of TARGET.")
@click.option("--spawn", metavar="CMD", help="Start the dev server for this run.")
@replay_option
@project_option
def command(as_json: bool, project: Path | None, **given: Any) -> None:
    """Force each state of MATCH, or of every API call, and judge what the app makes of it.

    It works in copies of your tab, or starts the dev script if no proxy runs. Exits with 1 on
    problems, and with 3 if it could not judge the app. The table [sweep] of z1.toml gives
    defaults for the flags.

    \b
    z1 sweep --scope app --setup sign-in.yaml --baseline z1-baseline.json
    """
    from z1py.cli.sweep_run import steps_in, sweep_and_tell
    from z1py.clients.gate import Gate
    from z1py.clients.own_proxy import session_for
    from z1py.clients.sign_in import SignIn
    from z1py.workspace.project_file import folder_with_settings, sweep_settings

    is_own = bool(given["target"] or given["spawn"])
    folder = project or (Path.cwd() if is_own else folder_with_settings(Path.cwd()))
    with _as_could_not_sweep():
        settings = sweep_settings(folder)
    given |= {name: path for name, path in settings.files(folder).items() if not given[name]}
    names = ("baseline", "update_baseline", "report", "junit", "sarif", "fail_on", "summary")
    given["fail_on"] = given["fail_on"] or settings.fail_on
    gate = Gate(*map(given.pop, names))
    if gate.updates_baseline and not gate.baseline:
        raise click.UsageError("--update-baseline needs --baseline FILE.")
    target, spawn, setup, state = (
        given.pop(e) for e in ("target", "spawn", "setup", "storage_state")
    )
    flags = replay_flags(given.pop("replay"), target, spawn)
    proxy = session_for(project, target, spawn, flags, may_start=True)
    with _as_could_not_sweep():
        given |= {name: _words(given[name]) for name in ("states", "only")}
        given |= {"exclude": list(given["exclude"]), "steps": steps_in(given["steps"])}
        given |= {"reads": list(given["reads"])}
        if (schema := given["api_schema"]) and "://" not in schema:
            given["api_schema"] = str(Path(schema).expanduser().absolute())
        allowed = list(given.pop("allow_write"))
        given["allow_writes"] = given["allow_writes"] or allowed or False
        evidence = given.pop("save_evidence")
        given["save_evidence"] = bool(evidence) or None
        arguments = {name: value for name, value in given.items() if value is not None}
        ending = sweep_and_tell(
            arguments, settings, gate, SignIn.read(setup, state), proxy, evidence, as_json=as_json
        )
    if ending.was_interrupted:
        sys.exit(INTERRUPTED)
    if ending.fails and not ending.has_lost:
        sys.exit(FOUND_SOMETHING)
    sys.exit(COULD_NOT_SWEEP if ending.is_unfinished else 0)


@contextmanager
def _as_could_not_sweep() -> Iterator[None]:
    try:
        yield
    except Z1Error as error:
        error.exit_code = COULD_NOT_SWEEP
        raise


def _words(groups: tuple[str, ...]) -> list[str] | None:
    return [word for group in groups for word in group.lower().replace(",", " ").split()] or None
