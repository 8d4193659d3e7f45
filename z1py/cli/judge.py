import sys
from pathlib import Path

import click


@click.command("judge")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def command(file: Path) -> None:
    """Judge a sweep's saved evidence again, with no browser.

    FILE comes from `z1 sweep --save-evidence`. Exits with 1 on findings.
    """
    from z1py.contract.text import one_line, printable
    from z1py.sweep.evidence.saving import read_evidence
    from z1py.sweep.judging.verdicts import judge

    has_found = False
    for saved in read_evidence(file):
        after = f" after {', '.join(saved.steps)}" if saved.steps else ""
        click.echo(printable(one_line(f"{saved.page}  {saved.request}{after}", 300)))
        for state in saved.states:
            judgement = judge(saved.evidence, state)
            has_found |= judgement.is_finding
            reason = one_line(judgement.reason or "", 130)
            click.echo(printable(f"  {state}: {judgement.verdict}  {reason}".rstrip()))
    sys.exit(int(has_found))
