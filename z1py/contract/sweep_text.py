"""A sweep's result as text: the problems, worst first, and a count of the rest."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from z1py.contract.changes import ChangesSwept
from z1py.contract.coverage_text import coverage_lines, crossing_lines, judged_share
from z1py.contract.sweep_results import NOT_FINDINGS, StateResult, SweepResults
from z1py.contract.text import counted, one_line, within

PAGE_LENGTH = 1900
APP_LENGTH = 3900
UNCUT = 10**9
_MORE_LINE_LENGTH = 60
_INDENT = " " * 10


def for_an_agent(swept: SweepResults) -> str:
    if swept.changes and swept.changes.new is not None:
        return _since_the_last(swept, swept.changes)
    return as_text(swept, APP_LENGTH if swept.scope == "app" else PAGE_LENGTH)


def _since_the_last(swept: SweepResults, changes: ChangesSwept) -> str:
    """What it has said before is only counted."""
    new = [each for each in swept.problems if each.id in (changes.new or ())]
    old = [f"[{each.id}]" for each in swept.problems if each not in new]
    lines = [headline(swept, counted(len(new), "new problem"))]
    lines += _fitted(
        _lines_of_problems(swept.model_copy(update={"problems": new})), APP_LENGTH - 900
    )
    lines += within([f"Fixed: {one_line(each, 100)}" for each in changes.fixed], 220)
    lines += [f"Still open: {' '.join(within(old, 90))}"] * bool(old)
    return "\n".join(
        lines + within(_notes(swept), 300) + [f"Report: {swept.report}"] * bool(swept.report)
    )


def is_cut(swept: SweepResults) -> bool:
    return "\n… and " in for_an_agent(swept)


def as_text(swept: SweepResults, limit: int = UNCUT, title: str | None = None) -> str:
    head = [title or headline(swept)]
    tail = within(coverage_lines(swept, limit // 16), limit // 6)
    tail += within(crossing_lines(swept, limit // 16), limit // 5)
    tail += within(_notes(swept), limit // 6)
    tail += [f"Report: {swept.report}"] if swept.report else []
    problems = _lines_of_problems(swept)
    if swept.scope == "load":  # A few requests: how each state came out is worth reading.
        rows = by_request(chain(swept.worst_first(), swept.results))
        states = [[e for e in swept.results if _request_of(e) == key] for key in rows]
        body = [line for each in problems for line in each[:2] + each[3:]]
        body += [line for row in states for line in _lines(row, brief=len(rows) > 1)]
        if len(whole := "\n".join([*head, *body, *tail])) <= limit:
            return whole
    tail.insert(0, f"{_the_rest(swept)} {judged_share(swept)}".strip())
    room = limit - len("\n".join(head + tail)) - _MORE_LINE_LENGTH
    return "\n".join([*head, *_fitted(problems, room), *tail])


def _fitted(problems: list[list[str]], room: int) -> list[str]:
    """Every problem's title and place come before any one's further lines."""
    shown: list[list[str]] = []
    for lines in problems:
        if _length(lines[:2]) > room:
            break
        shown.append(lines[:2])
        room -= _length(lines[:2])
    for kept, lines in zip(shown, problems, strict=False):
        if _length(lines[2:]) <= room:
            kept += lines[2:]
            room -= _length(lines[2:])
    left_out = len(problems) - len(shown)
    return [*chain(*shown), *[f"… and {counted(left_out, 'more problem')}"] * bool(left_out)]


def _lines_of_problems(swept: SweepResults) -> list[list[str]]:
    """Its title, its place, what was seen, and its remedy unless an earlier one has the same."""
    remedies, problems = set(), []
    for problem in swept.problems:
        found = swept.findings_of(problem)
        place = f"fix at {one_line(problem.fix_at, 200)}   " if problem.fix_at else ""
        lines = [place + reach_of(found, with_page=swept.scope == "app")]
        lines += [f"{found[0].verdict}: {found[0].summary}"]
        lines += [problem.remedy] * (problem.remedy not in remedies)
        remedies.add(problem.remedy)
        title = f"{problem.severity:<{len(_INDENT)}}{problem.title} [{problem.id}]"
        problems.append([title, *(_INDENT + each for each in lines)])
    return problems


def reach_of(findings: list[StateResult], *, with_page: bool = True) -> str:
    """Of one problem."""
    first, pages = findings[0], {each.page for each in findings}
    requests = {each.request for each in findings}
    what = one_line(first.request, 100) if len(requests) == 1 else f"{len(requests)} requests"
    where = one_line(first.page, 60) if len(pages) == 1 else f"{len(pages)} pages"
    states = ", ".join(dict.fromkeys(each.state for each in findings))
    return f"{what}{f' on {where}' * with_page}: {states}"


def headline(swept: SweepResults, count: str | None = None) -> str:
    total = count or counted(len(swept.problems), "problem")
    total = f"Unfinished, with {total}" if swept.unfinished else re.sub("^0 ", "No ", total)
    if (changes := swept.changes) and not changes.whole_because:
        pages, files = (
            counted(len(changes.pages), "page"),
            counted(len(changes.files), "changed file"),
        )
        reached = f"the {pages} that your {files} reach{'es' * (len(changes.files) == 1)}"
        carried = f", and {len(swept.pages) - len(changes.pages)} carried over" * (count is None)
        return f"{total} on {reached}{carried} ({swept.seconds:.0f} s)"
    if swept.scope == "app" or len(swept.pages) > 1:
        return f"{total} on {counted(len(swept.pages), 'page')} ({swept.seconds:.0f} s)"
    return f"{total} in {counted(len(swept.results), 'state')} on {one_line(swept.url, 80)}"


def sentence_about(result: StateResult) -> str:
    where = ", ".join(filter(None, (f"{result.request} on {result.page}", result.after)))
    return f"{where}: {result.verdict} in the state {result.state}: {result.summary}."


def _lines(results: list[StateResult], *, brief: bool) -> list[str]:
    """States that came out alike share a line, and the place is named only where it differs."""
    places = [result.place for result in results]
    usual_place = max(places, key=places.count)
    title = one_line(results[0].request, 100) + (f" ({usual_place})" if usual_place else "")
    lines = [", ".join(filter(None, (title, results[0].after)))]
    if why := next(
        (each.no_source for each in results if each.is_finding and not each.fix_at), None
    ):
        lines[0] += f" - no source line: {one_line(why, 120)}"
    alike: dict[str, list[StateResult]] = {}
    for result in results:
        summary = "" if brief and result.verdict == "ok" else result.summary
        place = f"({result.place})" if result.place not in ("", usual_place) else ""
        outcome = " ".join(filter(None, (result.verdict, summary, place)))
        alike.setdefault(outcome, []).append(result)
    for outcome, (first, *others) in alike.items():
        states = ", ".join(result.state for result in (first, *others))
        lines.append(f"  {states}: {outcome}" + (f" [{first.id}]" if first.is_finding else ""))
    return lines


def _request_of(result: StateResult) -> tuple[str, ...]:
    return result.page, result.request, *result.steps


def by_request(results: Iterable[StateResult]) -> dict[tuple[str, ...], list[StateResult]]:
    groups: dict[tuple[str, ...], list[StateResult]] = {}
    for result in results:
        groups.setdefault(_request_of(result), []).append(result)
    return groups


def _the_rest(swept: SweepResults) -> str:
    counts = Counter(result.verdict for result in swept.results)
    rest = ", ".join(f"{counts[verdict]} {verdict}" for verdict in NOT_FINDINGS if counts[verdict])
    doubt = next((each for each in swept.results if each.verdict == "unsure"), None)
    example = f" ({one_line(doubt.request, 60)}: {doubt.summary})" if doubt else ""
    return f"Other states: {rest}{example}." if rest else ""


def _notes(swept: SweepResults) -> list[str]:
    why = swept.changes and swept.changes.whole_because
    notes = (swept.unfinished, why and f"It swept every page, because {why}.", *swept.notes)
    return [one_line(note, 300) for note in notes if note]


def _length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
