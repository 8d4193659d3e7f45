"""Finds a second step that overtakes a read: another search, filter, tab or page."""

from z1py.contract.errors import Z1Error
from z1py.contract.steps import Move, Step, Way
from z1py.sweep.branches import Branch, Branches
from z1py.sweep.explore.moves import NARROWING
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.targets import wanted_requests


async def race_after(branches: Branches, branch: Branch, rivals: list[Way]) -> Branch | None:
    """The first of them that replaces what the branch's read has brought."""
    older = len(branch.policy.way)
    writes = [each.healthy for each in branch.targets if each.healthy.is_write]
    if len(writes) == len(branch.targets) or any(not each.kept_back for each in writes):
        return None
    for rival in rivals:
        try:
            explores = branch.policy.is_exploring
            race = await branches.extend(branch, rival, explores=explores, older_step=older)
        except Z1Error as error:  # It is not there after the first step.
            if is_a_loss(error):
                raise
        else:
            if _is_a_race(race):
                return race
    return None


async def race_in_given_steps(branches: Branches, load: Branch, branch: Branch) -> Branch | None:
    way, policy = branch.policy.way, branch.policy
    reading = (step for step in range(len(way) - 1, 0, -1) if wanted_requests(policy, step))
    if older := next(reading, None):
        race = await branches.extend(load, way, explores=False, older_step=older)
        return race if _is_a_race(race) else None
    fill = way[-1].step.fill
    if fill is None or not isinstance(fill.value, str):
        return None
    further = fill.model_copy(update={"value": fill.value + NARROWING})
    rival = Move(step=Step(fill=further), label=f"{way[-1].label} again")
    return await race_after(branches, branch, [[rival]])


def _is_a_race(race: Branch) -> bool:
    older, visit = race.policy.target_step, race.visitor.visit
    requests = [each for each in race.policy.recording.requests if not each.is_late]
    asked = [each.request for each in requests if each.step == older]
    later = [each for each in requests if each.step > older and each.capture.kind == "api"]
    race.targets = [each for each in race.targets if not each.healthy.is_write]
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
