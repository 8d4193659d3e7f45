"""Uses one control, in as many ways as it takes to make it send something."""

import re
from dataclasses import dataclass, field

from z1py.contract.controls import Control
from z1py.contract.errors import Z1Error
from z1py.contract.steps import Moves
from z1py.contract.views import View
from z1py.sweep.emptying import emptied
from z1py.sweep.evidence.views import tag_of
from z1py.sweep.explore.moves import ENTER, IDLE_KEY, accepting, click, key_in, rivals_of, using
from z1py.sweep.explore.screens import Screen, ScreenRecorder
from z1py.sweep.explore.targets import values_of, wanted_requests
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.visits.shared_load import SharedLoad

MAX_CORRECTIONS = 3
MAX_TIPS = 10  # Of a tour.
_COMMON_LETTERS = ("e", "a", "o")
_WORD = re.compile(r"[^\W\d_]{3,}")
_ASKS = re.compile(r"dismissed (confirm|prompt)")


@dataclass(eq=False)
class Use:
    """A control that is to be tried, and what came of that."""

    control: Control
    parent: Screen
    depth: int  # Since the last step of a flow.
    key: str  # The same for controls that are taken to do the same.
    is_in_a_flow: bool = False
    is_on_a_cover: bool = False  # Of a layer that the page has loaded with.
    screens: list[Screen] = field(default_factory=list)
    rivals: list[Moves] = field(default_factory=list)
    failure: str | None = None

    @property
    def load(self) -> Screen:
        return self.parent.load or self.parent


