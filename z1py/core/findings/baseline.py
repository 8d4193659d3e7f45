"""What a team has accepted: its problems, and what its sweeps judge."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError

from z1py.contract.coverage import DOUBTFUL, STOPPED_FIRST, Covered
from z1py.contract.errors import Code, Z1Error
from z1py.contract.faults import Side
from z1py.contract.model import Model, first_problems
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import (
    LEADS_TO_SIGN_IN,
    NEED_SHOWN_DATA,
    SEVERITIES,
    LesserFault,
    Problem,
    StateResult,
    request_name,
)

VERSION = 2
# A port may be another one on the next run.
_LOOPBACK_ORIGIN = re.compile(r"https?://([\w.-]*localhost|127[\d.]+|\[::1\])(:\d+)?")


class Accepted(Model):
    """One finding of an accepted problem."""

    title: str = ""  # Version 1 has neither this nor `problem`.
    problem: str | None = None
    page: str
    endpoint: str
    side: Side = "browser"
    steps: list[str] = []
    state: str
    verdict: str
    also: list[str] | None = None  # The verdicts of lesser faults. Version 1 does not say.
    id: str

    @classmethod
    def of(cls, result: StateResult, title: str = "") -> "Accepted":
        fields = result.model_dump(include=set(cls.model_fields))
        fields |= {"title": title, "also": sorted(each.verdict for each in result.also)}
        return cls.model_validate(fields | {"endpoint": _LOOPBACK_ORIGIN.sub("", result.endpoint)})

    @property
    def case(self) -> tuple[str, ...]:
        """What was tried, whatever came of it."""
        steps = (re.sub(r"\d+", "0", step) for step in self.steps)
        return self.page, self.endpoint, self.side, ", ".join(steps), self.state

    @property
    def fault(self) -> tuple[str, ...]:
        """The same after its control has been renamed."""
        return self.page, self.endpoint, self.side, self.state, self.verdict

    @property
    def place(self) -> tuple[str, str]:
        return self.page, "" if self.state == "healthy" else request_name(self.endpoint, self.side)


class Judged(Model):
    """A page, or one of its requests."""

    sweep: str = ""  # The `task` of the sweep that judges it. Version 1 does not say.
    page: str
    request: str = ""
    explains_empty: bool = False  # The page says something of its own when the list is empty.
    leads_to_sign_in: bool = False  # When the session has ended.

    @property
    def place(self) -> tuple[str, str]:
        return self.page, self.request


class Baseline(Model):
    findings: list[Accepted]
    judged: list[Judged] = []


class _File(Baseline):
    version: Literal[1, 2]


@dataclass(frozen=True)
class Lost:
    """The baseline has it as judged, and this run has not judged it."""

    judged: Judged
    reason: str

    def __str__(self) -> str:
        return (
            f"{' on '.join(filter(None, (self.judged.request, self.judged.page)))} ({self.reason})"
        )


@dataclass(frozen=True)
class Standing:
    """A problem is new if any finding of it is, as when a known cause spreads to a new request."""

    new: list[Problem]  # Worst first, as are the known ones.
    known: list[Problem]
    fixed: list[list[Accepted]]  # The findings of each.
    new_findings: set[str]
    worsened: dict[str, LesserFault]  # Why accepted findings are among those, by their ids.
    accepted: Baseline  # Once this run is.
    lost: list[Lost]
    has_baseline: bool

    @classmethod
    def of(cls, swept: Swept, baseline: Baseline | None = None) -> "Standing":
        before, coverage = baseline or Baseline(findings=[]), _Coverage(swept)
        found = [Accepted.of(e, p.title) for p in swept.problems for e in swept.findings_of(p)]
        ids, still_there = {each.id for each in before.findings}, {each.id for each in found}
        absent = [each for each in before.findings if each.id not in still_there]
        new = set()
        for finding in (each for each in found if each.id not in ids):
            renamed = (e for e in absent if e.fault == finding.fault and not coverage.has_tried(e))
            if earlier := next(renamed, None):
                absent.remove(earlier)
            else:
                new.add(finding.id)
        worsened = _further_faults(swept, before.findings, new)
        new.update(worsened)
        unvisited = [each for each in absent if not coverage.shows_as_fixed(each)]
        # A run that has ended early says so itself.
        lost = [] if swept.lost else coverage.lost_of(before.judged)
        gone = {each.judged.place for each in lost} | coverage.proven
        kept = [e for e in before.judged if e.sweep not in ("", swept.task) or e.place not in gone]
        return cls(
            new=[
                _as_news(e, new, worsened) for e in swept.problems if new.intersection(e.findings)
            ],
            known=[each for each in swept.problems if new.isdisjoint(each.findings)],
            fixed=_fixed_problems(before.findings, [e for e in absent if e not in unvisited]),
            new_findings=new,
            worsened=worsened,
            accepted=Baseline(
                findings=found + unvisited,
                judged=kept + coverage.judged() if swept.task else before.judged,
            ),
            lost=lost,
            has_baseline=baseline is not None,
        )

    def change_in(self, problem: Problem) -> str | None:
        """Why a problem that the baseline has is new."""
        new = [each for each in problem.findings if each in self.new_findings]
        if new and all(each in self.worsened for each in new):
            return f"A known problem has a further fault ({self.worsened[new[0]].reason})"
        return "A known problem has spread" if 0 < len(new) < len(problem.findings) else None


def _further_faults(
    swept: Swept, accepted: list[Accepted], new: set[str]
) -> dict[str, LesserFault]:
    """Lesser ones, which the request has had in no state. Of each finding, the gravest."""
    known: dict[tuple[str, str], set[str]] = {}
    for each in accepted:
        known.setdefault(each.place, set()).update([each.verdict, *(each.also or ())])
    unrecorded = {each.place for each in accepted if each.also is None}
    places = ((e, Accepted.of(e).place) for e in swept.results if e.also and e.id not in new)
    return {
        result.id: fault
        for result, place in places
        for fault in sorted(result.also, key=lambda e: -SEVERITIES.index(e.severity))
        if place not in unrecorded and fault.verdict not in known.get(place, ())
    }


def _as_news(problem: Problem, new: set[str], worsened: dict[str, LesserFault]) -> Problem:
    """One that only has a further fault is as grave as that is."""
    own = new.intersection(problem.findings)
    if not own <= worsened.keys():
        return problem
    severity = min((worsened[each].severity for each in own), key=SEVERITIES.index)
    return problem.model_copy(update={"severity": severity})


def _fixed_problems(accepted: list[Accepted], fixed: list[Accepted]) -> list[list[Accepted]]:
    problems: dict[object, list[Accepted]] = {}
    for each in accepted:
        problems.setdefault(each.problem or (each.place, each.verdict), []).append(each)
    return [each for each in problems.values() if all(finding in fixed for finding in each)]


class _Coverage:
    def __init__(self, swept: Swept) -> None:
        self._task = swept.task
        self._has_tried_controls = swept.has_judged_controls
        self._is_whole = swept.unfinished is None
        self._entries: dict[tuple[str, str], Covered] = {
            (each.page, _LOOPBACK_ORIGIN.sub("", each.name)): each
            for each in swept.coverage
            if each.kind in ("page", "request")
        }
        self.proven = {place for place, each in self._entries.items() if each.is_proven}
        results = (each for each in swept.results if each.verdict not in ("skipped", "unsure"))
        self._tried = {Accepted.of(each).case for each in results}
        empty = [e for e in swept.results if (e.state, e.verdict) == ("empty", "ok")]
        self._explained = {Accepted.of(each).place for each in empty if each.shown}
        self._unexplained = {Accepted.of(each).place for each in empty} - self._explained
        ended = [e for e in swept.results if (e.state, e.verdict) == ("unauthorized", "ok")]
        self._leading = {Accepted.of(e).place for e in ended if e.shown == LEADS_TO_SIGN_IN}
        self._staying = {Accepted.of(each).place for each in ended} - self._leading

    def has_tried(self, finding: Accepted) -> bool:
        return finding.case in self._tried

    def judged(self) -> list[Judged]:
        task = self._task or ""
        return [
            Judged(
                sweep=task,
                page=each[0],
                request=each[1],
                explains_empty=each in self._explained,
                leads_to_sign_in=each in self._leading,
            )
            for each in self.proven
        ]

    def shows_as_fixed(self, finding: Accepted) -> bool:
        entry = self._entries.get(finding.place)
        if finding.state == "healthy" and finding.steps and not self._has_tried_controls:
            return False
        if finding.state == "healthy":
            return entry is not None and entry.status == "judged" and entry.reason != DOUBTFUL
        is_ignored = entry is not None and not entry.is_proven
        return self.has_tried(finding) and not (is_ignored and finding.verdict in NEED_SHOWN_DATA)

    def lost_of(self, judged: list[Judged]) -> list[Lost]:
        reasons = ((each, self._why_lost(each)) for each in judged)
        return [Lost(each, reason) for each, reason in reasons if reason]

    def _why_lost(self, judged: Judged) -> str | None:
        entry, page = self._entries.get(judged.place), self._entries.get((judged.page, ""))
        is_seen = entry is not None and not judged.sweep
        if self._task is None or not (judged.sweep == self._task or is_seen):
            return None
        if judged.explains_empty and judged.place in self._unexplained:
            return "the page no longer says anything when its list is empty"
        if judged.leads_to_sign_in and judged.place in self._staying:
            return "the page no longer leads to signing in when the session has ended"
        if entry and (entry.is_proven or entry.status in ("same", "excluded")):
            return None
        if entry:  # A limit of the sweep is not the app's doing: the run is unfinished.
            is_cut_short = entry.reason == STOPPED_FIRST or entry.hindrance == "limit"
            return None if is_cut_short and not self._is_whole else entry.reason
        if page and page.status != "judged":  # Then the page is what is lost.
            return None
        if not self._is_whole:
            return None
        return "the page no longer sends it" if page else "nothing leads to its page"


def parse_baseline(content: bytes, name: str) -> Baseline:
    remedy = "It was left as it is. Restore it from version control, or delete it to start anew."
    try:
        given = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = "holds a merge conflict" if b"<<<<<<<" in content else f"is not JSON ({error})"
        raise Z1Error(Code.INVALID_FILE, f"the baseline {name} {cause}", remedy) from None
    version = given.get("version") if isinstance(given, dict) else None
    if isinstance(version, int) and version > VERSION:
        cause = f"the baseline {name} has version {version}, and Z1 reads {VERSION}"
        raise Z1Error(Code.INVALID_FILE, cause, "It was left as it is. Update Z1.")
    try:
        baseline = _File.model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))} {e['msg']}" for e in first_problems(error))
        cause = f"{name} is no sound baseline: {'; '.join(problems).strip().lower()}"
        raise Z1Error(Code.INVALID_FILE, cause, remedy) from None
    return _from_version_1(baseline) if baseline.version == 1 else baseline


def _from_version_1(old: Baseline) -> Baseline:
    """It has only findings. Some of those show that their request was judged on its data."""
    places = {each.place for each in old.findings if each.verdict in NEED_SHOWN_DATA}
    judged = [Judged(page=page, request=request) for page, request in sorted(places)]
    return Baseline(findings=old.findings, judged=judged)


def baseline_text(baseline: Baseline) -> str:
    findings = {each.id: each for each in baseline.findings}.values()
    judged = {(each.sweep, *each.place): each for each in baseline.judged}
    lists: dict[str, Sequence[Model]] = {
        "findings": sorted(
            findings, key=lambda e: (e.title, e.problem or "", *e.case, e.verdict, e.id)
        ),
        "judged": [judged[key] for key in sorted(judged)],
    }
    members = [f'"version": {VERSION}', *(f'"{name}": {_lines(e)}' for name, e in lists.items())]
    return "{\n  " + ",\n  ".join(members) + "\n}\n"


def _lines(entries: Sequence[Model]) -> str:
    lines = [json.dumps(e.model_dump(exclude_defaults=True), ensure_ascii=False) for e in entries]
    return "[\n    " + ",\n    ".join(lines) + "\n  ]" if lines else "[]"
