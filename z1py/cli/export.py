import json
from pathlib import Path

import click

from z1py.cli.project import link_to, project_option
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import counted


@click.command("export")
@click.argument("what", type=click.Choice(["audit"], case_sensitive=False))
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@project_option
def command(what: str, file: str, project: Path | None) -> None:
    """Write what Z1 has recorded to FILE, redacted; - is stdout.

    \b
    audit     every recent call, allowed or denied, as JSON
    """
    with link_to(project) as link:
        trail = link.call(what).value
    _write(file, json.dumps(trail, indent=2) + "\n")
    click.echo(f"wrote {counted(len(trail['entries']), 'call')} to {file}", err=True)


def _write(file: str, text: str) -> None:
    try:
        with click.open_file(file, "w", encoding="utf-8", atomic=True) as output:
            output.write(text)
    except OSError as error:
        cause = f"cannot write {file}: {error.strerror}"
        raise Z1Error(Code.INVALID_FILE, cause, "Name a file in a folder that exists.") from None
