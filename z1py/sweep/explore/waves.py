"""Tries the controls of all pages, those that are likely to be worth most first.

They are tried side by side, and come out in a fixed order. So what counts as the first control to
send a request does not depend on which lane was quicker.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from itertools import count, groupby

from z1py.sweep.explore.actions import Explorer
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.trying import Use
from z1py.sweep.visits.shared_load import SharedLoad

MAX_ON_ONE_LOAD = 6


class Waves:
    def __init__(
        self, attempt: Callable[[Use, SharedLoad], Awaitable[None]], *, one_at_a_time: bool
    ) -> None:
        """Real writes must not cross each other."""
        self.waiting: list[Use] = []
        self.explorers: dict[Screen, Explorer] = {}  # By their loads.
        self._attempt = attempt
        self._one_at_a_time = one_at_a_time
        self._places = count()

    async def next_wave(self) -> AsyncGenerator[Use, None]:
        """Each of the most promising uses once it is tried. It has then left `waiting`."""
        best = min(map(_worth, self.waiting))
        wave = [each for each in self.waiting if _worth(each) == best]
        batches = [wave[:1]] if self._one_at_a_time else _batches_of(wave)
        tasks = [asyncio.create_task(self._try(each)) for each in batches]
        try:
            for batch, task in zip(batches, tasks, strict=True):
                await task
                for use in batch:
                    self.waiting.remove(use)
                    self.waiting += self.explorers[use.load].further_uses(use)
                    yield use
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _try(self, batch: list[Use]) -> None:
        shared = SharedLoad(batch[0].parent.visitor.visit, next(self._places))
        try:
            for use in batch:
                await self._attempt(use, shared)
        finally:
            await shared.close()


def _worth(use: Use) -> tuple[int, int]:
    """The lowest is best. A link brings a page's data, and most buttons send nothing."""
    return use.depth, {"link": 0, "form": 1}.get(use.control.kind, 2)


def _batches_of(wave: list[Use]) -> list[list[Use]]:
    batches = []
    for _, of_a_screen in groupby(wave, lambda use: use.parent):
        uses = list(of_a_screen)
        size = 1 if uses[0].control.kind in ("form", "link") else MAX_ON_ONE_LOAD
        batches += [uses[at : at + size] for at in range(0, len(uses), size)]
    return batches
