"""Tries the controls of one page, and those that they bring up, to find the ones that send."""

import logging
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from z1py.contract.controls import Control, Link, ScreenContent
from z1py.contract.coverage import STOPPED_FIRST, Covered
from z1py.contract.errors import Z1Error
from z1py.contract.steps import Moves, labels_of
from z1py.contract.text import counted
from z1py.core.secrets.redaction import redact_text
from z1py.sweep.emptying import emptied
from z1py.sweep.explore.moves import accepting, rivals_of, using
from z1py.sweep.explore.screens import Screen, ScreenRecorder
from z1py.sweep.explore.targets import values_of, wanted_requests
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.routes import route_of
from z1py.sweep.visits.shared_load import SharedLoad

log = logging.getLogger(__name__)

MAX_DEPTH = 3  # A menu, its dialog, and the dialog's form.
_COMMON_LETTERS = ("e", "a", "o")
_WORD = re.compile(r"[^\W\d_]{3,}")
_ASKS = re.compile(r"dismissed (confirm|prompt)")


@dataclass(eq=False)
class Use:
    """A control that is to be tried, and what came of that."""

    explorer: "Explorer"
    control: Control
    parent: Screen
    depth: int
    screens: list[Screen] = field(default_factory=list)
    rivals: list[Moves] = field(default_factory=list)
    failure: str | None = None


class Explorer:
    def __init__(
        self, screens: ScreenRecorder, load: Screen, tried_in_layout: dict[str, str]
    ) -> None:
        """`tried_in_layout` is shared by the pages of an app, which share their header."""
        self._links: list[Link] = []
        self.page = load.page
        self._screens = screens
        self._load = load
        self._tried_in_layout = tried_in_layout
        self._tried: dict[str, Screen] = {}  # Where each likeness was offered.
        self._gaps: dict[str, Covered] = {}  # By likeness.
        self._others: list[Covered] = []

    @property
    def covered(self) -> list[Covered]:
        """Two controls may have one name, and then a gap of either is what counts."""
        names = {each.name for each in self._gaps.values()}
        return [*self._gaps.values(), *(each for each in self._others if each.name not in names)]

    def first_uses(self) -> list[Use]:
        return self._new_controls(self._load, None, 1)

    def further_uses(self, use: Use) -> list[Use]:
        """Call it for each use that was tried, in an order that is the same in every sweep."""
        brought = [each for screen in use.screens for each in self._follow(screen, use)]
        self._note_a_gap(use, has_led_on=bool(brought))
        return brought

    def take_links(self) -> list[Link]:
        links, self._links = self._links, []
        return links

    def note_as_untried(self, use: Use) -> None:
        self._gaps[use.control.likeness] = self._entry(use.control, "gap", STOPPED_FIRST)

    def _new_controls(self, screen: Screen, parent: Screen | None, depth: int) -> list[Use]:
        new = []
        log.debug("%s offers %s", screen.subject, [each.name for each in _content(screen).controls])
        self._note_overflow(screen)
        before = {each.likeness for each in _content(parent).controls} if parent else set()
        for control in _content(screen).controls:
            likeness = control.likeness
            if twin := self._tried.get(likeness):
                if likeness not in before and twin is not self._load:
                    proof = f"it looks like the one {_after(twin)}"
                    self._others.append(self._entry(control, "same", proof, _after(screen)))
                continue
            if control.is_in_layout and (page := self._tried_in_layout.get(likeness)):
                self._others.append(self._entry(control, "same", f"the layout has it on {page}"))
                continue
            if obstacle := self._obstacle(control, depth):
                # A page may lock its form for good, once it believes it to be sent.
                if not any(each.is_made_up for each in screen.policy.recording.requests):
                    self._gaps.setdefault(likeness, self._entry(control, "gap", obstacle))
                continue
            self._gaps.pop(likeness, None)
            self._tried[likeness] = screen
            if control.kind == "select" and not control.options[1:]:
                self._others.append(self._entry(control, "excluded", "it has no other option"))
            else:
                new.append(Use(self, control, screen, depth))
            if control.alike:
                others = f"and {counted(control.alike, 'other')} like it"
                self._others.append(
                    self._entry(control, "same", "only the first was tried", others)
                )
        in_layout = (each.control.likeness for each in new if each.control.is_in_layout)
        self._tried_in_layout.update(dict.fromkeys(in_layout, self.page))
        return new

    def _note_overflow(self, screen: Screen) -> None:
        if count := _content(screen).controls_left_out:
            self._gaps["overflow"] = Covered(
                kind="control",
                page=self.page,
                name=counted(count, "further control"),
                status="gap",
                reason="the page has too many",
                remedy="Sweep them with --trigger or --steps, and --exclude the page here.",
                hindrance="limit",
            )

    def _obstacle(self, control: Control, depth: int) -> str | None:
        if depth > MAX_DEPTH:
            return f"it lies more than {MAX_DEPTH} actions deep"
        return control.obstacle

    async def try_control(self, use: Use, shared: SharedLoad) -> None:
        parent, control = use.parent, use.control
        extend = partial(self._extend, use, shared)
        try:
            text = self._search_word() if control.is_search else None
            moves = using(control, text)
            screen = await extend(moves)
            if any(_ASKS.match(each) for each in screen.visitor.effects[-1].dialogs):
                screen = await extend(moves := accepting(moves))
            if control.kind == "field" and not _reads(screen):
                use.screens.append(screen)
                screen = await extend(moves := using(control, text, enter=True))
            if control.values and _reads(screen) and not _has_found(screen):
                screen, text = await self._search_for_more(use, shared, len(moves)) or (
                    screen,
                    text,
                )
            is_live = control.kind == "form" and moves[0].step.fill and control.must_send
            if is_live and wanted_requests(screen.policy, len(parent.policy.moves) + 1):
                use.screens.append(await extend(moves[:1]))
            use.screens.append(screen)
            use.rivals = rivals_of(control, moves, text)
        except Z1Error as error:
            if is_a_loss(error):
                raise
            use.failure = error.cause

    async def _extend(self, use: Use, shared: SharedLoad, moves: Moves) -> Screen:
        control = use.control
        screen = await self._screens.extend(
            use.parent, moves, explores=True, is_search=control.is_search, shared=shared
        )
        screen.position += (_content(use.parent).controls.index(control),)
        screen.is_search = control.is_search or (control.kind == "field" and len(moves) == 1)
        return screen

    async def _search_for_more(
        self, use: Use, shared: SharedLoad, length: int
    ) -> tuple[Screen, str] | None:
        """A search that finds nothing shows no list to lose, or to get back late."""
        words = [] if use.control.is_search else [self._search_word()]
        for text in filter(None, (*words, *_COMMON_LETTERS)):
            screen = await self._extend(use, shared, using(use.control, text, enter=length > 1))
            if _has_found(screen):
                return screen, text
        return None

    def _search_word(self) -> str | None:
        """One from the data that the page shows."""
        shown = {mark.text for mark in self._load.visitor.visit.settled.marks if mark.is_in_row}
        values = values_of(each.healthy for each in self._load.targets)
        found = (_WORD.search(each) for each in values if isinstance(each, str) and each in shown)
        return next((word[0] for word in found if word), None)

    def _follow(self, screen: Screen, use: Use) -> list[Use]:
        """What the action has brought up. One that leads to another page gives that page."""
        content, left_for = _content(screen), screen.left_for
        sent = screen.visitor.visit.sent
        if any(each.ends_session and each.step for each in sent):
            screen.leave_out(screen.targets, "excluded", "its control signs out")
            return []
        has_written = any(each.healthy.is_write for each in screen.targets)
        is_ours = left_for and screen.visitor.watcher.navigation.is_of_the_app(left_for)
        if is_ours and not has_written and not _leaves_by_a_write(screen):
            path = screen.left_for_target
            self._links.append(Link(path=path, name=use.control.name, group="button"))
        if screen.visitor.has_reloaded:
            _leave_out_reads(screen, "the page loads again, and sends it as it did then")
        has_moved = route_of(content.path) != route_of(_content(self._load).path)
        if has_moved and use.control.kind != "tab":
            _leave_out_reads(screen, "it belongs to the page that the control leads to")
            self._links += [] if has_written else [Link(path=content.path, name=use.control.name)]
            return []
        self._links += [] if has_written else content.links
        return self._new_controls(screen, use.parent, use.depth + 1)

    def _note_a_gap(self, use: Use, *, has_led_on: bool) -> None:
        control, reason = use.control, use.failure
        if use.screens and not reason and not any(each.targets for each in use.screens):
            reason = _why_nothing_was_sent(use.screens[-1], control, has_led_on=has_led_on)
        if reason:
            self._gaps[control.likeness] = self._entry(control, "gap", reason)
        else:
            self._others.append(self._entry(control, "judged", None))

    def _entry(
        self,
        control: Control,
        status: Literal["judged", "same", "excluded", "gap"],
        reason: str | None,
        which: str = "",
    ) -> Covered:
        name = redact_text(f'the {control.kind} "{control.name}" {which}'.strip())
        page, reason = self.page, reason and redact_text(reason)
        return Covered(kind="control", page=page, name=name, status=status, reason=reason)


