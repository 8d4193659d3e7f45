"""Judges the reads of a page that has very many, in groups.

Every load of such a page sends them all, so a load for each would take time by the square.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Hashable
from itertools import pairwise

from z1py.sweep.evidence.groups import change_between, is_a_multiple
from z1py.sweep.experiments import Trait, has
from z1py.sweep.trials.gathering import calls_to
from z1py.sweep.trials.trials import Trial
from z1py.sweep.trials.visiting import Seen, Sightings, Visiting

FEWEST_TO_GROUP = 12


FIRST_GROUP = 3  # A small one, which costs little if they turn out to differ.


async def sort_by_handling(trials: list[Trial], visiting: Visiting) -> list[list[Trial]]:
    """Into sets that seem to be handled alike. It is only a guess at which groups to try."""
    targets = [each.target for each in trials]
    if not (views := await visiting.fail_one_by_one(targets, trials[0].priority)):
        return [[each] for each in trials]
    alike: dict[Hashable, list[Trial]] = defaultdict(list)
    for trial, pair in zip(trials, pairwise(views), strict=True):
        alike[change_between(*pair)].append(trial)
    return list(alike.values())


async def run_alike(
    trials: list[Trial], visiting: Visiting, *, pictures_all: bool
) -> AsyncIterator[Trial]:
    """Each one once it is judged: alone, or as one of a group that behaves like an earlier one."""
    left = list(trials)
    while left:
        model = left.pop(0)
        await model.run(pictures_all=pictures_all)
        yield model
        size = FIRST_GROUP if left and _may_stand_for_others(model) else 0
        while size > 1 and (group := _next_group(left[:size], model)):
            seen = await _visit_if_alike(group, model, visiting, pictures_all=pictures_all)
            for trial in group if seen else ():
                left.remove(trial)
                trial.follow(model, seen)
                yield trial
            size = len(trials) if seen else len(group) // 2


def _may_stand_for_others(model: Trial) -> bool:
    """A test of a finding may expect a text that only this request brings."""
    faults = (each.judgement.fault for each in model.outcomes)
    is_particular = any(each and each.proof.expects == "text_shown" for each in faults)
    is_clear = all(each.judgement.verdict != "unsure" for each in model.outcomes)
    is_seen = bool(model.seen) and all(isinstance(each, Seen) for each in model.seen.values())
    return is_seen and is_clear and not is_particular


def _next_group(trials: list[Trial], model: Trial) -> list[Trial]:
    def is_alike(trial: Trial) -> bool:
        return (trial.states, trial.target.obstacles) == (model.states, model.target.obstacles)

    return list(filter(is_alike, trials))


async def _visit_if_alike(
    group: list[Trial], model: Trial, visiting: Visiting, *, pictures_all: bool
) -> Sightings:
    """Nothing, as soon as one state shows a difference."""
    targets, seen = [each.target for each in group], Sightings()
    pictured = pictures_all or any(each.judgement.is_finding for each in model.outcomes)
    states = sorted(model.needed, key=lambda state: not has(state, Trait.PENDING))
    while left := [each for each in states if each not in seen]:
        # Only the first answer to a held request, so that each is seen on a fresh load.
        sharing = left[:2] if has(left[0], Trait.PENDING) else left[:1]
        await visiting.visit(targets, sharing, seen, model.priority, pictured=pictured)
        for state in seen.keys() & sharing:
            own, alone = seen[state], model.seen[state]
            if not (isinstance(own, Seen) and isinstance(alone, Seen)):
                return {}
            are_sent = all(calls_to(each, own.visit) for each in targets)
            if not (
                are_sent and is_a_multiple(own.visit, len(group), alone.visit, visiting.healthy[0])
            ):
                return {}
    return seen
