"""The order in which visits get a lane, and in which controls are tried."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

from z1py.sweep.evidence.visit import Visit
from z1py.sweep.explore.trying import Use
from z1py.sweep.explore.waves import Waves
from z1py.sweep.lanes.queue import Stage, VisitQueue


async def visit(queue, priority, served):
    async with queue.turn(priority):
        served.append(priority)
        await asyncio.sleep(0)


async def test_every_load_goes_before_any_control_whenever_it_has_asked():
    queue, served = VisitQueue(1), []
    asked = [(Stage.CONTROLS, 1), (Stage.STATES_OF_LOADS, 7), (Stage.CONTROLS, 0), (Stage.PAGES,)]

    async with queue.turn((Stage.CONTROLS, 9)):
        visits = [asyncio.create_task(visit(queue, each, served)) for each in asked]
        await asyncio.sleep(0)
    await asyncio.gather(*visits)

    assert served == sorted(asked)


async def test_a_visit_that_is_cancelled_takes_no_lane_with_it():
    queue, served = VisitQueue(1), []

    async with queue.turn((0,)):
        waiting, granted = (asyncio.create_task(visit(queue, (e,), served)) for e in (1, 2))
        await asyncio.sleep(0)
        waiting.cancel()
    await asyncio.sleep(0)
    granted.cancel()
    await visit(queue, (3,), served)

    assert served == [(3,)]


class Page:
    """Stands where an explorer does. Its controls are the slower, the earlier they come."""

    def __init__(self, opens):
        self.opens, self.at_once, self.most_at_once = opens, 0, 0

    def use(self, name, depth=1):
        control = SimpleNamespace(name=name, kind=name.split()[0])
        parent = SimpleNamespace(name=name, load=self, visitor=SimpleNamespace(visit=Visit()))
        return Use(control, parent, depth, name)

    async def try_control(self, use, shared):
        self.at_once += 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        for _ in range(20 - shared.place):
            await asyncio.sleep(0)
        self.at_once -= 1

    def further_uses(self, use):
        return [self.use(each, use.depth + 1) for each in self.opens.get(use.control.name, ())]


async def tried(page, names, *, one_at_a_time):
    waves, order = Waves(page.try_control, one_at_a_time=one_at_a_time), []
    waves.explorers[page] = page
    waves.waiting = list(map(page.use, names))
    while waves.waiting:
        async with aclosing(waves.next_wave()) as uses:
            order += [use.control.name async for use in uses]
    return order


async def test_controls_come_out_by_depth_with_forms_first_whichever_lane_is_quicker():
    names = ["button a", "button b", "form c", "tab d", "form e"]
    expected = ["form c", "form e", "button a", "button b", "tab d", "form g", "button f"]
    side_by_side, in_turn = (Page({"button a": ["button f", "form g"]}) for _ in range(2))

    assert await tried(side_by_side, names, one_at_a_time=False) == expected
    assert await tried(in_turn, names, one_at_a_time=True) == expected
    assert (side_by_side.most_at_once, in_turn.most_at_once) == (3, 1)
