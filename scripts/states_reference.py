"""Writes docs/states.md from the sweep's own experiments and checks."""

from pathlib import Path

from z1py.sweep.checks import checks
from z1py.sweep.experiments import experiments

REFERENCE = Path(__file__).parents[1] / "docs" / "states.md"
TEXT = """\
# States and verdicts

<!-- Written by scripts/states_reference.py. -->

A [sweep](sweep.md) forces each of these states on each request that it suits.

| State | Forced by |
| --- | --- |
| `healthy` | Nothing. Z1 has a result only for a page or a control that is broken |
{states}

A state gets the first verdict that applies. A problem's severity may differ from the usual: a page
that is broken with nothing forced is critical, and a wait with no sign is minor.

| Finding | Usual severity | Meaning | Usual remedy |
| --- | --- | --- | --- |
{verdicts}

Three verdicts are no findings. `ok` means that the page shows something for the state, or
does not depend on the request. `unsure` means that Z1 cannot tell, and `skipped` that it could not
force the state. Both say why.
"""


def reference() -> str:
    states = (f"| `{each.state}` | {each.forced_by} |" for each in experiments().values())
    verdicts = (f"| `{e.verdict}` | {e.severity} | {e.meaning} | {e.remedy} |" for e in checks())
    return TEXT.format(states="\n".join(states), verdicts="\n".join(verdicts))


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