def _after(screen: Screen) -> str:
    steps = labels_of(screen.policy.moves)
    return f"after {', '.join(steps)}" if steps else ""


def _leave_out_reads(screen: Screen, proof: str) -> None:
    screen.leave_out((each for each in screen.targets if not each.healthy.is_write), "same", proof)
    screen.left_out = {n: e for n, e in screen.left_out.items() if e.status != "gap"}


def _leaves_by_a_write(screen: Screen) -> bool:
    left_for = screen.left_for
    return any(e.is_write and e.capture is left_for for e in screen.policy.recording.requests)


def _why_nothing_was_sent(screen: Screen, control: Control, *, has_led_on: bool) -> str | None:
    step = len(screen.policy.moves)
    sent = [each for each in screen.visitor.visit.sent if each.step == step and not each.is_late]
    if any(each.ends_session for each in sent):
        return "it signs out"
    if screen.left_for and screen.left_for.method != "GET":
        return "it posts a whole page, and the browser itself shows how that goes"
    if _leaves_by_a_write(screen):
        return "it may change data"
    if screen.kept_events:
        return "it goes over a WebSocket"
    if not (control.kind == "form" or control.must_send) or sent or screen.left_for:
        return None
    if refusing := _content(screen).refusing:
        return f"its {refusing[0]} field refused the value"
    has_moved = _content(screen).path != _content(screen.load or screen).path
    return "it sent nothing" if control.must_send and not (has_led_on or has_moved) else None


def _content(screen: Screen) -> ScreenContent:
    assert screen.content, "an exploring sweep reads every screen's controls"
    return screen.content


def _reads(screen: Screen) -> bool:
    return any(not each.healthy.is_write for each in screen.targets)


def _has_found(screen: Screen) -> bool:
    return any(emptied(each.healthy.json) != each.healthy.json for each in screen.targets)
