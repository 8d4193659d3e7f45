import os
import sys
import tempfile
from pathlib import Path

import click

from scripts.bench.comparison import finding, page_load, proxies, scaling, startup, sweep, tools
from scripts.bench.comparison.machine import describe_machine
from scripts.bench.comparison.table import HEAD
from z1py.workspace.state import STATE_VARIABLE

SECTIONS = {
    "proxies": proxies.measure,
    "load": page_load.measure,
    "tools": tools.measure,
    "startup": startup.measure,
    "scaling": scaling.measure,
    "sweep": sweep.measure_the_demo,
    "app": sweep.measure_whole_apps,
    "requests": sweep.measure_many_requests,
    "finding": finding.measure,
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def compare(sections: tuple[str, ...]) -> None:
    """Measure Z1 beside its peers, in every section or in those named."""
    for setting in [name for name in os.environ if name.startswith("Z1_")]:
        del os.environ[setting]  # Z1 runs with its defaults.
    print(f"{describe_machine()}\n\n{HEAD}", flush=True)
    for name in sections or SECTIONS:
        with tempfile.TemporaryDirectory(prefix="z1-bench-", ignore_cleanup_errors=True) as folder:
            os.environ[STATE_VARIABLE] = f"{folder}/state"
            for row in SECTIONS[name](Path(folder).resolve()):
                print(row.render(), flush=True)


compare(sys.argv[1:], prog_name="scripts/bench/compare")
