"""Goes on from the last sweep of the whole app, and saves this one for the next."""

import asyncio
import re
from importlib.metadata import version
from pathlib import Path

from z1py.contract.changes import ChangesSwept
from z1py.contract.coverage import OTHER_FAILURES, SAME_CODE
from z1py.contract.sweep import Sweep, Swept
from z1py.core.secrets.redaction import REDACTED
from z1py.sweep.changes.reach import Reach, reach_of
from z1py.sweep.changes.saved import SavedPage, SavedSweep, path_for, read_saved, save
from z1py.sweep.explore.flows import reads_only_by_a_link
from z1py.sweep.explore.screens import Screen
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.lanes.code_run import CodeRun
from z1py.sweep.results.results import Results
from z1py.sweep.schemas.oddities import NullsSeen
from z1py.workspace.snapshots import Snapshot, changed_since, take_snapshot
from z1py.workspace.source_files import SourceFiles

_LEFT_TO_A_PAGE = re.compile(f"(?:{SAME_CODE}|{OTHER_FAILURES})(.+)")


class Memory:
    def __init__(self, project: Path, asked: Sweep) -> None:
        self.carried: list[SavedPage] = []
        self.reached: list[SavedPage] = []
        self.code_run = CodeRun()
        self._project = project
        self._asked = asked
        self._path = path_for(project, asked)
        self._saved: SavedSweep | None = None
        self._now: Snapshot = {}
        self._reach = Reach([], set(), "it was asked to")
        self._pages: dict[str, SavedPage] = {}
        self._starts: dict[str, str] = {}  # By pattern.

    @property
    def is_narrow(self) -> bool:
        return self._reach.whole_because is None

    @property
    def has_nothing_to_open(self) -> bool:
        return self.is_narrow and not (self.reached or self._reach.has_a_new_page)

    async def recall(self) -> None:
        """Before the sweep, so that an edit during it counts as a change for the next."""
        await asyncio.to_thread(self._recall)

    def widen(self, why: str) -> None:
        self._reach = Reach(self._reach.files, set(), why)
        self.carried, self.reached, self._pages, self.code_run = [], [], {}, CodeRun()

    def carry_over(self, results: Results, knowledge: Knowledge, nulls: NullsSeen) -> None:
        if not (self._saved and self.is_narrow):
            return
        saved, again = self._saved, {each.pattern for each in self.reached}
        knowledge.claims = {key: page for key, page in saved.claims.items() if page not in again}
        knowledge.facts.update((each.pattern, set(each.facts)) for each in self.carried)
        nulls.known.update((frozenset(kind), set(names)) for kind, names in saved.nulls)
        results.carry_over(
            [(each.pattern, each.url) for each in saved.pages],
            [each for each in saved.results if each.page not in again],
            saved.accounts,
            [each for each in saved.coverage if each.page not in again],
        )

    def note_page(self, pattern: str, url: str, load: Screen | None, links: set[str]) -> None:
        """Without a load, it is broken, and any change may mend it."""
        self._pages[pattern] = SavedPage(
            pattern=pattern,
            url=url,
            is_signed_out=bool(load and load.policy.is_signed_out),
            is_read_by_a_link=bool(load and reads_only_by_a_link(load)),
            files=None,
            links=sorted(links),
            facts=[],
        )
        self._starts |= {pattern: load.policy.start.url} if load else {}

    def note_links(self, pattern: str, links: set[str]) -> None:
        if page := self._pages.get(pattern):
            page.links = sorted({*page.links, *links})

    def doubt_about(self, swept: Swept) -> str | None:
        """Why a whole sweep might not have what was carried over."""
        if not (self._saved and self.is_narrow) or swept.unfinished:
            return None
        linked, was_linked = (
            {link for page in pages for link in page.links if link != page.pattern}
            for pages in ([*self.carried, *self._pages.values()], self._saved.pages)
        )
        gone = [each.pattern for each in self.reached if each.pattern not in self._pages]
        if page := min(was_linked.intersection(swept.pages) - linked, default=None) or min(
            gone, default=None
        ):
            return f"the way to {page} has changed"
        entries = {(each.page, each.name) for each in swept.coverage}
        for each in swept.coverage:
            other = _LEFT_TO_A_PAGE.fullmatch(each.reason or "")
            if other and (other[1], each.name) not in entries:
                return f"{each.name} has moved to another page"
        return None

    def finish(
        self, swept: Swept, results: Results, knowledge: Knowledge, nulls: NullsSeen
    ) -> None:
        swept.changes = self._changes_in(swept) if self._asked.changed else None
        if swept.unfinished:
            return
        files = SourceFiles(self._project)
        for pattern, page in self._pages.items():
            run = self.code_run.files_of(self._starts[pattern]) if pattern in self._starts else None
            page.files = None if run is None else sorted(map(files.named, run))
            page.facts = sorted(knowledge.facts[pattern])
        pages = {each.pattern: each for each in self.carried} | self._pages
        saved = SavedSweep(
            z1=version("z1py"),
            files=self._now,
            pages=[pages[each] for each in swept.pages if each in pages],
            claims=knowledge.claims,
            nulls=[(sorted(kind), sorted(names)) for kind, names in nulls.known.items()],
            results=swept.results,
            accounts=results.accounts,
            problems=swept.problems,
            coverage=swept.coverage,
        )
        save(self._path, saved)

    def _recall(self) -> None:
        saved, ref = read_saved(self._path), self._asked.changed
        also = changed_since(self._project, ref) if isinstance(ref, str) and ref else []
        self._now = take_snapshot(self._project, {} if isinstance(saved, str) else saved.files)
        if isinstance(saved, str):
            self._reach = Reach(also, set(), saved)
        elif ref:
            self._saved, self._reach = saved, reach_of(self._project, saved, self._now, also)
            for page in saved.pages if self.is_narrow else ():
                (self.reached if page.pattern in self._reach.pages else self.carried).append(page)
        if secret := next((each for each in self.reached if REDACTED in each.url), None):
            self.widen(f"the address of {secret.pattern} holds a secret, which is not saved")

    def _changes_in(self, swept: Swept) -> ChangesSwept:
        reach = self._reach
        changes = ChangesSwept(
            files=reach.files, pages=[*self._pages], whole_because=reach.whole_because
        )
        if self._saved:
            before, now = (
                self._saved.problems,
                {e for each in swept.problems for e in each.findings},
            )
            known = {finding for each in before for finding in each.findings}
            changes.new = [
                each.id for each in swept.problems if not known.issuperset(each.findings)
            ]
            gone = (each.title for each in before if now.isdisjoint(each.findings))
            changes.fixed = [] if swept.unfinished else list(gone)
        return changes
