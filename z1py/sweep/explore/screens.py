"""The first, healthy visit of each screen. It is the only one that a server hears."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urljoin, urlsplit

from z1py.contract.access import RESERVED_PREFIX
from z1py.contract.browser_state import NOTHING_STORED, BrowserState
from z1py.contract.controls import Link, ScreenContent
from z1py.contract.coverage import Covered
from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.contract.steps import Moves, labels_of
from z1py.contract.sweep import Sweep
from z1py.core.pages.destinations import refuse_redacted
from z1py.core.rules.book import RuleBook
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.secrets.redaction import redact_url
from z1py.core.traffic.captures import CaptureLog
from z1py.sweep.caller import Progress, Source
from z1py.sweep.explore.obstacles import obstacles_of, read_that_feeds
from z1py.sweep.explore.preparing import Preparer
from z1py.sweep.explore.subjects import Subject
from z1py.sweep.explore.targets import (
    Omission,
    Target,
    find_targets,
    how_to_send,
    name_of,
    sorted_requests,
)
from z1py.sweep.judging.arrival import Unseen, check_arrival, dev_server_down, left_the_app
from z1py.sweep.lanes.handing_back import return_renewed_tokens
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.queue import Priority, Stage
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded, Recording
from z1py.sweep.traffic.shared_replies import SharedReplies
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.shared_load import SharedLoad
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LeftTheApp


@dataclass(eq=False)
class Screen:
    """A page with the steps that were taken on it, as recorded."""

    page: str  # Such as `/orders/:id`.
    policy: Policy
    visitor: Visitor
    targets: list[Target]
    content: ScreenContent | None  # Only where the sweep explores.
    load: "Screen | None" = None  # The same page with no step taken.
    parent: "Screen | None" = None  # The one on which its last control was used.
    position: tuple[int, ...] = ()  # Of each control that leads to it, on that one's screen.
    control_code: int = 0  # A hash of what its last control runs.
    is_search: bool = False
    known_controls: set[str] = field(default_factory=set)  # As another record of its page has them.
    unseen: Unseen | None = None  # Why a load shows no page that could be swept.
    left_out: dict[str, Omission] = field(default_factory=dict)  # By the request's name.

    def __post_init__(self) -> None:
        """Its page may go on to serve other controls."""
        traffic = self.visitor.traffic
        self.left_for, self.left_for_target = traffic.left_for, traffic.left_for_target
        self.kept_events = dict(traffic.sockets.kept_events)

    def leave_out(
        self, targets: Iterable[Target], status: Literal["same", "excluded", "gap"], reason: str
    ) -> None:
        unwanted = list(targets)
        self.left_out |= {each.name: Omission(status, reason) for each in unwanted}
        self.targets = [each for each in self.targets if each not in unwanted]

    def has_control(self, likeness: str) -> bool:
        return any(each.likeness == likeness for each in self.offers.controls)

    def left_out_entries(self) -> list[Covered]:
        return [self.entry_for(name, omission) for name, omission in self.left_out.items()]

    def entry_for(self, request: str, omission: Omission) -> Covered:
        return Covered(kind="request", page=self.page, name=request, **vars(omission))

    @property
    def offers(self) -> ScreenContent:
        assert self.content, "an exploring sweep reads every screen's controls"
        return self.content

    @property
    def has_written(self) -> bool:
        return any(each.healthy.is_write for each in self.targets)

    @property
    def url(self) -> str:
        return shown_url(self.policy.start)

    @property
    def moves_to_show(self) -> Moves:
        """The sweep's own passwords are no secret."""
        return self.policy.moves if self.policy.is_exploring else self.visitor.masked_moves

    @property
    def subject(self) -> Subject:
        return Subject(self.page, labels_of(self.policy.moves))


def shown_url(start: BrowserState) -> str:
    return redact_url(start.url.removeprefix(str(Origin.of(start.url))))


