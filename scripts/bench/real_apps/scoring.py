"""Compares an app's runs with what its manifest and its labels say."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from scripts.bench.real_apps.manifest import KnownRequest, Label, Regression
from scripts.bench.real_apps.running import Run
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem, request_name
from z1py.core.rules.matching import path_segments

ID = ":id"
NO_LONGER_JUDGED = "note: no longer judged: "


@dataclass(frozen=True)
class _Name:
    """A request, as a manifest or a sweep writes it."""

    method: str
    segments: tuple[str, ...]
    operation: str
    is_on_server: bool

    @classmethod
    def of(cls, text: str) -> "_Name":
        method, _, address = text.removesuffix(" [server]").partition(" ")
        parts = urlsplit(address)
        return cls(method, path_segments(parts.path), parts.fragment, text.endswith(" [server]"))

    @property
    def vagueness(self) -> tuple[bool, int]:
        return not self.operation, self.segments.count(ID)

    def stands_for(self, seen: "_Name") -> bool:
        """A sweep may not have taken a slug for an id, and an action runs on any page."""
        if (self.method, self.is_on_server) != (seen.method, seen.is_on_server):
            return False
        if self.operation:
            return self.operation == seen.operation
        return _fits(self.segments, seen.segments)


def swept_in(run: Run) -> Swept | None:
    return Swept.model_validate(run.swept) if run.swept else None


def count_requests(known: list[KnownRequest], swept: Swept | None) -> Counter[str]:
    """Each is `judged`, `listed` by its name as not judged, or `unlisted`."""
    names = [_Name.of(request_name(each.match, each.side)) for each in known]
    entries = [each for each in swept.coverage if each.kind == "request"] if swept else []
    crossings = [*swept.sent, *swept.kept_back] if swept else []

    def found(seen: list[str]) -> set[_Name | None]:
        fitting = ([each for each in names if each.stands_for(_Name.of(e))] for e in seen)
        return {min(some, key=lambda each: each.vagueness, default=None) for some in fitting}

    judged = found([each.name for each in entries if each.status == "judged"])
    listed = found([each.name for each in entries] + [each.request for each in crossings])
    return Counter(
        "judged" if each in judged else "listed" if each in listed else "unlisted" for each in names
    )


def count_problems(labels: dict[str, Label], swept: Swept | None) -> Counter[str]:
    """Each has the best label of its findings. `causes` and `placed` count only the real ones."""
    counts, causes = Counter[str](), set[str]()
    for problem in swept.problems if swept else ():
        own = [labels[each] for each in problem.findings if each in labels]
        real = [each for each in own if each.label == "real"]
        best = (name for name in ("real", "minor", "false") if any(e.label == name for e in own))
        counts[next(best, "unlabelled")] += 1
        counts["placed"] += any(_is_placed(problem, each) for each in real)
        counts["grave"] += problem.is_at_least("major")
        counts["grave and real"] += problem.is_at_least("major") and bool(real)
        causes |= {each.cause for each in real}
    return counts + Counter(causes=len(causes))


def is_caught(regression: Regression, run: Run, unchanged: list[Run]) -> bool:
    """The gate is red, for that request or that page, and for no reason that comes and goes."""
    swept = swept_in(run)
    if run.exit_code != 1 or swept is None:
        return False
    usual = [each for each in map(swept_in, unchanged) if each]
    known = {finding.id for each in usual for finding in each.worst_first()}
    news = [(e.request, e.page) for e in swept.worst_first() if e.id not in known]
    notes = set(run.messages.splitlines()).difference(*(e.messages.splitlines() for e in unchanged))
    lost = (e.removeprefix(NO_LONGER_JUDGED) for e in notes if e.startswith(NO_LONGER_JUDGED))
    news += [_request_and_page(each) for each in lost]
    wanted, page = _Name.of(regression.request), path_segments(urlsplit(regression.page).path)
    return any(
        wanted.stands_for(_Name.of(request.removesuffix(" [server]")))
        or _fits(path_segments(urlsplit(pattern).path), page)
        for request, pattern in news
    )


def _request_and_page(lost: str) -> tuple[str, str]:
    request, _, page = lost.partition(" (")[0].rpartition(" on ")
    return request, page


def _fits(pattern: tuple[str, ...], path: tuple[str, ...]) -> bool:
    pairs = zip(pattern, path, strict=False)
    return len(pattern) == len(path) and all(
        general == own or (general[0] == ":" and own.endswith(PurePosixPath(general).suffix))
        for general, own in pairs
    )


def _is_placed(problem: Problem, label: Label) -> bool:
    file, _, line = (problem.fix_at or "").rpartition(":")
    for place in label.fix_at:
        name, _, lines = place.rpartition(":")
        first, _, last = lines.partition("-")
        if f"/{file.lstrip('/')}".endswith(f"/{name}") and int(first) <= int(line) <= int(
            last or first
        ):
            return True
    return False


def seconds_per_state(swept: Swept) -> float | None:
    judged = sum(each.verdict not in ("skipped", "unsure") for each in swept.results)
    return swept.seconds / judged if judged else None


def verdicts_in(swept: Swept) -> list[tuple[str, str]]:
    return sorted((each.id, each.verdict) for each in swept.results)
