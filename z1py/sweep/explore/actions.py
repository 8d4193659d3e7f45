"""Tries the controls of one page, and those that they bring up, to find the ones that send."""

import logging
from functools import partial
from typing import Literal

from z1py.contract.controls import COVERED, Control, Link
from z1py.contract.coverage import STOPPED_FIRST, Covered, flag_for
from z1py.contract.steps import labels_of
from z1py.contract.text import counted
from z1py.core.secrets.redaction import redact_text
from z1py.sweep.explore.flows import (
    as_control,
    carries_on,
    is_a_fragment,
    is_translated,
    moves_before_it_writes,
    onward_links,
)
from z1py.sweep.explore.gaps import leaves_by_a_write, why_nothing_was_sent, write_in_the_way
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import FOLLOWS_A_WRITE, Omission, Target
from z1py.sweep.explore.trying import Use
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.routes import route_of
from z1py.sweep.words import DISMISSING, words_in

log = logging.getLogger(__name__)

MAX_DEPTH = 3  # A menu, its dialog, and the dialog's form.
MAX_STEPS_OF_A_FLOW = 14
_PROOFS = {"layout": "the layout has it", "closing": "the same code closes a dialog"}


class Explorer:
    def __init__(self, load: Screen, knowledge: Knowledge) -> None:
        self.load = load
        self.page = load.page
        self._links: list[Link] = []
        self._knowledge = knowledge
        self._tried = dict.fromkeys(load.known_controls, load)  # Where each key was offered.
        self._gaps: dict[str, Covered] = {}  # By likeness.
        self._others: list[Covered] = []

    @property
    def covered(self) -> list[Covered]:
        """Two controls may have one name, and then a gap of either is what counts."""
        names = {each.name for each in self._gaps.values()}
        return [*self._gaps.values(), *(each for each in self._others if each.name not in names)]

    def first_uses(self) -> list[Use]:
        return self._new_uses(self.load, self.load.offers.controls, None)

    def use_of_a_link_to(self, page: str, url: str) -> Use | None:
        """Unless another page has followed one."""
        links = (e for e in self.load.offers.links if e.selector and e.path == url)
        control = next(map(as_control, links), None) if page != self.page else None
        if control is None or self._knowledge.claim(self.page, "link to", page):
            return None
        return Use(control, self.load, 1, control.likeness)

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

    def _new_uses(self, screen: Screen, controls: list[Control], opener: Use | None) -> list[Use]:
        log.debug("%s offers %s", screen.subject, [each.name for each in controls])
        self._note_overflow(screen)
        has_a_cover = any(each.obstacle == COVERED for each in screen.offers.controls)
        is_on_a_cover = has_a_cover and (opener is None or opener.is_on_a_cover)
        uses = [_use_of(each, screen, opener, is_on_a_cover=is_on_a_cover) for each in controls]
        new = [each for each in uses if self._is_worth_trying(each, opener)]
        for each in new:
            if not is_on_a_cover and (shared := _as_shared(each)):
                self._knowledge.claim(self.page, *shared)
        return new

    def _is_worth_trying(self, use: Use, opener: Use | None) -> bool:
        control, screen, likeness = use.control, use.parent, use.control.likeness
        was_there = opener and opener.parent.has_control(likeness)
        if twin := self._tried.get(likeness if was_there else use.key):
            if not was_there and twin is not self.load:
                proof = f"it looks like the one {_after(twin)}"
                self._others.append(self._entry(control, "same", proof, _after(screen)))
            return False
        if (shared := _as_shared(use)) and (page := self._knowledge.claimed(*shared)):
            proof = f"{_PROOFS[shared[0]]} on {page}"
            which = _after(screen) if control.is_in_dialog else ""
            self._others.append(self._entry(control, "same", proof, which))
            self._tried[likeness] = self.load
            return False
        if obstacle := _obstacle(use):
            # A page may lock its form for good, once it believes it to be sent.
            is_misled = any(each.is_made_up for each in screen.policy.recording.requests)
            if not (is_misled or control.only_looks):
                self._gaps.setdefault(likeness, self._entry(control, "gap", obstacle))
            return False
        self._gaps.pop(likeness, None)
        self._tried[use.key] = self._tried[likeness] = screen
        if control.alike:
            others = f"and {counted(control.alike, 'other')} like it"
            self._others.append(self._entry(control, "same", "only the first was tried", others))
        if control.kind == "form" and not control.must_send and _only_dismisses(control):
            use.control = control.model_copy(update={"kind": "button", "values": []})
        if control.kind == "select" and not control.options[1:]:
            self._others.append(self._entry(control, "excluded", "it has no other option"))
            return False
        return True

    def _note_overflow(self, screen: Screen) -> None:
        if count := screen.offers.controls_left_out:
            self._gaps["overflow"] = Covered(
                kind="control",
                page=self.page,
                name=counted(count, "further control"),
                status="gap",
                reason="the page has too many",
                remedy="Sweep them with --trigger or --steps, and --exclude the page here.",
                hindrance="limit",
            )

    def _follow(self, screen: Screen, use: Use) -> list[Use]:
        """What the action has brought up. One that leads to another page gives that page."""
        content, left_for = screen.offers, screen.left_for
        if any(each.ends_session and each.step for each in screen.visitor.visit.sent):
            screen.leave_out(screen.targets, "excluded", "its control signs out")
            return []
        has_written = screen.has_written
        if has_written and leaves_by_a_write(screen):  # Only the sweep has kept the page here.
            return []
        is_ours = left_for and screen.visitor.watcher.navigation.is_of_the_app(left_for)
        if is_ours and not has_written and not leaves_by_a_write(screen):
            path = screen.left_for_target
            self._links.append(Link(path=path, name=use.control.name, group="button"))
        if screen.visitor.has_reloaded and not use.is_in_a_flow:
            _leave_out_reads(screen, "the page loads again, and sends it as it did then")
        has_moved = route_of(content.path) != route_of(use.parent.offers.path)
        if has_moved and use.control.kind != "tab":
            return self._follow_to_a_route(screen, use)
        if is_translated(screen, use.parent):
            again = (e for e in screen.targets if not e.healthy.is_write and self._is_loaded(e))
            screen.leave_out(again, "same", "the page reads it again in another language")
            return []
        self._links += [] if has_written or use.is_in_a_flow else content.links
        onward = self._new_uses(screen, onward_links(screen, use, self._knowledge), use)
        for each in onward:
            each.is_in_a_flow, each.depth = True, 1
        controls = self._unlike_loaded(screen) if use.is_in_a_flow else content.controls
        return self._new_uses(screen, controls, use) + onward

    def _follow_to_a_route(self, screen: Screen, use: Use) -> list[Use]:
        if use.control.kind == "button" and moves_before_it_writes(screen):
            writes = (each for each in screen.targets if each.healthy.is_write)
            screen.leave_out(writes, "excluded", "a timer sends it once the page has moved on")
        is_a_page = not (screen.has_written or use.is_in_a_flow or is_a_fragment(screen))
        elsewhere = "it belongs to the page that the control leads to"
        goes_on = carries_on(screen, use)
        if use.control.kind == "link":
            screen.leave_out((e for e in screen.targets if e.healthy.is_write), "same", elsewhere)
        if is_a_page and use.control.kind != "link":
            _leave_out_reads(screen, elsewhere)
            self._links.append(Link(path=screen.offers.path, name=use.control.name))
        else:
            own = next((each for each in screen.targets if each.healthy.is_write), None)
            known = [
                e
                for e in screen.targets
                if e is not own
                if (self._is_loaded(e) and not is_a_fragment(screen))
                or "rsc" in e.healthy.request.headers
                or e.healthy.capture.kind == "asset"
            ]
            screen.leave_out(known, "same", elsewhere)
            for name, each in screen.left_out.items():
                if each.reason == FOLLOWS_A_WRITE and self._knowledge.any_has("request", name):
                    screen.left_out[name] = Omission("same", elsewhere)
        if not goes_on or (use.control.kind == "link" and not use.is_in_a_flow):
            return []
        use.is_in_a_flow = True
        controls = self._unlike_loaded(screen) + onward_links(screen, use, self._knowledge)
        return self._new_uses(screen, controls, use)

    def _is_loaded(self, target: Target) -> bool:
        """Whether any page sends it as it loads."""
        return self._knowledge.any_has("request", target.endpoint.label())

    def _unlike_loaded(self, screen: Screen) -> list[Control]:
        """A form may send only with what the steps before it have stored."""
        is_known = partial(self._knowledge.any_has, "control")
        forms = (e for e in screen.offers.controls if e.kind == "form" and not e.is_search)
        own = {each.likeness for each in forms if not (each.is_in_layout or screen.has_written)}
        return [e for e in screen.offers.controls if e.likeness in own or not is_known(e.likeness)]

    def _note_a_gap(self, use: Use, *, has_led_on: bool) -> None:
        control, reason = use.control, use.failure
        if use.screens and not reason and not any(each.targets for each in use.screens):
            reason = why_nothing_was_sent(use.screens[-1], control, has_led_on=has_led_on)
        if reason:  # By its key, or the form for editing would close the gap of that for adding.
            self._gaps[use.key] = self._entry(control, "gap", reason)
        elif not (control.only_looks or control.kind == "link"):
            self._others.append(self._entry(control, "judged", None))
        # What follows a sign-in has been swept with the session of the set-up.
        signs_in = use.parent.visitor.visit.settled.has_sign_in_form
        match = next(filter(None, map(write_in_the_way, use.screens)), None)
        if match and not (signs_in and use.parent.policy.is_signed_out):
            flag = flag_for("allow-write", match)
            gap = self._entry(
                control, "gap", f"it needs the real reply: {flag}", "and what follows it"
            )
            self._gaps[f"after {use.key}"] = gap.model_copy(update={"remedy": f"Pass {flag}."})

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


