"""Groups findings by their cause: those that one edit would fix are one problem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from z1py.contract.sweep_results import Problem, StateResult, worst_first
from z1py.contract.text import one_line
from z1py.sweep.endpoints import telling_name
from z1py.sweep.evidence.views import wording
from z1py.sweep.experiments import Trait, experiments, has
from z1py.sweep.explore.subjects import short_id
from z1py.sweep.judging.verdicts import Judgement
from z1py.workspace.source_files import SourceFiles, split_place

MAX_REMEDIES = 2
# One edit handles all states of a kind.
_KINDS = {
    "failure": Trait.FAILED,
    "waiting": Trait.PENDING | Trait.REPEATED,
}
_AWAITS_SEVERAL = re.compile(r"(Promise\.all|forkJoin|combineLatest)\([\[{]\s*$")
_FORMAT = re.compile(r"(/__data)?\.(data|json)$")
_GENERAL_SEGMENT = re.compile(r"\w*[aA]pi|v\d+|trpc|graphql|:id|\*|")


@dataclass(frozen=True)
class Account:
    """What a finding gives to the title of its problem."""

    sign: str
    is_a_write: bool = False
    field: str = ""  # The one that its reply has had otherwise.


def account_of(
    judgement: Judgement, *, is_a_write: bool = False, paths: Sequence[str] = ()
) -> Account:
    assert judgement.fault and judgement.check
    return Account(
        judgement.fault.title or judgement.check.title,
        is_a_write,
        paths[0].rpartition(".")[2] if len(paths) == 1 else "",
    )


def problem_id(
    result: StateResult, judgement: Judgement, files: SourceFiles, *, is_a_write: bool
) -> str:
    """It holds the line's text and not its number, so it outlives edits elsewhere."""
    state, error = result.state, judgement.fault and judgement.fault.error
    if judgement.fault and judgement.fault.cause:
        return short_id([judgement.fault.cause])
    if state == "healthy" and not result.fix_at:
        return short_id([state, wording(result.reason or "") if error else result.page])
    kinds = (name for name, traits in _KINDS.items() if state != "healthy" and has(state, traits))
    kind = next(kinds, state)
    if not result.fix_at:
        return short_id([kind, result.request, *map(wording, result.steps[-1:])])
    file, number = split_place(result.fix_at)
    if result.verdict == "blank" and kind == "waiting" and not error:  # For several as for one.
        return short_id([kind, file, result.verdict])
    if kind == "waiting" and not is_a_write:  # Where a read is used, one edit shows both.
        kind = "failure"
    number = _start_of_its_group(files.lines(file), number)
    lines = [each.strip() for each in files.lines(file)[:number]]
    line = [lines[-1], lines.count(lines[-1])] if len(lines) == number > 0 else number
    return short_id([kind, file, line])


def _start_of_its_group(lines: list[str], number: int) -> int:
    """Requests that are awaited together fail together."""
    indents = [len(each) - len(each.lstrip()) for each in lines[:number]]
    outer = (at for at in reversed(range(len(indents))) if indents[at] < indents[-1])
    at = next((at for at in outer if lines[at].strip()), None)
    return at + 1 if at is not None and _AWAITS_SEVERAL.search(lines[at]) else number


def problems_in(results: list[StateResult], accounts: dict[str, Account]) -> list[Problem]:
    groups: dict[str, list[StateResult]] = {}
    for each in worst_first(results):
        groups.setdefault(each.problem or each.id, []).append(each)
    return [
        Problem(
            id=problem,
            severity=found[0].severity or "minor",
            title=_title(found, accounts),
            fix_at=next((each.fix_at for each in found if each.fix_at), None),
            remedy=_remedy(found),
            findings=[each.id for each in found],
        )
        for problem, found in groups.items()
    ]


def _title(found: list[StateResult], accounts: dict[str, Account]) -> str:
    as_grave = [each for each in found if each.severity == found[0].severity]
    sign = accounts[min(as_grave, key=_is_a_wait).id].sign
    # Not every server sends a 403 or a 429.
    worst = min((e for e in found if accounts[e.id].sign == sign), key=_is_a_rare_status)
    if worst.state == "healthy" and worst.steps:
        control = re.search(r'".+"', worst.steps[-1])
        return f"{sign} when {one_line(control[0], 42) if control else 'a control'} is used"
    if worst.state == "healthy":
        pages = list(dict.fromkeys(each.page for each in found))
        return f"{sign} on {one_line(pages[0], 60) if len(pages) == 1 else f'{len(pages)} pages'}"
    alike = [each for each in found if accounts[each.id].sign == sign and each.state != "healthy"]
    subjects = {_subject(each, accounts[each.id]) for each in alike}
    several = "a write" if all(accounts[each.id].is_a_write for each in alike) else "a request"
    subject = subjects.pop() if len(subjects) == 1 else several
    field = one_line(accounts[worst.id].field, 30)
    return f"{sign} when {subject} {experiments()[worst.state].happens}" + f" ({field})" * bool(
        field
    )


def _is_a_wait(result: StateResult) -> bool:
    return result.state != "healthy" and has(result.state, Trait.PENDING)


def _is_a_rare_status(result: StateResult) -> bool:
    return result.state != "healthy" and experiments()[result.state].is_only_a_status


def _subject(result: StateResult, account: Account) -> str:
    named = re.search(r'"(.+)"', result.steps[-1]) if account.is_a_write and result.steps else None
    if named:
        return f'"{one_line(named[1], 40)}"'
    if account.is_a_write and result.steps[-1:] == ["press Enter"]:
        return "the form"
    if result.endpoint.startswith("WS ") and "#" not in result.endpoint:
        return "the socket"
    path, _, operation = result.endpoint.partition(" ")[2].partition("#")
    segments = _FORMAT.sub("", path.partition("?")[0]).split("/")
    names = [each for each in segments if not _GENERAL_SEGMENT.fullmatch(each)]
    name = telling_name(operation) or "/".join(names[-2:]) or path
    return f"the {'write to' if account.is_a_write else 'request for'} {one_line(name, 40)}"


def _remedy(found: list[StateResult]) -> str:
    """A control that is disabled while it waits is a sign of the wait as well."""
    is_repeated = found[0].state != "healthy" and has(found[0].state, Trait.REPEATED)
    remedies: dict[tuple[str, bool], str] = {}
    for each in found:
        remedies.setdefault((each.verdict, _is_a_wait(each)), each.remedy or "")
    return " ".join(list(dict.fromkeys(remedies.values()))[: 1 if is_repeated else MAX_REMEDIES])
