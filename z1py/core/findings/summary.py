"""A sweep as Markdown, for the page of a CI job."""

import re

from z1py.contract.coverage_text import judged_share
from z1py.contract.sweep import Swept
from z1py.contract.sweep_text import headline, reach_of
from z1py.contract.text import counted, one_line
from z1py.core.findings.baseline import Standing

MAX_ROWS = 100


def job_summary(swept: Swept, standing: Standing) -> str:
    """Without a baseline, it compares with the sweep that `--changed` has gone on from."""
    new, fixed = standing.new, [each[0].title or each[0].endpoint for each in standing.fixed]
    changes = swept.changes
    has_gone_on = changes is not None and changes.new is not None
    if changes and has_gone_on and not standing.has_baseline:
        new, fixed = [each for each in new if each.id in (changes.new or ())], changes.fixed
    noun = "new problem" if standing.has_baseline or has_gone_on else "problem"
    lines = [f"### Z1: {_plain(headline(swept, counted(len(new), noun)))}", ""]
    if new:
        lines += ["| Severity | Problem | Fix at | Where |", "| --- | --- | --- | --- |"]
    for each in new[:MAX_ROWS]:
        cells = (
            each.severity,
            f"{each.title} [{each.id}]",
            each.fix_at or "",
            reach_of(swept.findings_of(each)),
        )
        lines.append(f"| {' | '.join(map(_plain, cells))} |")
    for title, items in {"Fixed": fixed, "No longer judged": [*map(str, standing.lost)]}.items():
        if items:
            lines += ["", f"**{title}**", "", *(f"- {_plain(e)}" for e in items[:MAX_ROWS])]
    because = changes.whole_because if changes else None
    why = because and f"It swept every page, because {because}."
    known = f"{counted(len(swept.problems) - len(new), 'known problem')}."
    said = filter(None, (swept.unfinished, known, judged_share(swept), why))
    return "\n".join([*lines, "", _plain(" ".join(said), 1000), "", ""])


def _plain(text: str, limit: int = 300) -> str:
    return re.sub(r"[\\`*_{}\[\]<>|&~#!@:$]", r"\\\g<0>", one_line(text, limit))