class Attempt:
    def __init__(self, screens: ScreenRecorder, use: Use, shared: SharedLoad) -> None:
        self._screens = screens
        self._use = use
        self._shared = shared

    async def make(self) -> None:
        try:
            await self._make()
        except Z1Error as error:
            if is_a_loss(error):
                raise
            use = self._use
            if (simpler := _simpler(use.control)) is None:
                use.failure = error.cause
                return
            use.control = simpler
            await self.make()

    async def _make(self) -> None:
        use, control = self._use, self._use.control
        text = self._search_word() if control.is_search else None
        screen = await self._extend(moves := using(control, text))
        if control.kind == "form":
            screen, moves = await self._correct(screen, moves)
        if any(_ASKS.match(each) for each in screen.visitor.effects[-1].dialogs):
            screen = await self._extend(moves := accepting(moves))
        for key in (IDLE_KEY, ENTER) if control.is_search else (ENTER,):
            if control.kind == "field" and not _reads(screen):
                use.screens.append(screen)
                screen = await self._extend(moves := using(control, text, key=key))
        if control.values and _reads(screen) and not _has_found(screen):
            screen, text = await self._search_for_more(key_in(moves)) or (screen, text)
        if control.kind == "form":
            use.screens += [await self._extend(each) for each in self._sending_early(screen, moves)]
        use.screens.append(await self._press_on(screen, moves) if use.is_on_a_cover else screen)
        use.rivals = rivals_of(control, moves, text)

    def _sending_early(self, screen: Screen, moves: Moves) -> list[Moves]:
        """The starts of a form's steps that send by themselves, as a list does for its options."""
        form, before = self._use.control, len(self._use.parent.policy.moves)
        openers = [click(each, None, is_optional=True) for each in form.lists]
        starts = []
        for at, move in enumerate(moves[:-1]):
            if not wanted_requests(screen.policy, before + at + 1):
                continue
            if move in openers:
                starts.append([move.model_copy(update={"label": "open a list"})])
            elif move.step.fill and form.must_send:
                starts.append([move])
        return starts

    async def _correct(self, screen: Screen, moves: Moves) -> tuple[Screen, Moves]:
        """Fills in what the app's own messages ask for, until the form is sent."""
        form = self._use.control
        for _ in range(MAX_CORRECTIONS):
            values = {each.selector: each for each in form.values}
            better = {e.better.selector: e.better for e in screen.offers.refusals if e.better}
            if not _is_refused(screen) or values | better == values:
                break
            form = form.model_copy(update={"values": [*(values | better).values()]})
            screen = await self._extend(moves := using(form))
        if _is_refused(screen) and (shorter := _with_only_what_it_needs(form)) != form:
            other = await self._extend(fewer := using(shorter))
            if other.has_written:
                return other, fewer
        return screen, moves

    async def _press_on(self, screen: Screen, moves: Moves) -> Screen:
        """A tour has the same button on each of its tips."""
        likeness, before = self._use.control.likeness, self._use.parent
        again = moves[-1].model_copy(update={"label": None, "is_optional": True})
        for _ in range(MAX_TIPS):
            views = (each.visitor.visit.settled for each in (before, screen))
            is_there = any(
                e.likeness == likeness and not e.obstacle for e in screen.offers.controls
            )
            if not is_there or screen.targets or not _differ(*views):
                break
            before, screen = screen, await self._extend(moves := [*moves, again])
        return screen

    async def _extend(self, moves: Moves) -> Screen:
        use, control = self._use, self._use.control
        screen = await self._screens.extend(
            use.parent, moves, explores=True, is_search=control.is_search, shared=self._shared
        )
        offered = [each.likeness for each in use.parent.offers.controls] + [control.likeness]
        screen.position += (offered.index(control.likeness),)
        screen.control_code = control.code
        screen.is_search = control.is_search or (control.kind == "field" and len(moves) == 1)
        return screen

    async def _search_for_more(self, key: str | None) -> tuple[Screen, str] | None:
        """A search that finds nothing shows no list to lose, or to get back late."""
        control = self._use.control
        words = [] if control.is_search else [self._search_word()]
        for text in filter(None, (*words, *_COMMON_LETTERS)):
            screen = await self._extend(using(control, text, key=key))
            if _has_found(screen):
                return screen, text
        return None

    def _search_word(self) -> str | None:
        """One from the data that the page shows."""
        load = self._use.load
        rows = [mark for mark in load.visitor.visit.settled.marks if mark.is_in_row]
        shown = {mark.text for mark in rows}
        # The rows of a page that reads nothing have come with it.
        cells = [m.text for m in rows if tag_of(m) in ("td", "li") and not m.is_navigation]
        values = values_of(each.healthy for each in load.targets) or cells
        found = (_WORD.search(each) for each in values if isinstance(each, str) and each in shown)
        return next((word[0] for word in found if word), None)


def _simpler(form: Control) -> Control | None:
    """For one that could not be used: with less and less filled in, and at last as a button."""
    if form.kind != "form":
        return None
    typed = [each for each in form.values if each.value != "true"]
    for simpler in (
        form.model_copy(update={"values": typed}),
        _with_only_what_it_needs(form),
        form.model_copy(update={"lists": [], "pickers": []}),
    ):
        if simpler != form:
            return simpler
    return None if form.must_send else form.model_copy(update={"kind": "button", "values": []})


def _with_only_what_it_needs(form: Control) -> Control:
    needed = [each for each in form.values if each.selector not in form.optional]
    return form.model_copy(update={"values": needed})


def _is_refused(screen: Screen) -> bool:
    return bool(screen.offers.refusals) and not (screen.has_written or screen.left_for)


def _differ(one: View, other: View) -> bool:
    return [mark.text for mark in one.marks] != [mark.text for mark in other.marks]


def _reads(screen: Screen) -> bool:
    return any(
        not each.healthy.is_write and each.healthy.capture.kind != "asset"
        for each in screen.targets
    )


def _has_found(screen: Screen) -> bool:
    """Z1 cannot tell of markup, and takes it for a hit."""
    replies = (each.healthy.json for each in screen.targets if not each.healthy.is_write)
    return any(each is None or emptied(each) != each for each in replies)