def _use_of(control: Control, screen: Screen, opener: Use | None, *, is_on_a_cover: bool) -> Use:
    if opener is None:
        return Use(control, screen, 1, control.likeness, is_on_a_cover=is_on_a_cover)
    # Add and Edit may open dialogs that look alike, and what those send depends on the opener.
    acts = control.kind == "form" or (control.kind == "button" and control.is_in_dialog)
    acts &= not (_only_dismisses(control) or is_on_a_cover)
    is_brought = not opener.parent.has_control(control.likeness)
    key = control.likeness
    if acts and is_brought and (control.is_in_dialog or opener.control.kind == "button"):
        key += f" after {opener.control.likeness}"
    has_moved = route_of(screen.offers.path) != route_of(opener.parent.offers.path)
    is_a_next_step = opener.control.kind == control.kind == "form" and not screen.targets
    is_as_deep = opener.is_on_a_cover or is_a_next_step or opener.control.kind == "row"
    depth = 1 if has_moved else opener.depth + (not is_as_deep)
    return Use(control, screen, depth, key, opener.is_in_a_flow, is_on_a_cover)


def _as_shared(use: Use) -> tuple[str, *tuple[object, ...]] | None:
    """What it is known by on other pages, if they may have the very same one."""
    control = use.control
    if control.is_in_layout:
        return "layout", control.likeness
    if control.is_in_dialog and not use.is_on_a_cover and _only_closes(control):
        return "closing", control.name, control.code
    is_in_a_block = control.block and use.parent is use.load
    return ("layout", control.likeness, control.block) if is_in_a_block else None


def _only_closes(control: Control) -> bool:
    """As "Cancel" does, and not "Cancel order"."""
    words = set(words_in(control.name)) - {"icon"}
    return bool(words) and words <= DISMISSING and not control.must_send


def _only_dismisses(control: Control) -> bool:
    return not DISMISSING.isdisjoint(words_in(control.name))


def _obstacle(use: Use) -> str | None:
    if use.depth > MAX_DEPTH:
        return f"it lies more than {MAX_DEPTH} actions deep"
    if len(labels_of(use.parent.policy.moves)) >= MAX_STEPS_OF_A_FLOW:
        return f"it lies more than {MAX_STEPS_OF_A_FLOW} steps into a flow"
    return use.control.obstacle


def _after(screen: Screen) -> str:
    steps = labels_of(screen.policy.moves)
    return f"after {', '.join(steps)}" if steps else ""


def _leave_out_reads(screen: Screen, proof: str) -> None:
    screen.leave_out((each for each in screen.targets if not each.healthy.is_write), "same", proof)
    screen.left_out = {n: e for n, e in screen.left_out.items() if e.status != "gap"}
