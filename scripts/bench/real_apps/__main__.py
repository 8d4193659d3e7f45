"""Measures the sweep as a gate, on apps that others wrote. See docs/benchmark.md."""

import shutil
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from scripts.bench.real_apps.manifest import App
from scripts.bench.real_apps.running import Run, gate, overloaded, patched
from scripts.bench.real_apps.tables import FIRST_CONTACT, LATEST, changed_table, speed_table, table

STAGES = ("baseline", "quiet", "busy", "regressions", "changed", "repeats", "beside")
QUIET_REPEATS = BUSY_REPEATS = 5


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--app", "names", multiple=True, help="Only these apps.")
@click.option("--stage", "stages", multiple=True, type=click.Choice(STAGES), default=STAGES)
@click.option(
    "--beside",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Another checkout of Z1, to time.",
)
@click.option("--busy", default=12, help="How many processes overload the cores.")
@click.option("--tables-only", is_flag=True, help="Score the saved runs again.")
def main(
    folder: Path,
    names: tuple[str, ...],
    stages: tuple[str, ...],
    beside: Path | None,
    busy: int,
    tables_only: bool,
) -> None:
    """FOLDER holds the apps, each with its manifest NAME.toml."""
    files = {each.stem: each for each in sorted(folder.glob("*.toml"))}
    if missing := [name for name in names or files or ["NAME"] if name not in files]:
        raise click.UsageError(f"{folder} has no {missing[0]}.toml")
    apps = [App(files[name]) for name in names or files]
    for app in () if tables_only else apps:
        _measure(app, stages, busy)
        if "repeats" in stages:
            _repeat(app, busy)
        if beside and "beside" in stages:
            _keep(app, "beside", partial(gate, app, None, checkout=beside.resolve()))
    click.echo(f"First contact\n\n{table(apps, FIRST_CONTACT)}\n\nLatest\n\n{table(apps, LATEST)}")
    click.echo(f"\nSpeed and steadiness\n\n{speed_table(apps)}")
    click.echo(f"\nOnly what has changed\n\n{changed_table(apps)}")


def _measure(app: App, stages: tuple[str, ...], busy: int) -> None:
    latest = app.runs / LATEST
    baseline, saved = latest / "baseline.json", latest / "state"
    if "baseline" in stages:
        shutil.rmtree(latest, ignore_errors=True)
        latest.mkdir(parents=True)
        report = f"--report={latest / 'report.html'}"
        _keep(
            app, "baseline", partial(gate, app, baseline, "--update-baseline", report, state=saved)
        )
    if not baseline.exists():
        click.echo(f"{app.name}: there is no baseline, so there is no gate to try", err=True)
        return
    for stage in (each for each in ("quiet", "busy") if each in stages):
        with overloaded(busy) if stage == "busy" else nullcontext():
            _keep(app, stage, partial(gate, app, baseline))
    for number, regression in enumerate(app.manifest.regressions, 1):
        if "regressions" in stages:
            with patched(app, regression.patch):
                _keep(app, f"regression-{number}", partial(gate, app, baseline))
        if "changed" in stages:
            with patched(app, regression.patch), TemporaryDirectory() as folder:
                state = shutil.copytree(saved, Path(folder) / "state")
                sweep = partial(gate, app, baseline, "--changed=true", state=state)
                _keep(app, f"changed-{number}", sweep)


def _repeat(app: App, busy: int) -> None:
    """With the runs of the first three stages, these make five quiet ones and five busy ones."""
    for number in range(3, QUIET_REPEATS + 1):
        _keep(app, f"quiet-{number}", partial(gate, app, None))
    with overloaded(busy):
        for number in range(2, BUSY_REPEATS + 1):
            _keep(app, f"busy-{number}", partial(gate, app, None))


def _keep(app: App, name: str, sweep: Callable[[], Run]) -> None:
    """The first run of each kind is also kept as first contact, and is never replaced."""
    run, first = sweep(), app.runs / FIRST_CONTACT
    (app.runs / LATEST / f"{name}.run").write_text(run.model_dump_json(), encoding="utf-8")
    if not app.manifest.is_known and not (first / f"{name}.run").exists():
        first.mkdir(exist_ok=True)
        shutil.copy(app.runs / LATEST / f"{name}.run", first)
    click.echo(f"{app.name}: {name}: exit {run.exit_code} after {run.seconds:.0f} s", err=True)


main()
