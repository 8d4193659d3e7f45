"""The first, healthy visit of a page or of a way through it: the only one that a server hears."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from z1py.contract.browser_state import BrowserState, CopyState
from z1py.contract.controls import Offer
from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.contract.steps import Way, labels_of
from z1py.contract.sweep import Sweep
from z1py.core.pages.destinations import refuse_redacted
from z1py.core.rules.book import RuleBook
from z1py.core.secrets.redaction import redact_url
from z1py.sweep.caller import Progress, Source
from z1py.sweep.findings import Subject
from z1py.sweep.judging.arrival import check_arrival, dev_server_down, left_the_app
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.renewals import renewed_entries, renewed_script_cookies
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.targets import Target, find_targets
from z1py.sweep.visits.policy import Policy
from z1py.sweep.visits.recording import Recording
from z1py.sweep.visits.traffic import Traffic
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import GRACE_SECONDS, PATIENT_GRACE_SECONDS, LeftTheApp

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Branch:
    """A page with the steps that were taken on it, as recorded."""

    page: str  # Such as `/orders/:id`.
    policy: Policy
    visitor: Visitor
    targets: list[Target]
    offer: Offer | None  # Only where the sweep explores.
    load: "Branch | None" = None  # The same page with no step taken.
    is_search: bool = False

    @property
    def url(self) -> str:
        return shown_url(self.policy.start)

    @property
    def way_to_show(self) -> Way:
        """The sweep's own passwords are no secret."""
        return self.policy.way if self.policy.is_exploring else self.visitor.masked_way

    @property
    def subject(self) -> Subject:
        return Subject(self.page, labels_of(self.policy.way))


def shown_url(start: BrowserState) -> str:
    return redact_url(start.url.removeprefix(str(Origin.of(start.url))))


class Branches:
    def __init__(
        self,
        asked: Sweep,
        source: Source,
        lanes: LanePool,
        session: UserSession,
        progress: Progress,
        turn: asyncio.Lock,
    ) -> None:
        """A load may spend a token that works only once, so each waits for its `turn`."""
        self._asked = asked
        self._source = source
        self._lanes = lanes
        self._session = session
        self._progress = progress
        self._turn = turn
        self._mocks = RuleBook(time.monotonic)
        for rule in reversed(source.rules.active()):
            if rule.spec.stands_in_for_server:
                self._mocks.add(rule.spec)

    async def load(self, path: str | None, page: str | None, *, explores: bool) -> Branch:
        """`page` is the pattern of `path`, where that is known."""
        refuse_redacted(path or "")
        asked, source, recording = self._asked, self._source, Recording()
        recording.ids.learn_page(page or "", path or "")
        async with self._turn:
            start = _at(await self._session.copy(), path)
            await self._progress.tell(f"recording {shown_url(start)}")
            seconds = asked.timeout_ms / 1000
            policy = Policy(
                start,
                recording,
                self._mocks,
                source.match,
                source.excluded,
                asked.allow_writes,
                seconds,
            )
            branch = await self._record(replace(policy, is_exploring=explores), None)
        branch.page = page or recording.ids.page(branch.visitor.visit.settled.path)
        return branch

    async def extend(
        self, parent: Branch, more: Way, *, explores: bool, older_step: int | None = None
    ) -> Branch:
        """The parent's own steps are served from its recording."""
        way = [*parent.policy.way, *more]
        await self._progress.tell(f"{parent.page}: {', '.join(labels_of(way))}")
        policy = replace(
            parent.policy,
            recording=parent.policy.recording.branch(len(parent.policy.way) + 1),
            way=way,
            older_step=older_step,
            is_exploring=explores,
        )
        return await self._record(policy, parent.load or parent)

    async def _record(self, policy: Policy, load: Branch | None) -> Branch:
        traffic = Traffic(policy)
        is_a_try = policy.is_exploring and policy.way
        async with self._lanes.lane_for(traffic) as lane:
            lane.hub.map_sources(wanted=True)
            grace = GRACE_SECONDS if is_a_try else PATIENT_GRACE_SECONDS
            visitor = Visitor(lane, traffic, grace, pictured=True)
            try:
                await self._load(lane, visitor)
                await visitor.take_steps()
                await visitor.finish()
                offer = await visitor.read_offer() if self._asked.scope != "load" else None
                await visitor.sum_up()
            except LeftTheApp:
                raise left_the_app(shown_url(policy.start), visitor.watcher.navigation) from None
            finally:
                await asyncio.shield(self._return_renewed_tokens(lane, policy))
            if load is None:
                _check_arrival(visitor, policy)
            policy.recording.finish()
            targets = find_targets(policy, await visitor.await_sources())
        return Branch(load.page if load else "", policy, visitor, targets, offer, load)

    async def _load(self, lane: Lane, visitor: Visitor) -> None:
        """Once a token may be spent, the page must get to store the next one."""
        policy, loading = visitor.traffic.policy, asyncio.create_task(visitor.load())
        try:
            await asyncio.shield(loading)
        except asyncio.CancelledError:
            if policy.way or not any(each.may_renew for each in policy.recording.requests):
                loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)
            raise
        await self._return_renewed_tokens(lane, policy)

    async def _return_renewed_tokens(self, lane: Lane, policy: Policy) -> None:
        start, recording = policy.start, policy.recording
        real = [e for e in recording.requests if e.step >= recording.first_step and not e.kept_back]
        is_made_up = any(each.is_made_up for each in recording.requests)
        if is_made_up or not (real and (start.entries or start.cookies) and lane.tab.document):
            return
        try:
            stored = await lane.tab.document.ask(CopyState())
        except Z1Error as error:
            log.debug("a lane's storage could not be read: %s", error)
            return
        await self._session.return_stored(
            renewed_entries(start.entries, stored.entries, real),
            renewed_script_cookies(start.cookies, stored.cookies, real),
        )


def _at(copy: BrowserState, path: str | None) -> BrowserState:
    url = urljoin(copy.url, path) if path else copy.url
    is_same_origin = Origin.of(url) == Origin.of(copy.url)
    return copy.model_copy(update={"url": url}) if is_same_origin else BrowserState(url=url)


def _check_arrival(visitor: Visitor, policy: Policy) -> None:
    page = [each for each in visitor.watcher.navigation.pages() if each.status != 204][-1]
    if page.error and page.status:
        raise dev_server_down(page)
    was_refused = policy.recording.was_refused()
    check_arrival(
        shown_url(policy.start), visitor.visit.settled, page.status, was_refused=was_refused
    )
