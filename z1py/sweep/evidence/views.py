"""What one view of a page shows that others do not, leaving out what changes by itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from z1py.contract.views import Mark, View
from z1py.sweep.words import DISMISSING, RETRYING, says_failure, words_in

MAX_SUMMARY_LENGTH = 200
CACHED_TEXTS = 2048  # Every view of a page has much the same ones.

_NUMBER = re.compile(r"\d+")
_TOKEN = re.compile(r"\w+|[^\w\s,:!]+")
# From the page's markup, as inject/sweep/marks.ts writes it.
_IN_A_STATE = re.compile(r"(?<![-&*_:(])\[(disabled|dimmed|aria-busy|aria-invalid|role=alert)")
# A select's or a table's placeholder, as in `select-placeholder`, says that it is empty.
_NAMED_FOR_WAITING = re.compile(
    r"(?<!up)(?<!down)load|loading|spin|skel|shimmer|progress|([.#_]|content-?)placeholder",
    re.IGNORECASE,
)
# Such as Tailwind's `placeholder:italic` and `data-[disabled]:opacity-50`, which wait for a state.
_CONDITIONAL_CLASS = re.compile(r"\.[^.]*:[\w-]*")
_DRAWINGS = ("svg", "path", "use", "g", "circle", "rect", "line", "polyline", "polygon", "i")
_INITIALS = re.compile(r"[A-ZÀ-ÞА-Я?]{1,2}")
_QUESTION = re.compile(r"(\w+ )?(confirm|prompt)\b")
_TAG = re.compile(r"[\w-]*")


@lru_cache(maxsize=CACHED_TEXTS)
def wording(text: str) -> str:
    """A clock or a counter says the same thing whatever its digits."""
    return _NUMBER.sub("0", text)


def tag_of(mark: Mark) -> str:
    return _TAG.findall(mark.element)[0]  # type: ignore[no-any-return]


def looks_busy(mark: Mark) -> bool:
    return mark.is_busy or mark.is_shape or mark.text.endswith(("...", "…"))


def is_plainly_busy(mark: Mark) -> bool:
    """A shape that stands still may as well be a backdrop, or the knob of a switch."""
    return mark.is_busy or is_named_for_waiting(mark) or mark.text.endswith(("...", "…"))


def is_named_for_waiting(mark: Mark) -> bool:
    return bool(_NAMED_FOR_WAITING.search(_CONDITIONAL_CLASS.sub("", mark.element)))


def is_disabled(mark: Mark) -> bool:
    return "disabled" in _IN_A_STATE.findall(mark.element)


def is_a_still_icon(mark: Mark) -> bool:
    is_a_drawing = mark.is_shape and tag_of(mark) in _DRAWINGS
    return is_a_drawing and not (mark.is_busy or is_named_for_waiting(mark))


def is_prose(mark: Mark) -> bool:
    """Words that the page says, and no control's label, record or figure."""
    is_a_control = mark.is_field or mark.is_navigation or tag_of(mark) in ("button", "label")
    is_a_record = mark.is_in_row and mark.layer == "page"
    return any(map(str.isalpha, mark.text)) and not (is_a_control or is_a_record)


def tells_of_a_failure(mark: Mark) -> bool:
    return says_failure(mark.text) and not (mark.is_field or mark.is_navigation)


def is_a_question(mark: Mark) -> bool:
    """The browser's own, which Z1 has answered."""
    return mark.element == "dialog" and bool(_QUESTION.match(mark.text))


def retry_control(failed: View, *others: View) -> Mark | None:
    """The button that a failure has brought: one that says so, or else the only one."""
    usual = {mark.text for view in others for mark in view.marks}
    new = [m for m in failed.marks if m.is_in_control and m.text and m.text not in usual]
    new = [
        m for m in new if DISMISSING.isdisjoint(words_in(m.text)) and any(map(str.isalpha, m.text))
    ]
    named = (mark for mark in new if not RETRYING.isdisjoint(words_in(mark.text)))
    return next(named, new[0] if len(new) == 1 else None)


def stands_in_for_data(mark: Mark) -> bool:
    """As the initials on an avatar do. They are no message."""
    return bool(_INITIALS.fullmatch(mark.text))


def varying_slots(healthy: Iterable[View]) -> Counter[int]:
    """How many texts in each place differ between views of the healthy page: banners, tips."""
    texts: dict[int, list[set[str]]] = defaultdict(list)
    for view in healthy:
        for slot, said in _texts_by_slot(view).items():
            texts[slot].append(said)
    counts = {
        slot: max(len(each - set.intersection(*variants)) for each in variants)
        for slot, variants in texts.items()
    }
    return +Counter(counts)


