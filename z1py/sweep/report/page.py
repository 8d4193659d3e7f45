"""A sweep as one self-contained HTML file."""

import shlex
from collections import Counter
from datetime import UTC, datetime
from functools import partial

from jinja2 import Environment, PackageLoader

from z1py.contract.coverage_text import judged_share
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem
from z1py.contract.sweep_text import by_request, reach_of
from z1py.contract.text import compact_json, counted, printable
from z1py.core.findings.baseline import Standing
from z1py.sweep.report.exhibits import Exhibits


def render_report(swept: Swept, standing: Standing, exhibits: Exhibits) -> str:
    counts = {page: Counter[str]() for page in swept.pages}
    for result in swept.results:
        kind = "finding" if result.is_finding else result.verdict
        counts.setdefault(result.page, Counter())[kind] += 1
    pages = Environment(loader=PackageLoader(__package__, "templates"), autoescape=True)
    page = pages.get_template("report.html.jinja").render(
        swept=swept,
        standing=standing,
        exhibits=exhibits,
        headline=_headline(swept, standing),
        judged_share=judged_share(swept),
        counts=counts,
        rows=[{each.state: each for each in row} for row in by_request(swept.results).values()],
        states=list(dict.fromkeys(result.state for result in swept.results)),
        command=partial(repeating_command, swept),
        reach_of=reach_of,
        counted=counted,
        made_at=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    )
    return printable(page)


def repeating_command(swept: Swept, problem: Problem) -> str:
    """All but the id is for another machine, which has to find the problem first."""
    words, first = ["z1", "sweep", "--only", problem.id], swept.findings_of(problem)[0]
    if swept.scope != "load":
        words += ["--scope", swept.scope]
    elif swept.trigger:
        words.append(f"--trigger={swept.trigger}")
    elif first.actions:
        words += ["--steps", compact_json(first.actions)]
    words += ["--url", swept.url]
    allowed = swept.allow_writes if isinstance(swept.allow_writes, list) else []
    words += [f"--read={each}" for each in swept.reads]
    words += [f"--allow-write={each}" for each in allowed]
    return shlex.join(words + ["--allow-writes"] * (swept.allow_writes is True))


def _headline(swept: Swept, standing: Standing) -> str:
    """It says "No problems" only of an app that was judged."""
    noun = "new problem" if standing.has_baseline else "problem"
    parts = ["Unfinished"] if swept.unfinished else []
    parts += [counted(len(standing.new), noun)] if standing.new else []
    parts += [f"{len(standing.lost)} no longer judged"] if standing.lost else []
    return ", ".join(parts) or f"No {noun}s"
