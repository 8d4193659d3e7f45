"""A sweep as one self-contained HTML file."""

import shlex
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial

from jinja2 import Environment, PackageLoader

from z1py.contract.coverage_text import judged_share
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import StateResult
from z1py.contract.sweep_text import by_request
from z1py.contract.text import compact_json, counted, printable
from z1py.core.findings.baseline import Standing


def render_report(swept: Swept, standing: Standing, image_url: Callable[[str], str]) -> str:
    """`image_url` gives a screenshot's `data:` URL by its name, or nothing if it is gone."""
    counts = {page: Counter[str]() for page in swept.pages}
    for result in swept.results:
        counts.setdefault(result.page, Counter())[
            "finding" if result.is_finding else result.verdict
        ] += 1
    has_baseline = bool(standing.known or standing.fixed or standing.unvisited or standing.lost)
    pages = Environment(loader=PackageLoader(__package__, "templates"), autoescape=True)
    page = pages.get_template("report.html.jinja").render(
        swept=swept,
        standing=standing,
        has_baseline=has_baseline,
        headline=_headline(swept, standing, has_baseline=has_baseline),
        judged_share=judged_share(swept),
        new=_alike(standing.new),
        known=_alike(standing.known),
        counts=counts,
        rows=[{each.state: each for each in row} for row in by_request(swept.results).values()],
        states=list(dict.fromkeys(result.state for result in swept.results)),
        image_url=cache(image_url),
        command=partial(reproducing_command, swept),
        counted=counted,
        made_at=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    )
    return printable(page)


def reproducing_command(swept: Swept, result: StateResult) -> str:
    """It works on any machine, which `--only` does not."""
    match = [] if result.state == "healthy" else [result.endpoint]
    words = ["z1", "sweep", *match, "--url", result.url or swept.url, "--state", result.state]
    if swept.trigger:
        words.append(f"--trigger={swept.trigger}")
    elif result.actions:
        words += ["--steps", compact_json(result.actions)]
    allowed = swept.allow_writes if isinstance(swept.allow_writes, list) else []
    words += [f"--read={each}" for each in swept.reads]
    words += [f"--allow-write={each}" for each in allowed]
    return shlex.join(words + ["--allow-writes"] * (swept.allow_writes is True))


def _headline(swept: Swept, standing: Standing, *, has_baseline: bool) -> str:
    """It says "No findings" only of an app that was judged."""
    noun = "new finding" if has_baseline else "finding"
    parts = ["Unfinished"] if swept.unfinished else []
    parts += [counted(len(standing.new), noun)] if standing.new else []
    parts += [f"{len(standing.lost)} no longer judged"] if standing.lost else []
    return ", ".join(parts) or f"No {noun}s"


def _alike(findings: list[StateResult]) -> list[list[StateResult]]:
    """The states of one request that have one verdict are one thing to fix."""
    groups: dict[tuple[str, ...], list[StateResult]] = {}
    for each in findings:
        groups.setdefault((each.page, each.request, each.verdict, *each.steps), []).append(each)
    return list(groups.values())
