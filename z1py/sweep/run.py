"""Finds a sweep's screens, and hands each to the plan: every page first, and then the controls."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from itertools import islice
from pathlib import Path

from z1py.contract.controls import Control
from z1py.contract.coverage import STOPPED_FIRST
from z1py.contract.dom import Click
from z1py.contract.errors import Code, Z1Error
from z1py.contract.findings import KeptFinding
from z1py.contract.origin import Origin
from z1py.contract.steps import Move, Step
from z1py.contract.sweep import Sweep
from z1py.core.secrets.redaction import REDACTED
from z1py.sweep.caller import Source
from z1py.sweep.changes.memory import Memory
from z1py.sweep.endpoints import RecordIds
from z1py.sweep.explore.actions import Explorer
from z1py.sweep.explore.file_routes import file_routes
from z1py.sweep.explore.flows import note_load, reads_only_by_a_link
from z1py.sweep.explore.pages import Page, PageQueue
from z1py.sweep.explore.races import race_after, race_in_given_steps
from z1py.sweep.explore.screens import Screen, ScreenRecorder
from z1py.sweep.explore.targets import nothing_to_sweep, wanted_requests
from z1py.sweep.explore.trying import Attempt
from z1py.sweep.explore.waves import Waves
from z1py.sweep.judging.arrival import Unseen, beside_the_session, is_a_loss, is_for_signing_in
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.results.results import Results
from z1py.sweep.routes import route_of
from z1py.sweep.trials.page_health import PageHealth
from z1py.sweep.trials.plan import Plan

MAX_SIGNED_OUT = 4  # New links of one page.
SIGNED_OUT = "?signed-out"  # Ends the name of a public page whose sign-in is a dialog.


class SweepRun:
    def __init__(
        self,
        asked: Sweep,
        source: Source,
        app: Origin,
        screens: ScreenRecorder,
        health: PageHealth,
        plan: Plan,
        results: Results,
        knowledge: Knowledge,
        memory: Memory | None,
    ) -> None:
        self._asked = asked
        self._path = source.path
        self._pages = PageQueue(source.excluded_pages, source.guard, app)
        self._health = health
        self._screens = screens
        self._plan = plan
        self._results = results
        self._knowledge = knowledge
        self._memory = memory
        self._waves = Waves(
            lambda *turn: Attempt(screens, *turn).make(), one_at_a_time=source.guard.may_write
        )

    async def sweep_the_load(self) -> None:
        """Or the steps that the caller gives."""
        asked = self._asked
        steps = [Step(click=Click(selector=asked.trigger))] if asked.trigger else asked.steps or []
        if (load := await self._first_page(explores=bool(steps))) is None:
            return
        screen = (
            await self._take_given(load, [Move.given(step) for step in steps]) if steps else load
        )
        if not (
            screen.targets
            or (steps and screen.visitor.visit.errors)
            or self._results.has_seen_a_broken_page
            or asked.states == ["healthy"]
        ):
            raise nothing_to_sweep(screen.policy)
        self._plan.add(screen)
        if steps and self._plan.wants_races:
            self._plan.add(await race_in_given_steps(self._screens, load, screen))

    async def sweep_the_page(self) -> None:
        if load := await self._first_page(explores=True):
            self._take_in(load)
        self._plan.layouts.finish()
        with self._accounting_for_controls():
            while self._waves.waiting:
                await self._try_a_wave()

    async def sweep_the_app(self, project: Path) -> None:
        pages = self._pages
        pages.add_routes(await asyncio.to_thread(file_routes, project))
        try:
            with self._accounting_for_controls():
                if (memory := self._memory) and memory.is_narrow:
                    await self._open_again(memory)
                elif first := await self._open(self._path, None, explores=True, queue=pages):
                    self._take_in(first)
                await self._open_further_pages()
                self._plan.layouts.finish()
                self._follow_links_in_the_page()
                if self._asked.signed_out and not (memory and memory.is_narrow):
                    await self._open_signed_out(self._asked.signed_out)
                while self._waves.waiting:
                    await self._try_a_wave()
                    await self._open_further_pages()
        except BaseException:
            pages.give_up(STOPPED_FIRST)
            raise
        finally:
            pages.finish()
            self._results.coverage.add(*pages.covered)

    async def repeat(self, findings: list[KeptFinding]) -> None:
        loads: dict[str, Screen | None] = {}
        distinct = {
            (e.result.url, e.result.state == "healthy" and not e.moves, *e.result.steps): e
            for e in findings
        }
        for kept in distinct.values():
            result, moves = kept.result, self._moves_of(kept)
            is_elsewhere = self._asked.scope == "app" and REDACTED not in result.url
            path = result.url if is_elsewhere else self._path or result.url
            if path not in loads:
                loads[path] = await self._open(
                    path, result.page, explores=bool(moves), is_signed_out=kept.is_signed_out
                )
            if (screen := loads[path]) is None or (result.state == "healthy" and not moves):
                continue
            if moves:
                older, explores = kept.older_step, kept.was_explored
                screen = await self._screens.extend(
                    screen, moves, explores=explores, older_step=older, is_search=kept.is_search
                )
            self._plan.add(screen)

    def _moves_of(self, kept: KeptFinding) -> list[Move]:
        if not any(REDACTED in move.model_dump_json() for move in kept.moves):
            return kept.moves
        if self._asked.steps:
            return [Move.given(step) for step in self._asked.steps][: len(kept.moves)]
        cause = f"the steps of {kept.result.id} hold a secret, which Z1 does not keep"
        raise Z1Error(Code.NOT_FOUND, cause, "Pass the same `steps` again.")

    async def _first_page(self, *, explores: bool) -> Screen | None:
        load = await self._open(self._path, None, explores=explores)
        if load and route_of(landed := load.visitor.visit.loaded.path) != route_of(load.url):
            self._results.notes.append(f"{load.url} leads to {landed}, which was swept")
        return load

    async def _open(
        self,
        path: str | None,
        pattern: str | None,
        *,
        explores: bool,
        queue: PageQueue | None = None,
        asked: Page | None = None,
        is_signed_out: bool = False,
    ) -> Screen | None:
        """None for a page that is broken, or that the queue has had before."""
        results = self._results
        try:
            load = await self._screens.load(
                path, pattern, explores=explores, is_signed_out=is_signed_out
            )
        except Unseen as unseen:
            if asked and asked.is_another_record:
                raise
            page = pattern or RecordIds().page(unseen.url)
            await self._health.judge_refusal(page, unseen.url, unseen)
            self._note_page(page, unseen.url)
            return None
        if load.page.endswith(SIGNED_OUT):
            _narrow_to_its_sign_in(load)
        if queue and not queue.arrive(load, asked):
            results.url = results.url or load.url
            return None
        goes_on = await self._health.judge(load, is_linked=asked is None or asked.is_linked)
        self._note_page(load.page, load.url, load)
        return load if goes_on else None

    def _note_page(self, page: str, url: str, load: Screen | None = None) -> None:
        if self._memory:
            links = self._pages.patterns_of(load.content.links if load and load.content else [])
            self._memory.note_page(page, url, load, links)
        results = self._results
        if not results.pages:
            results.url, results.start = url, page
        results.pages.append(page)
        self._plan.note_page(page)

    async def _take_given(self, load: Screen, moves: list[Move]) -> Screen:
        """Up to the last step that sends something. What follows may expect a success."""
        screen = await self._screens.extend(load, moves, explores=False)
        sending = (s for s in range(len(moves), 0, -1) if wanted_requests(screen.policy, s))
        last = next(sending, len(moves))
        while last > 1 and moves[last - 1].step.wait:
            last -= 1
        return (
            screen
            if last == len(moves)
            else await self._screens.extend(load, moves[:last], explores=False)
        )

    async def _open_or_note(self, page: Page) -> Screen | None:
        try:
            return await self._open(
                page.url, page.pattern, explores=True, queue=self._pages, asked=page
            )
        except Z1Error as error:
            if is_a_loss(error):
                raise
            if page.is_another_record:
                return None
            if isinstance(error, Unseen):
                error = beside_the_session(error, self._asked.signed_out, is_linked=page.is_linked)
            self._results.note_unseen(page.pattern, error)
            return None

    async def _open_further_pages(self) -> None:
        asked, pages = self._asked, self._pages
        while True:
            if len(self._results.pages) >= asked.max_pages:
                reason = f"the sweep stops after {asked.max_pages} pages"
                pages.give_up(reason, is_asked="max_pages" in asked.model_fields_set)
            if (page := pages.next()) is None:
                return
            try:
                load = await self._open_or_note(page)
            except asyncio.CancelledError:
                pages.note_as_unseen(page)
                raise
            if load:
                self._take_in(load)

    def _take_in(self, load: Screen) -> None:
        self._plan.add(load)
        note_load(load, self._knowledge)
        explorer = self._waves.explorers[load] = Explorer(load, self._knowledge)
        self._waves.waiting += explorer.first_uses()

    def _follow_links_in_the_page(self) -> None:
        explorers = self._waves.explorers
        carried = self._memory.carried if self._memory else []
        pages = [(each.pattern, each.url) for each in carried if each.is_read_by_a_link]
        for page in pages + [(e.page, e.url) for e in explorers if reads_only_by_a_link(e)]:
            uses = (each.use_of_a_link_to(*page) for each in explorers.values())
            self._waves.waiting += islice(filter(None, uses), 1)

    async def _open_again(self, memory: Memory) -> None:
        """The pages that a change reaches. Their links may lead to new ones."""
        self._pages.go_on_from(
            *([e.pattern for e in some] for some in (memory.carried, memory.reached))
        )
        for page in memory.reached:
            queue, asked = (
                None if page.is_signed_out else self._pages,
                Page(page.url, page.pattern, True),
            )
            try:
                load = await self._open(
                    page.url,
                    page.pattern,
                    explores=True,
                    is_signed_out=page.is_signed_out,
                    queue=queue,
                    asked=asked,
                )
            except Z1Error as error:
                if is_a_loss(error):
                    raise
                continue  # Then all pages are swept, to find what has become of it.
            if load:
                self._take_in(load)

    async def _open_signed_out(self, first: str) -> None:
        """The pages for signing in and up, which a signed-in user is led away from."""
        urls = [first, *self._pages.unlike([first], filter(is_for_signing_in, self._pages.offered))]
        for url in (each for each in urls if each == first or each not in self._results.pages):
            try:
                load = await self._screens.load(url, None, explores=True, is_signed_out=True)
            except Z1Error as error:
                if is_a_loss(error):
                    raise
                continue  # It keeps its entry as a page that was not reached.
            links = [each.path for each in load.offers.links if is_for_signing_in(each.path)]
            urls += self._pages.unlike(urls, links)[:MAX_SIGNED_OUT]
            is_one = load.visitor.visit.settled.has_sign_in_form or is_for_signing_in(load.page)
            if not is_one and any(map(_opens_a_sign_in, load.offers.controls)):
                is_one, load.page = True, load.page + SIGNED_OUT
                _narrow_to_its_sign_in(load)
            is_new = load.page not in self._results.pages and not self._pages.is_excluded(load.page)
            if is_one and is_new and await self._health.judge(load):
                self._note_page(load.page, load.url, load)
                self._take_in(load)

    async def _try_a_wave(self) -> None:
        await self._plan.finish_loads()
        async with aclosing(self._waves.next_wave()) as uses:
            async for use in uses:
                links = self._waves.explorers[use.load].take_links()
                self._pages.add_links([] if use.load.policy.is_signed_out else links, use.load.page)
                if self._memory:
                    self._memory.note_links(use.load.page, self._pages.patterns_of(links))
                for screen in use.screens:
                    if self._plan.add(screen) and self._plan.wants_races:
                        self._plan.add(await race_after(self._screens, screen, use.rivals))

    @contextmanager
    def _accounting_for_controls(self) -> Iterator[None]:
        try:
            yield
        finally:
            for use in self._waves.waiting:
                self._waves.explorers[use.load].note_as_untried(use)
            for explorer in self._waves.explorers.values():
                self._results.coverage.add(*explorer.covered)


def _opens_a_sign_in(control: Control) -> bool:
    return is_for_signing_in(f"/{control.name.replace(' ', '-')}")


def _narrow_to_its_sign_in(load: Screen) -> None:
    """The rest of a public page has been swept signed in."""
    others = (each for each in load.offers.controls if not _opens_a_sign_in(each))
    load.known_controls, load.targets = {each.likeness for each in others}, []
