"""What a sweep has judged, left and sent, as lines of text."""

from collections.abc import Iterable

from z1py.contract.coverage import Covered, Crossing
from z1py.contract.sweep_results import SweepResults
from z1py.contract.text import counted, one_line, within


def judged_share(swept: SweepResults) -> str:
    requests = [e for e in swept.coverage if e.kind == "request" and e.status in ("judged", "gap")]
    judged = sum(each.status == "judged" for each in requests)
    return f"Judged {judged} of {counted(len(requests), 'request')}."


def coverage_lines(swept: SweepResults, limit: int) -> list[str]:
    """`limit` is for each line."""
    gaps = [each for each in swept.coverage if each.status == "gap"]
    is_spread = len({each.page for each in gaps}) > 1
    pages = [e for e in swept.coverage if e.kind == "page" and e.status in ("gap", "excluded")]
    alike = [each for each in swept.coverage if (each.kind, each.status) == ("control", "same")]
    kinds = {
        "Not reached": [f"{each.page} ({each.reason})" for each in pages],
        "Not sent": _grouped((each for each in gaps if each.kind == "control"), is_spread),
        "Not judged": _grouped((each for each in gaps if each.kind == "request"), is_spread),
        "Not judged, as it comes with the page: any data on": [
            each.page for each in gaps if each.kind == "data"
        ],
        "Passed over as alike": _once_each(alike),
    }
    return [
        f"{title}{'' if ':' in title else ':'} {_listed(items, limit)}."
        for title, items in kinds.items()
        if items
    ]


def crossing_lines(swept: SweepResults, limit: int) -> list[str]:
    if not (swept.sent or swept.kept_back):
        return []
    sent = ["reads", *(f"{_times(each)} ({each.reason})" for each in swept.sent)]
    lines = [f"Sent to your server: {_listed(sent, limit)}."]
    if not swept.kept_back:
        return lines
    # A write that was judged has cost nothing.
    judged = {each.name for each in swept.coverage if each.status == "judged"}
    costly = [each for each in swept.kept_back if each.request.partition("?")[0] not in judged]
    others = [each.request for each in swept.kept_back if each not in costly]
    lines.append(f"Kept back: {counted(len(swept.kept_back), 'write')}")
    lines[-1] += f", and judged: {_listed(others, limit)}." if others else "."
    if costly:
        lines.append("To send one, pass its flag, or --read in its place if it changes nothing:")
        flags = [one_line(f"{e.allow}  on {e.page}: {e.reason}", 300) for e in costly]
        lines += [f"  {each}" for each in within(flags, limit)]
    return lines


def _times(crossing: Crossing) -> str:
    return crossing.request + (f" {crossing.count} times" if crossing.count > 1 else "")


def _grouped(gaps: Iterable[Covered], is_spread: bool) -> list[str]:
    """A control of the layout is named once."""
    pages: dict[tuple[str, str | None], list[str]] = {}
    for gap in gaps:
        pages.setdefault((gap.name, gap.reason), []).append(gap.page)
    return [
        f"{name}{f' on {_where(on)}' * is_spread} ({reason})"
        for (name, reason), on in pages.items()
    ]


def _once_each(controls: list[Covered]) -> list[str]:
    """The coverage has every way to a control, and one is enough here."""
    first = {each.name.partition('" after ')[0]: each.name for each in reversed(controls)}
    return list(reversed(first.values()))


def _where(pages: list[str]) -> str:
    return pages[0] if len(pages) == 1 else counted(len(pages), "page")


def _listed(items: list[str], limit: int) -> str:
    return ", ".join(within([one_line(each, min(limit, 200)) for each in items], limit))