class ScreenRecorder:
    def __init__(
        self,
        asked: Sweep,
        source: Source,
        lanes: LanePool,
        session: UserSession,
        progress: Progress,
        turn: asyncio.Lock,
        preparer: Preparer,
    ) -> None:
        """A load may spend a token that works only once, so each waits for its `turn`."""
        self._asked = asked
        self._source = source
        self._lanes = lanes
        self._session = session
        self._progress = progress
        self._turn = turn
        self._preparer = preparer
        self._shared = SharedReplies()
        self._mocks = RuleBook(time.monotonic)
        for rule in reversed(source.rules.active()):
            if rule.spec.stands_in_for_server:
                self._mocks.add(rule.spec)

    async def load(
        self, path: str | None, page: str | None, *, explores: bool, is_signed_out: bool = False
    ) -> Screen:
        """`page` is the pattern of `path`, where that is known."""
        refuse_redacted(path or "")
        asked, source, recording = self._asked, self._source, Recording()
        recording.ids.learn_page(page or "", path or "")
        async with self._turn:
            start = _at(await self._session.copy(), path)
            if is_signed_out:
                start = start.model_copy(update=NOTHING_STORED)
            seconds = asked.timeout_ms / 1000
            policy = Policy(
                start,
                recording,
                self._mocks,
                source.match,
                source.guard,
                seconds,
                SharedReplies() if is_signed_out else self._shared,
                page or recording.ids.page(shown_url(start)),
            )
            screen = await self._record(
                replace(policy, is_exploring=explores, is_signed_out=is_signed_out), None
            )
        screen.page = page or recording.ids.page(screen.visitor.visit.settled.path)
        return screen

    async def extend(
        self,
        parent: Screen,
        more: Moves,
        *,
        explores: bool,
        older_step: int | None = None,
        is_search: bool = False,
        shared: SharedLoad | None = None,
    ) -> Screen:
        """The parent's own steps are served from its recording."""
        moves = [*parent.policy.moves, *more]
        policy = replace(
            parent.policy,
            recording=parent.policy.recording.continued(len(parent.policy.moves) + 1),
            moves=moves,
            older_step=older_step,
            is_exploring=explores,
            is_search=is_search or (older_step is not None and parent.policy.is_search),
            page=parent.page,
        )
        screen = await self._record(policy, parent.load or parent, shared)
        screen.is_search, screen.position, screen.parent = is_search, parent.position, parent
        return screen

    async def _record(
        self, policy: Policy, load: Screen | None, shared: SharedLoad | None = None
    ) -> Screen:
        traffic, priority = Traffic(policy), _priority_of(policy, shared)
        async with AsyncExitStack() as held:
            visitor = await shared.resume(traffic, held) if shared else None
            is_fresh = visitor is None
            if visitor is None:
                lane = await held.enter_async_context(self._lanes.lane_for(traffic, priority))
                visitor = Visitor(lane, traffic)
            await self._progress.tell(_doing(policy))
            content = await self._visit(visitor, is_fresh=is_fresh)
            unseen = None if load or policy.is_signed_out else _check_arrival(visitor, policy)
            policy.recording.finish()
            targets = find_targets(
                policy, visitor.watcher.requests.captures(), _beside_calls(policy, content)
            )
            screen = Screen(load.page if load else "", policy, visitor, targets, content, load)
            screen.unseen, screen.left_out = unseen, _left_out(policy, traffic)
            if links := self._asked.scope == "app" and _new_links(screen):
                await _mark_guarded(visitor, links)
            elif shared:
                shared.keep(visitor, held)
        await self._prepare(screen)
        return screen

    async def _prepare(self, screen: Screen) -> None:
        visit = screen.visitor.visit
        if screen.load is None:
            self._preparer.learn(screen.policy.recording)
        for target in screen.targets:
            await self._preparer.prepare(target, visit.final)
            target.fed_by = read_that_feeds(target, screen.load.targets if screen.load else [])
            target.obstacles = obstacles_of(target, screen.policy, visit)

    async def _visit(self, visitor: Visitor, *, is_fresh: bool) -> ScreenContent | None:
        traffic, watcher = visitor.traffic, visitor.watcher
        policy = traffic.policy
        try:
            if is_fresh:
                await self._load(visitor)
            await visitor.take_steps(traffic.step + 1)
            if visitor.visit.has_no_page:
                return None
            await visitor.await_streams()
            if any(each.step >= policy.target_step for each in traffic.log.calls):
                watcher.pictures.is_open = True
                await watcher.pictures.add(watcher.views[-1])
            asked = self._asked  # A repeated finding may be about a script that a step loads.
            is_read = asked.scope != "load" or (policy.moves and (asked.only or asked.match))
            content = await visitor.read_screen() if is_read else None
            await visitor.finish_healthy()
        except LeftTheApp:
            raise left_the_app(shown_url(policy.start), watcher.navigation) from None
        finally:
            await asyncio.shield(return_renewed_tokens(self._session, visitor.lane, policy))
        return content

    async def _load(self, visitor: Visitor) -> None:
        """Once a token may be spent, the page must get to store the next one."""
        policy, loading = visitor.traffic.policy, asyncio.create_task(visitor.load())
        try:
            await asyncio.shield(loading)
        except asyncio.CancelledError:
            if policy.moves or not any(each.may_renew for each in policy.recording.requests):
                loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)
            raise
        await return_renewed_tokens(self._session, visitor.lane, policy)


