"""Lets one load serve several controls of a screen, for as long as they leave no trace."""

from contextlib import AsyncExitStack

from z1py.contract.errors import Z1Error
from z1py.contract.views import View
from z1py.sweep.evidence.views import is_in_the_same_state
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LeftTheApp


class SharedLoad:
    def __init__(self, screen: Visit, place: int) -> None:
        """`place` is among the sweep's other controls."""
        self.place = place
        self._screen = screen
        self._may_reopen = True
        self._open: tuple[Visitor, AsyncExitStack] | None = None

    def keep(self, visitor: Visitor, lane: AsyncExitStack) -> None:
        """Takes the lane over, if the control has sent nothing. The app may cache a reply."""
        traffic, visit = visitor.traffic, visitor.visit
        policy, first = traffic.policy, traffic.policy.recording.first_step
        has_left_a_trace = (
            any(each.step >= first for each in policy.recording.requests)
            or traffic.left_for
            or visitor.watcher.has_changed_document
            or traffic.sockets.kept_events
            or len(visit.errors) > len(self._screen.errors)
        )
        if not (has_left_a_trace or policy.guard.may_write):
            traffic.is_first = False  # Nothing more may reach the server.
            self._open = visitor, lane.pop_all()

    async def resume(self, traffic: Traffic, held: AsyncExitStack) -> Visitor | None:
        """A visitor that is on the screen, or further on the way. Its lane goes to `held`."""
        if self._open is None:
            return None
        last, lane = self._open
        taken, moves = last.traffic.policy.moves, traffic.policy.moves
        first = traffic.policy.recording.first_step
        goes_on = moves[: len(taken)] == taken and all(e.step < first for e in last.visit.sent)
        step = len(taken) if goes_on else first - 1
        if not (goes_on or await self._return_to_the_screen(last, step)):
            await self.close()
            return None
        self._open = None
        await held.enter_async_context(lane)
        return last.handed_to(traffic, self._screen, step)

    async def close(self) -> None:
        if self._open:
            lane, self._open = self._open[1], None
            await lane.aclose()

    async def _return_to_the_screen(self, visitor: Visitor, steps: int) -> bool:
        """`steps` lead to the screen."""
        watcher, traffic = visitor.watcher, visitor.traffic
        if len(watcher.views[-1].typed) > len(self._screen.settled.typed):
            return False  # It would count as the next control's input.
        known = len(traffic.log.calls)
        try:
            if self._is_the_screen(watcher.views[-1]):
                return True
            if watcher.views[-1].path == self._screen.settled.path:
                await visitor.press_escape()
            if not self._is_the_screen(watcher.views[-1]) and self._may_reopen:
                self._may_reopen = False
                self._may_reopen = bool(await visitor.reopen(steps))
                self._may_reopen &= self._is_the_screen(watcher.views[-1])
            has_written = any(each.is_write for each in traffic.log.calls[known:])
            is_disturbed = has_written or traffic.left_for or watcher.has_changed_document
            return not is_disturbed and self._is_the_screen(watcher.views[-1])
        except (Z1Error, LeftTheApp) as error:
            visitor.lane.note(error)
            return False

    def _is_the_screen(self, view: View) -> bool:
        screen = self._screen.settled
        return is_in_the_same_state(view, screen) and len(view.stored) == len(screen.stored)
