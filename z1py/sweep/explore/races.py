"""Finds a second step that overtakes a read: another search, filter, tab or page."""

from z1py.contract.errors import Z1Error
from z1py.contract.steps import Move, Moves, Step
from z1py.sweep.explore.moves import NARROWING
from z1py.sweep.explore.screens import Screen, ScreenRecorder
from z1py.sweep.explore.targets import wanted_requests
from z1py.sweep.judging.arrival import is_a_loss


async def race_after(screens: ScreenRecorder, screen: Screen, rivals: list[Moves]) -> Screen | None:
    """The first of them that replaces what the screen's read has brought."""
    older = len(screen.policy.moves)
    writes = [each.healthy for each in screen.targets if each.healthy.is_write]
    has_read = any(
        not e.healthy.is_write and e.healthy.capture.kind == "api" for e in screen.targets
    )
    if not has_read or any(not each.kept_back for each in writes):
        return None
    for rival in rivals:
        try:
            explores = screen.policy.is_exploring
            race = await screens.extend(screen, rival, explores=explores, older_step=older)
        except Z1Error as error:  # It is not there after the first step.
            if is_a_loss(error):
                raise
        else:
            race.is_search, race.control_code = screen.is_search, screen.control_code
            if _is_a_race(race):
                return race
    return None


async def race_in_given_steps(
    screens: ScreenRecorder, load: Screen, screen: Screen
) -> Screen | None:
    moves, policy = screen.policy.moves, screen.policy
    reading = (step for step in range(len(moves) - 1, 0, -1) if wanted_requests(policy, step))
    if older := next(reading, None):
        race = await screens.extend(load, moves, explores=False, older_step=older)
        return race if _is_a_race(race) else None
    fill = moves[-1].step.fill
    if fill is None or not isinstance(fill.value, str):
        return None
    further = fill.model_copy(update={"value": fill.value + NARROWING})
    rival = Move(step=Step(fill=further), label=f"{moves[-1].label} again")
    return await race_after(screens, screen, [[rival]])


def _is_a_race(race: Screen) -> bool:
    older, visit = race.policy.target_step, race.visitor.visit
    requests = [each for each in race.policy.recording.requests if not each.is_late]
    asked = [each.request for each in requests if each.step == older]
    later = [each for each in requests if each.step > older and each.capture.kind == "api"]
    race.targets = [
        e for e in race.targets if not e.healthy.is_write and e.healthy.capture.kind == "api"
    ]
    if not race.targets or visit.left_for:
        return False
    if any(each.request.address.method in ("PUT", "PATCH", "DELETE") for each in later):
        return False
    asks_anew = any(
        all((e.request.address, e.request.body) != (old.address, old.body) for old in asked)
        for e in later
        if not e.is_write
    )
    before, after = (
        {m.text for m in v.marks if not m.is_field} for v in (visit.loaded, visit.settled)
    )
    return before != after and asks_anew