def _beside_calls(policy: Policy, content: ScreenContent | None) -> list[Recorded]:
    """Its sockets, and the first script that its last step has loaded."""
    step, page = policy.target_step, policy.recording.last_page()
    found = [each for each in policy.recording.sockets if each.step == step]
    if content and content.lazy_script and step and page and not policy.older_step:
        origin, path = page.capture.origin, content.lazy_script
        capture = CaptureLog(time.monotonic, 1, keeps_bodies=False).begin(
            "GET", origin, path, (), "asset"
        )
        request = Request(Address.of("GET", origin, path), {})
        found.append(Recorded(request, capture, False, step, None, status=200, is_complete=True))
    return found


def _at(copy: BrowserState, path: str | None) -> BrowserState:
    if not path and urlsplit(copy.url).path.startswith(RESERVED_PREFIX):
        path = "/"  # The tab has shown no page of the app yet.
    url = urljoin(copy.url, path) if path else copy.url
    is_same_origin = Origin.of(url) == Origin.of(copy.url)
    return copy.model_copy(update={"url": url}) if is_same_origin else BrowserState(url=url)


def _check_arrival(visitor: Visitor, policy: Policy) -> Unseen | None:
    """Gives an error that may be the page's own fault, and raises any other."""
    page = [each for each in visitor.watcher.navigation.pages() if each.status != 204][-1]
    if page.error and page.status:
        raise dev_server_down(page.error)
    url, was_refused = shown_url(policy.start), policy.recording.was_refused()
    try:
        check_arrival(url, visitor.visit.settled, page.status, was_refused=was_refused)
    except Unseen as error:
        if not error.is_broken:
            raise
        return error
    return None


def _left_out(policy: Policy, traffic: Traffic) -> dict[str, Omission]:
    ids = policy.recording.ids
    events = {
        match: Omission("gap", "it is an event on a socket", how_to_send(match))
        for match in traffic.sockets.kept_events
    }
    return events | {
        name_of(ids.asked_for(each.request), each.request.address.origin): omission
        for each, omission in sorted_requests(policy, policy.target_step).items()
        if omission
    }


def _priority_of(policy: Policy, shared: SharedLoad | None) -> Priority:
    if shared:
        return Stage.CONTROLS, shared.place
    return (Stage.STATES_OF_ACTIONS if policy.moves else Stage.PAGES,)


def _doing(policy: Policy) -> str:
    steps = ", ".join(labels_of(policy.moves))
    return f"{policy.page}: {steps}" if steps else f"recording {shown_url(policy.start)}"


def _new_links(screen: Screen) -> list[Link]:
    at_first = screen.load and screen.load.content
    known = {link.path for link in at_first.links} if at_first else set()
    return (
        [link for link in screen.content.links if link.path not in known] if screen.content else []
    )


async def _mark_guarded(visitor: Visitor, links: list[Link]) -> None:
    with suppress(Z1Error, LeftTheApp):  # Their markup and their addresses are still weighed.
        guarded = await visitor.find_guarded_links([link.path for link in links])
        for link in links:
            link.is_guarded |= link.path in guarded
