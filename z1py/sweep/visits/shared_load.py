"""Lets one load serve several controls of a screen, for as long as they leave no trace."""

from contextlib import AsyncExitStack, suppress

from z1py.contract.dom import Interact
from z1py.contract.errors import Z1Error
from z1py.contract.steps import Step
from z1py.contract.views import View
from z1py.sweep.evidence.views import is_in_the_same_state
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LeftTheApp

_ESCAPE = Step(interact=Interact(action="press", value="Escape"))


class SharedLoad:
    def __init__(self, screen: Visit, place: int) -> None:
        """`place` is among the sweep's other controls."""
        self.place = place
        self._screen = screen
        self._open: tuple[Visitor, AsyncExitStack] | None = None

    def keep(self, visitor: Visitor, lane: AsyncExitStack) -> None:
        """Takes the lane over, if the control was only clicked and has sent nothing."""
        traffic, visit = visitor.traffic, visitor.visit
        policy, first = traffic.policy, traffic.policy.recording.first_step
        has_left_a_trace = (
            any(each.step >= first for each in policy.recording.requests)
            or any(each.step >= first for each in visit.sent)
            or not all(move.step.click for move in policy.moves[first - 1 :])
            or visitor.watcher.has_changed_document
            or traffic.sockets.kept_events
            or len(visit.errors) > len(self._screen.errors)
        )
        if not (has_left_a_trace or policy.guard.may_write):
            traffic.is_first = False  # Nothing more may reach the server.
            self._open = visitor, lane.pop_all()

    async def resume(self, traffic: Traffic, held: AsyncExitStack) -> Visitor | None:
        """A visitor that is already on the screen. Its lane goes to `held`."""
        if self._open is None:
            return None
        last, lane = self._open
        if not await self._return_to_the_screen(last):
            await self.close()
            return None
        self._open = None
        await held.enter_async_context(lane)
        return last.handed_to(traffic, self._screen)

    async def close(self) -> None:
        if self._open:
            lane, self._open = self._open[1], None
            await lane.aclose()

    async def _return_to_the_screen(self, visitor: Visitor) -> bool:
        watcher, calls = visitor.watcher, visitor.traffic.log.calls
        known = len(calls)
        with suppress(Z1Error, LeftTheApp):
            if not self._is_the_screen(watcher.views[-1]):
                await visitor.lane.hub.take_step(visitor.lane.tab, _ESCAPE)
                await watcher.settle()
            is_quiet = len(calls) == known and not visitor.traffic.left_for
            return is_quiet and self._is_the_screen(watcher.views[-1])
        return False

    def _is_the_screen(self, view: View) -> bool:
        screen = self._screen.settled
        return is_in_the_same_state(view, screen) and len(view.stored) == len(screen.stored)