class KnownContent:
    """Everything that some views show."""

    def __init__(self, views: Iterable[View], varying: Counter[int]) -> None:
        self._varying = varying
        self._most: Counter[str] = Counter()
        self._tokens: dict[int, set[str]] = defaultdict(set)
        self._elements: set[str] = set()
        self._paints: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._dialogs: set[str] = set()
        distinct: dict[tuple[int, str, str, int], Mark] = {}
        for view in views:
            self._most |= _text_counts(view)
            self._dialogs.update(map(wording, view.dialogs))
            distinct.update(((m.slot, m.element, m.text, m.paint), m) for m in view.marks)
        for mark in distinct.values():
            self._tokens[mark.slot].update(_TOKEN.findall(wording(mark.text)))
            self._elements.add(mark.element)
            self._paints[tag_of(mark), wording(mark.text)].add(mark.paint)

    def added_in(self, view: View) -> list[Mark]:
        counts = _text_counts(view)
        dialogs = [
            Mark(slot=0, element="dialog", text=dialog, is_shape=False, count=1)
            for dialog in view.dialogs
            if wording(dialog) not in self._dialogs
        ]
        said = [mark for mark in view.marks if self._says_something_new(mark, counts)]
        beyond_noise = Counter(mark.slot for mark in said) - self._varying
        added = {id(mark) for mark in said if beyond_noise[mark.slot]}
        return dialogs + [mark for mark in view.marks if id(mark) in added or self._looks_new(mark)]

    def _looks_new(self, mark: Mark) -> bool:
        if mark.is_shape and mark.slot not in self._tokens:
            return True
        if mark.element in self._elements:
            return False
        paints = self._paints.get((tag_of(mark), wording(mark.text)), {mark.paint})
        return mark.is_busy or bool(_IN_A_STATE.search(mark.element)) or mark.paint not in paints

    def _says_something_new(self, mark: Mark, counts: Counter[str]) -> bool:
        text = wording(mark.text)
        if counts[text] <= self._most[text]:
            return False
        # "Hello," where "Hello, Ada" was is less than before, and nothing new.
        return not set(_TOKEN.findall(text)) <= self._tokens.get(mark.slot, set())


def _text_counts(view: View) -> Counter[str]:
    counts: Counter[str] = Counter()
    for mark in view.marks:
        if mark.text:
            counts[wording(mark.text)] += mark.count
    return counts


def has_content(view: View) -> bool:
    return any(mark.text or mark.is_shape for mark in view.marks)


def summary_of(marks: list[Mark]) -> str | None:
    texts = dict.fromkeys(mark.text for mark in marks if mark.text)
    names = texts or dict.fromkeys(mark.element for mark in marks)
    return " ".join(names)[:MAX_SUMMARY_LENGTH] or None


def looks_the_same(one: View, other: View) -> bool:
    """Digits aside."""
    return _outline(one) == _outline(other)


def has_the_same_parts(one: View, other: View) -> bool:
    """Whatever they say."""
    return {mark.slot for mark in one.marks} == {mark.slot for mark in other.marks}


def is_in_the_same_state(one: View, other: View) -> bool:
    """So much the same that the page can be expected to go on alike."""

    def state(view: View) -> tuple[object, ...]:
        marks = {(mark.slot, wording(mark.text), mark.count) for mark in view.marks}
        dialogs = list(map(wording, view.dialogs))
        is_mounted = view.mounted_roots > 0  # A library may keep a root for its toasts.
        return marks, dialogs, view.path, view.choices, view.has_stored_input, is_mounted

    return state(one) == state(other)


def changing_slots(views: Iterable[View]) -> Counter[int]:
    """Those whose text keeps changing as time passes, as a carousel's does."""
    views = list(views)
    said: dict[int, set[frozenset[str]]] = defaultdict(set)
    for view in views:
        for slot, texts in _texts_by_slot(view).items():
            said[slot].add(frozenset(texts))
    varying = varying_slots(views)
    return Counter({slot: varying[slot] for slot, each in said.items() if len(each) > 2})


def _texts_by_slot(view: View) -> dict[int, set[str]]:
    texts: dict[int, set[str]] = defaultdict(set)
    for mark in view.marks:
        texts[mark.slot].add(wording(mark.text))
    return texts


def _outline(view: View) -> set[tuple[int, str]]:
    return {(mark.slot, wording(mark.text)) for mark in view.marks}


def links_of(view: View) -> set[str]:
    """Not those of its records."""
    links = [mark for mark in view.marks if mark.is_navigation and mark.text]
    return {mark.text for mark in [e for e in links if not e.is_in_row] or links}
