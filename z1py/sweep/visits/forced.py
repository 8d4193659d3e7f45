"""Forces states on a page: the first on a fresh load, and further ones on the same load.

A held request can be given any answer. After a failure the page is made to send it again, and if
it then looks just as it did when the request was first held, it stands for a fresh load.
"""

from collections import Counter
from contextlib import suppress

from z1py.contract.dom import Click, Interact
from z1py.contract.errors import Z1Error
from z1py.contract.steps import Move, Step
from z1py.contract.views import MeasureReach, ReadAgain, View
from z1py.sweep.evidence.views import KnownContent, is_in_the_same_state, looks_the_same
from z1py.sweep.evidence.visit import Reload, Visit
from z1py.sweep.experiments import Experiment, Trait, experiments, state_with
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.freezing import Frozen, unless_frozen
from z1py.sweep.visits.locating import Whereabouts
from z1py.sweep.visits.user_steps import (
    act_again,
    act_early,
    await_the_cut,
    disconnect,
    retry,
    type_on,
)
from z1py.sweep.visits.visitor import LATE_START_MS, Visitor
from z1py.sweep.visits.watcher import LONG_MS, LeftTheApp, named


class ForcedVisitor(Visitor):
    def __init__(self, lane: Lane, traffic: Traffic, healthy: Visit, *, pictured: bool) -> None:
        super().__init__(lane, traffic, pictured=pictured)
        assert traffic.forcing
        self.has_sent_again = False  # Then what it shows is not from a fresh load.
        self.cannot_send_again = False
        self._forcing = traffic.forcing
        self._healthy = healthy.settled
        self._is_pictured = pictured
        self._may_go_on = False
        self._before_any_step: View | None = None
        self._earlier_calls = slice(0, 0)  # Those of the states before.

    async def visit_first(self) -> Visit:
        try:
            return await unless_frozen(self.lane, self.traffic, self._visit_first())
        except Frozen:
            return self._frozen()

    async def visit_next(self, experiment: Experiment, pending: Visit) -> Visit | None:
        """`pending` has seen the request held. None if the state needs a load of its own."""
        try:
            return await unless_frozen(
                self.lane, self.traffic, self._visit_next(experiment, pending)
            )
        except Frozen:
            return self._frozen() if self._forcing.experiment == experiment else None

    def _frozen(self) -> Visit:
        self._may_go_on = False
        nothing = View(path=self._healthy.path, marks=[], dialogs=[], mounted_roots=0)
        return Visit(views=[nothing], is_frozen=True, was_forced=True)

    async def _visit_first(self) -> Visit:
        await self.load()
        self._before_any_step = self.visit.views[-1]
        if self._forcing.experiment.then == "act early":
            await act_early(self)
            await self._finish()
        elif not self.visit.has_no_page:
            await self.take_steps()
            await self._finish()
        return self.visit

    async def _before_sending(self, move: Move) -> None:
        watcher, forcing = self.watcher, self._forcing
        if watcher.suspect:
            await watcher.whereabouts.note_control(await watcher.document(), move.step)
        is_a_write = any(each.is_write for each in forcing.healthy.values())
        is_the_reference = Trait.PENDING in forcing.experiment.traits and not self.has_sent_again
        if move.step.click and is_a_write and is_the_reference:
            await self._point_at(move.step.click)

    async def _point_at(self, click: Click) -> None:
        """A click does this too, and what it changes is no answer to the write."""
        known = len(self.traffic.log.calls)
        with suppress(Z1Error):  # Not every control takes the focus.
            for action in ("hover", "focus"):
                step = Interact(action=action, selector=click.selector, nth=click.nth)
                await self.lane.hub.take_step(self.lane.tab, Step(interact=step))
        view = await self.watcher.look()
        if len(self.traffic.log.calls) == known:  # Leaving a field may save it.
            self.visit.pointed = view
            self.watcher.views.pop()

    async def _visit_next(self, experiment: Experiment, pending: Visit) -> Visit | None:
        forcing, watcher = self._forcing, self.watcher
        try:
            if not (self._may_go_on and (forcing.has_held_request or await self._resend(pending))):
                return None
            self.visit = Visit(
                before_trigger=pending.before_trigger,
                while_held=pending.views,
                errors=list(pending.errors),
            )
            self.forget_errors()
            self.traffic.forget_what_was_kept_back()
            watcher.pictures.is_open = self._is_pictured
            watcher.whereabouts = Whereabouts(watcher.whereabouts.control)
            if experiment.answer:
                watcher.views = []
                forcing.release(experiment)
                await watcher.settle()
            else:
                forcing.experiment = experiment
            await self._finish()
        except (LeftTheApp, Z1Error) as error:
            if isinstance(error, Z1Error) and is_a_loss(error):
                raise
            self.lane.note(error)
            self.cannot_send_again = True
            return None
        return self.visit

    async def fail_one_by_one(self) -> list[View]:
        """The page while all forced requests are held, and after each endpoint has failed."""
        await self.load()
        views, forcing = self.watcher.views[-1:], self._forcing
        forcing.experiment = experiments()[state_with(Trait.FAILED)]
        for endpoint in forcing.healthy:
            forcing.release_only(endpoint)
            views.append(await self.watcher.look())
        return views

    async def _resend(self, pending: Visit) -> bool:
        traffic, watcher, moves = self.traffic, self.watcher, self.traffic.policy.moves
        self.has_sent_again = self.cannot_send_again = True
        answer = self._forcing.experiment.answer
        may_be_cached = bool(answer and answer.kind in ("emptied", "prepared", "text"))
        self._forcing.begin(experiments()[state_with(Trait.PENDING)])
        traffic.forget_what_was_kept_back()
        watcher.forget_dialogs()
        first_of_the_step = sum(each.step < len(moves) for each in pending.sent)
        self._earlier_calls = slice(first_of_the_step, len(traffic.log.calls))
        if _overlay_texts(watcher.views[-1]) - _overlay_texts(pending.final, pending.loaded):
            await self.press_escape()
        if not await self._repeat_the_steps(pending, may_be_cached=may_be_cached):
            return False
        if not (moves or self._forcing.has_held_request):  # A layout outlasts its routes.
            paths = [[*each.request.address.segments] for each in self._forcing.healthy.values()]
            await watcher.ask(ReadAgain(paths=paths))
            await watcher.settle()
        is_back = self._is_on_the_page() and is_in_the_same_state(watcher.views[-1], pending.final)
        self.cannot_send_again = not (is_back and self._forcing.has_held_request)
        return not self.cannot_send_again

    async def _repeat_the_steps(self, pending: Visit, *, may_be_cached: bool) -> bool:
        """As few as bring the request again. False if the page remembers the last failure."""
        moves, start = self.traffic.policy.moves, self._before_any_step
        is_confirmed = any(
            e.step.interact and e.step.interact.action == "dialog" for e in moves[-2:]
        )
        first, now = len(moves) - is_confirmed, await self.watcher.look() if moves else None
        is_at_the_step = now and is_in_the_same_state(now, pending.loaded)
        has_closed = not is_at_the_step and now and start and is_in_the_same_state(now, start)
        if has_closed:  # Its menu or its dialog.
            self.traffic.begin_again()
            first = 1
        elif not is_at_the_step:
            usual = {mark.text for view in (*pending.views, self._healthy) for mark in view.marks}
            messages = {mark.text for mark in self.visit.final.marks if mark.text} - usual
            reopened = await self.reopen(0, messages, forgets_replies=may_be_cached)
            if reopened and reopened.remembers:
                return False
            first = 1 if reopened else first
        self.visit = Visit()  # The last one is finished.
        await self.take_steps(first or 1, is_patient=False)
        return not has_closed or is_in_the_same_state(self.visit.loaded, pending.loaded)

    async def _finish(self) -> None:
        """Until the page is as it will stay."""
        visit, watcher, forcing = self.visit, self.watcher, self._forcing
        experiment, was_forced = forcing.experiment, forcing.count > 0
        if Trait.PARTIAL in experiment.traits:
            await await_the_cut(self, forcing)
        if Trait.FAILED in experiment.traits:
            await watcher.pass_time(LONG_MS)
        if Trait.LONG in experiment.traits:
            visit.reach = await watcher.ask(MeasureReach())
        if experiment.then == "act again":
            await act_again(self)
        elif experiment.then == "overtake":
            visit.before_release = watcher.views[-1]
            forcing.release(experiment)
            await watcher.settle()
        elif experiment.then == "type on":
            await type_on(self, forcing)
        elif experiment.then == "retry" and was_forced:
            await retry(self, forcing, self._healthy)
        elif experiment.then == "disconnect":
            was_forced = await disconnect(self, forcing)
        self.note_views()
        self.note_the_outcome()
        visit.was_forced = was_forced
        visit.kept_navigating, visit.storm_pause = watcher.keeps_navigating, forcing.storm_pause
        await watcher.pictures.add(visit.final)
        watcher.pictures.is_open = False  # What follows is no state.
        await self._look_further()

    async def _look_further(self) -> None:
        """At what the page does later, when a call that was kept back fails, and after a reload."""
        visit, traffic, forcing = self.visit, self.traffic, self._forcing
        traits, calls = forcing.experiment.traits, traffic.log.calls
        known = len(calls)
        if Trait.PENDING in traits and not any(each.is_write for each in forcing.healthy.values()):
            await self.watcher.pass_time(LATE_START_MS, is_late=True)
        if on_server := next((each for each in traffic.kept_back if each.cause), None):
            visit.waited_for = None if visit.server_error else named(on_server)
        elif traffic.kept_back:
            await self._see_whether_it_waits()
        visit.sent = calls[: self._earlier_calls.start] + calls[self._earlier_calls.stop :]
        has_forgotten = Trait.FAILED in traits and self._has_forgotten()
        usual = (self._healthy, visit.loaded, *visit.while_held)
        visit.newly_stored = len(set(visit.final.stored).difference(*(e.stored for e in usual)))
        is_still_waiting = (
            forcing.has_held_request
            and not any(each.is_write for each in calls[known:])
            and looks_the_same(self.watcher.views[-1], visit.final)
        )
        self._may_go_on = (
            self._is_on_the_page()
            and not (has_forgotten or visit.unanswered or forcing.experiment.then)
            and visit.storm_pause is None
            and (is_still_waiting or not forcing.experiment.holds)
        )
        if has_forgotten and Trait.REFUSED not in traits:
            await self._see_what_it_remembers()

    def _is_on_the_page(self) -> bool:
        return not (self.traffic.left_for or self.watcher.has_changed_document)

    async def _see_whether_it_waits(self) -> None:
        """A page that reports an error, and does not care for the answer, stays as it is."""
        visit, traffic, views = self.visit, self.traffic, self.watcher.views
        before, failed = views[-1], list(traffic.kept_back)
        traffic.fail_what_was_kept_back()
        with suppress(LeftTheApp, Z1Error):
            await self.lane.hub.pulse.until(
                lambda: not any(each.pending for each in failed), traffic.policy.seconds
            )
            await self.watcher.look()
        if traffic.left_for and not visit.left_for:
            visit.left_for = self.left_for()
        elif KnownContent([before], Counter()).added_in(views[-1]):
            visit.waited_for = named(failed[0])
        elif not looks_the_same(views[-1], before):  # Only a sign of that wait has gone.
            visit.views = [*visit.views[:-1], views[-1]]

    def _has_forgotten(self) -> bool:
        view, healthy = self.watcher.views[-1], set(self._healthy.stored)
        had = healthy & set(view.ever_stored)
        if self.watcher.has_changed_document:  # What only a success stores has never been had.
            had = healthy & set(before.stored) if (before := self.visit.before_trigger) else healthy
        return bool(had.difference(view.stored))

    async def _see_what_it_remembers(self) -> None:
        traffic, before = self.traffic, len(self.traffic.log.calls)
        self._forcing.is_stopped = True
        traffic.begin_step(0)
        traffic.left_for = None
        with suppress(LeftTheApp, Z1Error):
            await self.watcher.load_again()
            view, sent = self.watcher.views[-1], traffic.log.calls[before:]
            self.visit.reload = Reload(view=view, sent=sent, left_for=self.left_for())


def _overlay_texts(*views: View) -> set[str]:
    return {mark.text for view in views for mark in view.marks if mark.layer == "overlay"}
