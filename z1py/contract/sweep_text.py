"""A sweep's result as text: the findings, worst first, and a count of the rest."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from z1py.contract.coverage_text import coverage_lines, crossing_lines, judged_share
from z1py.contract.sweep_results import NOT_FINDINGS, StateResult, SweepResults
from z1py.contract.text import counted, one_line, within

PAGE_LENGTH = 1900
APP_LENGTH = 3900
UNCUT = 10**9
_MORE_LINE_LENGTH = 60


def for_an_agent(swept: SweepResults) -> str:
    return as_text(swept, APP_LENGTH if swept.scope == "app" else PAGE_LENGTH)


def is_cut(swept: SweepResults) -> bool:
    return "\n… and " in for_an_agent(swept)


def as_text(swept: SweepResults, limit: int = UNCUT, title: str | None = None) -> str:
    head = [title or headline(swept)]
    tail = within(coverage_lines(swept, limit // 16), limit // 6)
    tail += within(crossing_lines(swept, limit // 16), limit // 5)
    tail += within(_notes(swept), limit // 6)
    tail += [f"Report: {swept.report}"] if swept.report else []
    if swept.scope == "load":  # A few requests: how each state came out is worth reading.
        groups = by_request(chain(swept.worst_first(), swept.results))
        rows = [[e for e in swept.results if _request_of(e) == key] for key in groups]
        body = [line for row in rows for line in _lines(row, brief=len(rows) > 1)]
        whole = "\n".join([*head, *body, *_remedies(swept), *tail])
        if len(whole) <= limit:
            return whole
    tail.insert(0, f"{_the_rest(swept)} {judged_share(swept)}".strip())
    room = limit - len("\n".join(head + tail)) - _MORE_LINE_LENGTH
    body, left_out = [], 0
    for row in by_request(swept.worst_first()).values():
        lines = finding_lines(row, with_page=swept.scope == "app")
        if left_out or _length(body + lines) > room:
            left_out += len(row)
        else:
            body += lines
    if left_out:
        body.append(f"… and {counted(left_out, 'more finding')}")
    for remedy in _remedies(swept):
        body += [remedy] if _length([*body, remedy]) <= room else []
    return "\n".join(filter(None, [*head, *body, *tail]))


def headline(swept: SweepResults) -> str:
    total = f"{counted(swept.findings, 'finding')} in {counted(len(swept.results), 'state')}"
    if swept.unfinished:
        total = f"Unfinished, with {total}"
    if swept.scope == "app" or len(swept.pages) > 1:
        return f"{total} on {counted(len(swept.pages), 'page')} ({swept.seconds:.0f} s)"
    return f"{total} on {one_line(swept.url, 80)}"


def sentence_about(result: StateResult) -> str:
    where = ", ".join(filter(None, (f"{result.request} on {result.page}", result.after)))
    return f"{where}: {result.verdict} in the state {result.state}: {result.summary}."


def finding_lines(results: list[StateResult], *, with_page: bool) -> list[str]:
    """For the results of one request."""
    first, *others = _lines(results, brief=True)
    return [f"{one_line(results[0].page, 60)}  {first}" if with_page else first, *others]


def _lines(results: list[StateResult], *, brief: bool) -> list[str]:
    """States that came out alike share a line, and the place is named only where it differs."""
    places = [result.place for result in results]
    usual_place = max(places, key=places.count)
    title = one_line(results[0].request, 100) + (f" ({usual_place})" if usual_place else "")
    lines = [", ".join(filter(None, (title, results[0].after)))]
    if why := next((each.no_source for each in results if each.is_finding), None):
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


def _remedies(swept: SweepResults) -> list[str]:
    return list(dict.fromkeys(f"To fix {e.verdict}: {e.remedy}" for e in swept.worst_first()))


def _the_rest(swept: SweepResults) -> str:
    counts = Counter(result.verdict for result in swept.results)
    rest = ", ".join(f"{counts[verdict]} {verdict}" for verdict in NOT_FINDINGS if counts[verdict])
    doubt = next((each for each in swept.results if each.verdict == "unsure"), None)
    example = f" ({one_line(doubt.request, 60)}: {doubt.summary})" if doubt else ""
    return f"Other states: {rest}{example}." if rest else ""


def _notes(swept: SweepResults) -> list[str]:
    return [one_line(note, 300) for note in filter(None, (swept.unfinished, *swept.notes))]


def _length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
