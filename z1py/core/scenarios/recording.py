"""From the audit trail to the steps of a scenario that does the same again."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from z1py.contract.access import Tier
from z1py.contract.exports import RecordedStep, Recording
from z1py.contract.findings import KeptFinding
from z1py.contract.origin import Origin
from z1py.contract.status import AuditEntry, CleanSlate
from z1py.contract.text import counted
from z1py.core.audit import AuditLog
from z1py.core.scenarios.placeholders import SecretNames
from z1py.core.scenarios.steps import needs_page, ref_in
from z1py.core.traffic.captures import CaptureLog

_NOT_REPLAYED = ("z1_sweep", "stop", "storage-state")
_EMULATION = ("viewport", "color_scheme", "locale")
_RULE_ID = re.compile(r"r\d+")
_ORIGIN = re.compile(r"https?://[^/?#\s]+/?", re.IGNORECASE)

Arguments = dict[str, Any]


def record(
    audit: AuditLog, captures: CaptureLog, own: Origin, epoch: float, last: int | None
) -> Recording:
    """`epoch` is the Unix time at which the captures' clock read 0."""
    translator = _Translator(captures, own)
    made = [(entry, step) for entry, given in _calls(audit) for step in translator(entry, given)]
    made = made[-last:] if last else made
    steps, warnings = [step for _, step in made], []
    if opening := _opening(made, captures, epoch):
        steps.insert(0, RecordedStep(name="navigate", arguments={"url": opening}))
        warnings.append(f"the page was open already, so the scenario begins by loading {opening}")
    if len(tabs := {entry.tab for entry, _ in made} - {None}) > 1:
        warnings.append(f"the calls went to {len(tabs)} tabs, and the scenario uses one")
    if audit.dropped and len(made) != last:
        warnings.append(f"the trail has lost its first {counted(audit.dropped, 'call')}")
    names = SecretNames()
    for step in steps:
        step.arguments = names.fill_in(step.arguments)
    return Recording(steps=steps, variables=names.used, warnings=warnings)


def recording_of_findings(findings: list[KeptFinding]) -> Recording:
    """A sweep of each request's faulty states, which fails on any fault there."""
    names, sweeps = SecretNames(), dict[tuple[str, ...], Arguments]()
    for kept in findings:
        result = kept.result
        key = result.url, result.endpoint, *result.steps
        if key not in sweeps:
            sweeps[key] = _sweep_of(kept, names)
        sweeps[key]["states"].append(result.state)
    steps = [RecordedStep(name="sweep", arguments=each) for each in sweeps.values()]
    return Recording(steps=steps, variables=names.used, warnings=[])


def _sweep_of(kept: KeptFinding, names: SecretNames) -> Arguments:
    result = kept.result
    match = {} if result.state == "healthy" else {"match": result.endpoint}
    url = names.fill_in(kept.start if kept.layout else result.url, "url")
    sweep: Arguments = {"url": url, **match, "states": []}
    if kept.reads:
        sweep["reads"] = kept.reads
    if kept.layout:  # Its verdict rests on what the other pages show.
        sweep["scope"] = "app"
    elif result.actions:
        sweep["steps"] = [{k: names.fill_in(v) for k, v in each.items()} for each in result.actions]
    return sweep


def _calls(audit: AuditLog) -> Iterator[tuple[AuditEntry, Arguments | None]]:
    """Those that worked, less those of scenarios and tests."""
    busy_until = 0.0
    for entry, arguments in audit.with_whole_arguments():
        if entry.tool == CleanSlate.command:
            busy_until = max(busy_until, _time_of(entry) + (entry.duration_ms or 1e12) / 1000)
        is_replayed = entry.client == "z1" and _time_of(entry) <= busy_until
        if entry.outcome == "ok" and entry.tool not in _NOT_REPLAYED and not is_replayed:
            yield entry, arguments


def _opening(
    made: list[tuple[AuditEntry, RecordedStep]], captures: CaptureLog, epoch: float
) -> str | None:
    """The page that was loaded last before the first step, unless the steps load their own."""
    for entry, step in made:
        if step.name == "navigate" and step.arguments.get("url") not in ("back", "forward"):
            return None
        if step.name == "navigate" or needs_page(step.name):
            pages = [
                capture.target
                for capture in captures.all()
                if capture.kind == "page"
                and capture.destination == "document"
                and epoch + capture.started < _time_of(entry)
            ]
            return pages[-1] if pages else "/"
    return None


def _time_of(entry: AuditEntry) -> float:
    return datetime.fromisoformat(entry.at).timestamp()


class _Translator:
    """Replaces what holds for one run only: Z1's address, and the ids of rules and requests."""

    def __init__(self, captures: CaptureLog, own: Origin) -> None:
        self._captures = captures
        self._own = own
        self._rule_matches: dict[str, str] = {}

    def __call__(self, entry: AuditEntry, given: Arguments | None) -> list[RecordedStep]:
        name = entry.tool.removeprefix("z1_")
        if entry.tier == Tier.READ and name not in ("wait", "query"):
            return []
        if given is None or isinstance(given.get("fields"), str):  # Masked as a whole.
            return [RecordedStep(name=name, arguments={}, gap="its arguments were too large")]
        given = {key: value for key, value in given.items() if value is not None or key == "value"}
        for key in given.keys() & {"url", "match", "request"}:
            given[key] = _ORIGIN.sub(self._relative, given[key], count=1)
        if name == "inject":
            self._rule_matches[entry.summary.partition(" ")[0]] = given["match"]
        if name == "browser":
            return _browser_steps(given)
        if name in ("wait", "query"):
            return _expectations(name, given)
        gap = self._replace_ids(given) if name in ("clear", "release") else None
        if ref := ref_in(given):
            gap = f"{ref} has no stable selector"
        return [RecordedStep(name=name, arguments=given, gap=gap)]

    def _relative(self, found: re.Match[str]) -> str:
        origin = Origin.of(found[0])
        return "/" if origin and origin.same_server(self._own) else found[0]

    def _replace_ids(self, given: Arguments) -> str | None:
        if "id" in given:
            capture = self._captures.get(int(given.pop("id")))
            if capture is None:
                return "its request is no longer kept"
            given |= {"match": f"{capture.method} {capture.target}", "keep": True}
        elif _RULE_ID.fullmatch(rule := given.get("match", "").strip()):
            if rule not in self._rule_matches:
                return f"rule {rule} was not made by a recorded call"
            given["match"] = self._rule_matches[rule]
        return None


def _browser_steps(given: Arguments) -> list[RecordedStep]:
    """A scenario has its tab already."""
    steps = []
    if emulation := {key: given[key] for key in _EMULATION if key in given}:
        steps.append(RecordedStep(name="browser", arguments={"action": "emulate"} | emulation))
    if given["action"] == "open":
        steps.append(RecordedStep(name="navigate", arguments={"url": given.get("url", "/")}))
    return steps


def _expectations(name: str, given: Arguments) -> list[RecordedStep]:
    """What the agent waited for or found is what the scenario checks."""
    if name == "query":
        given = {"selector": given["selector"], "state": "attached"}
    if given.get("hot_update") or ref_in(given):
        return []
    return [RecordedStep(name="expect", arguments=given)]
