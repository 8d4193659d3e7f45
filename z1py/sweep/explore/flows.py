"""Steps that lead on to other routes, where what they have done so far matters."""

import re
from math import inf

from z1py.contract.controls import Control, Link, Locator
from z1py.sweep.evidence.views import links_of, wording
from z1py.sweep.explore.gaps import is_led_astray
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.trying import Use
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.routes import route_of
from z1py.sweep.words import STEPS_OF_A_PURCHASE, words_in

# Such a page comes with its data, and the browser asks for that only when a link leads there.
# Next.js shows its placeholder from what it has prefetched, which a dev server never lets it.
_HYDRATES = re.compile(r"__sveltekit|__NUXT|__(reactRouter|remix)Context|\$_TSR|__NEXT_DATA__")
_MOST_RENAMED_LINKS = 2


def note_load(load: Screen, knowledge: Knowledge) -> None:
    recording, view = load.policy.recording, load.visitor.visit.settled
    facts = {
        "control": {each.likeness for each in load.offers.controls if not each.obstacle},
        "request": {recording.ids.asked_for(each.request).label() for each in recording.requests},
        "url": {load.url},
        "text": {mark.text for mark in view.marks},
        "link": links_of(view),
        "idle": {load.url} if _is_idle(load) else set(),
    }
    for kind, values in facts.items():
        knowledge.note(load.page, kind, values)


def _is_idle(load: Screen) -> bool:
    """A framework renders it, with no request and no record. It may wait for a setting."""
    view = load.visitor.visit.settled
    has_records = any(m.is_in_row and not (m.is_navigation or m.is_in_layout) for m in view.marks)
    return view.mounted_roots > 0 and not (load.targets or has_records)


def is_a_fragment(screen: Screen) -> bool:
    """Its address may serve only that part, with none of the page's scripts."""
    asked = (each.healthy.request.headers for each in screen.targets)
    return any(("hx-request" in e and "hx-boosted" not in e) or "turbo-frame" in e for e in asked)


def is_translated(screen: Screen, before: Screen) -> bool:
    """Its controls are then the old ones, under new names."""
    names = {link.path: wording(link.name) for link in before.offers.links}
    kept = [
        names[e.path] == wording(e.name)
        for e in screen.offers.links
        if names.get(e.path) and e.name
    ]
    return kept.count(False) > max(len(kept) / 2, _MOST_RENAMED_LINKS)


def moves_before_it_writes(screen: Screen) -> bool:
    """As when the new page stores a setting. The move is then no claim about that write."""
    visit, step = screen.visitor.visit, len(screen.policy.moves)
    moved = (view.elapsed_ms / 1000 for view in visit.views if view.path != visit.loaded.path)
    writes = [each.at for each in visit.sent if each.step == step and each.is_write]
    return bool(writes) and min(moved, default=inf) < min(writes)


def carries_on(screen: Screen, use: Use) -> bool:
    """Whether the route that a control has led to may differ from the same one, loaded anew."""
    if use.parent.visitor.visit.settled.has_sign_in_form:  # Its token is made up.
        return False
    if is_led_astray(screen):
        return False
    is_a_step = use.control.kind == "form" and not use.control.is_search
    return use.is_in_a_flow or is_a_step or is_a_fragment(screen) or _has_state(screen, use.parent)


def onward_links(screen: Screen, use: Use, knowledge: Knowledge) -> list[Control]:
    """As to a cart, once something is in it, or to an idle page, once a server is chosen."""
    names = {link.path: link.name for link in use.parent.offers.links}
    has_state = use.is_in_a_flow or _has_state(screen, use.parent)

    has_read = any(not each.healthy.is_write for each in screen.targets)
    is_set_up = has_read and not screen.has_written and _has_state(screen, use.parent)

    def leads_on(link: Link) -> bool:
        if is_set_up and knowledge.any_has("idle", link.path):
            return not knowledge.claim(screen.page, "set up", link.path)
        is_counted = names.get(link.path, link.name) != link.name
        words = words_in(f"{link.name} {link.path}")
        return (is_counted or has_state) and not STEPS_OF_A_PURCHASE.isdisjoint(words)

    here = route_of(screen.offers.path)
    links = (e for e in screen.offers.links if route_of(e.path) != here and leads_on(e))
    # Only a page that the sweep has opened is known to be safe to load.
    return [as_control(e, may_load=knowledge.any_has("url", e.path)) for e in links if _is_plain(e)]


def reads_only_by_a_link(load: Screen) -> bool:
    page = load.policy.recording.last_page()
    return page is not None and bool(_HYDRATES.search(page.text))


def as_control(link: Link, *, may_load: bool = True) -> Control:
    return Control(
        kind="link" if may_load else "button",
        name=link.name or link.path,
        likeness=f"link {link.path}",
        at=Locator(selector=link.selector or ""),
    )


def _is_plain(link: Link) -> bool:
    return bool(link.selector) and not (link.changes_data or link.is_guarded)


def _has_state(screen: Screen, before: Screen) -> bool:
    stored = (set(each.visitor.visit.settled.stored) for each in (screen, before))
    return screen.has_written or bool(set.difference(*stored))
