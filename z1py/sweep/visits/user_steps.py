"""What a user does, or meets with, while a state is forced."""

import asyncio
from contextlib import suppress

from z1py.contract.controls import FindLastPressed
from z1py.contract.dom import Click, Fill
from z1py.contract.errors import Z1Error
from z1py.contract.steps import Move, Step
from z1py.contract.text import compact_json
from z1py.contract.timing import NEXT_STEP_SECONDS, RETURN_SECONDS
from z1py.contract.views import Pause, View
from z1py.sweep.evidence.views import retry_control
from z1py.sweep.evidence.writes import TYPED_LATER
from z1py.sweep.traffic.forcing import Forcing
from z1py.sweep.traffic.sockets import Socket
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LONG_MS

_MOST_RECONNECTS_AT_ONCE = 5
_NO_PAUSE_MS = 20


async def act_again(visitor: Visitor) -> None:
    move = visitor.traffic.policy.moves[-1]
    with suppress(Z1Error):  # It is gone or disabled, as it should be.
        if move.step.click or (move.step.fill and move.step.fill.submit):
            again = await (await visitor.watcher.document()).ask(FindLastPressed())
            move = Move(step=Step(click=Click(selector=again.selector, nth=again.nth)))
        await visitor.take(move)
    await visitor.watcher.settle()


async def act_early(visitor: Visitor) -> None:
    """Only the last step: a form that has no data yet is saved as it is."""
    watcher, moves = visitor.watcher, visitor.traffic.policy.moves
    visitor.visit.before_trigger, watcher.views = watcher.views[-1], []
    visitor.traffic.begin_step(len(moves))
    with suppress(Z1Error):  # It is not there yet, or is disabled.
        await visitor.take(moves[-1])
    await watcher.settle()


async def type_on(visitor: Visitor, forcing: Forcing) -> None:
    """No time passes, so that the page has no chance to save the new text as well."""
    fill, watcher = visitor.traffic.policy.moves[-1].step.fill, visitor.watcher
    assert fill
    first = fill.entries()[0]
    more = Fill(selector=first.selector, value=f"{first.value} {TYPED_LATER}", nth=fill.nth)
    with suppress(Z1Error):  # It is locked while it saves.
        await visitor.take(Move(step=Step(fill=more)))
    visitor.visit.before_release = await watcher.look()
    forcing.release_the_first()
    await watcher.look()


async def retry(visitor: Visitor, forcing: Forcing, healthy: View) -> None:
    watcher = visitor.watcher
    await watcher.pass_time(LONG_MS)
    if control := retry_control(watcher.views[-1], healthy):
        forcing.is_stopped = True
        visitor.traffic.begin_again()
        with suppress(Z1Error):
            before, click = watcher.views[-1], Click(selector=f"text={compact_json(control.text)}")
            await visitor.take(Move(step=Step(click=click)))
            visitor.visit.before_release = before
        await watcher.settle()
        await watcher.pass_time(LONG_MS)


async def await_the_cut(visitor: Visitor, forcing: Forcing) -> None:
    hub, state = visitor.lane.hub, forcing.experiment.state
    paths = {each.capture.target for each in forcing.healthy.values()}
    await hub.pulse.until(
        lambda: all(e.target not in paths for e in hub.captures.open.values()), RETURN_SECONDS
    )
    await asyncio.sleep(NEXT_STEP_SECONDS)  # Nothing tells when the page has read the end.
    visitor.visit.is_cut_cleanly = not any(
        e.prepared[state][0].breaks_off for e in forcing.healthy.values()
    )
    await visitor.watcher.settle()


async def disconnect(visitor: Visitor, forcing: Forcing) -> bool:
    """Whether there was anything to drop."""
    is_a_stream = any(each.is_an_open_stream for each in forcing.healthy.values())
    return await (_drop_streams if is_a_stream else _drop_sockets)(visitor, forcing)


async def _drop_streams(visitor: Visitor, forcing: Forcing) -> bool:
    watcher, known = visitor.watcher, forcing.count
    visitor.visit.before_release = watcher.views[-1]
    forcing.drops_streams.set()
    await visitor.lane.hub.pulse.until(lambda: forcing.count > known, NEXT_STEP_SECONDS * 4)
    await watcher.look()
    await watcher.pass_time(LONG_MS)
    await visitor.lane.hub.pulse.until(lambda: forcing.count > known, RETURN_SECONDS)
    await watcher.settle()
    visitor.visit.reconnection = "whole" if forcing.count > known else "none"
    return known > 0


async def _drop_sockets(visitor: Visitor, forcing: Forcing) -> bool:
    watcher, sockets, ids = (
        visitor.watcher,
        visitor.traffic.sockets,
        visitor.traffic.policy.recording.ids,
    )

    def own() -> list[Socket]:
        return [e for e in sockets.opened if ids.asked_for(e.recorded.request) in forcing.healthy]

    if not (dropped := [each for each in own() if each.tunnel]):
        return False
    known, visitor.visit.before_release = len(own()), watcher.views[-1]
    forcing.count, sockets.refusals_left = 1, _MOST_RECONNECTS_AT_ONCE - 1
    for each in dropped:
        assert each.tunnel
        each.tunnel.drop()
    paths = {each.recorded.capture.target.partition("?")[0] for each in dropped}
    await watcher.ask(Pause(ms=0, dropped=sorted(paths)))
    # A first try may well come at once. One that never pauses does so after each refusal too.
    tries = -1
    while tries < (tries := len(own()) - known) < _MOST_RECONNECTS_AT_ONCE:
        await watcher.ask(Pause(ms=_NO_PAUSE_MS))
    sockets.refusals_left = 0
    await watcher.look()
    forcing.storm_pause = 0 if tries >= _MOST_RECONNECTS_AT_ONCE else None
    await watcher.pass_time(LONG_MS)
    await watcher.settle()
    again = [each for each in own()[known:] if each.tunnel]
    is_bare = any(e.has_subscribed for e in dropped) > any(e.has_subscribed for e in again)
    visitor.visit.reconnection = "none" if not own()[known:] else "bare" if is_bare else "whole"
    return True
