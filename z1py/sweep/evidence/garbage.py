"""Text that is meant for programmers. These are the browser's words, and not the app's."""

import re
from collections.abc import Iterable
from functools import lru_cache

from z1py.contract.views import Mark, View
from z1py.sweep.evidence.views import CACHED_TEXTS, wording

MISSING_VALUE = "a missing value"
PARSER_ERROR = "a raw parser error"
_SCRIPT_ERROR = "a raw script error"
_KINDS = {
    "a stack trace": r"\bat (\S+ \()?(https?|file|webpack[\w-]*):\S+:\d+|@https?://\S+:\d+:\d+",
    "raw JSON": r'^(\{\s*\}|\[\s*\])$|\{\s*"[^"]+"\s*:',
    PARSER_ERROR: r"Unexpected (end of JSON|token|non-whitespace)|JSON\.parse: "
    r"|in JSON at position|is not valid JSON|\bSyntaxError\b",
    _SCRIPT_ERROR: r"Cannot (read|destructure) propert\w+|can't access property"
    r"|is not (a function|iterable)",
    MISSING_VALUE: r"\[object \w+\]|\bundefined\b|\bnull\b|NaN(?![a-z]{2})|Invalid Date"
    # The date of a null, in any time zone.
    r"|\b(0?1\W+0?1|0?1\W+Jan\w*|Jan\w*\W+0?1(st)?)\W+1970\b|\b1970-01-01"
    r"|\b(12\W31|31\W+Dec\w*|Dec\w*\W+31(st)?)\W+1969\b",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_MOST_WORDS_AROUND_A_VALUE = 6
_OF_THE_ENGINE = re.compile(r"\b(Type|Range|Reference)Error: ")
_OF_THE_NETWORK = re.compile(r"(?i)fetch|network|load failed|terminated|import|input stream")


@lru_cache(maxsize=CACHED_TEXTS)
def garbage_in(text: str) -> tuple[str, str] | None:
    """Its kind, and the part of the text that shows it."""
    found = ((kind, pattern.search(text)) for kind, pattern in _PATTERNS.items())
    return next(((kind, match[0]) for kind, match in found if match), None)


def is_z1s_own(text: str) -> bool:
    """The body of a forced error. A page that parses it and writes it out drops the space."""
    return '{"error": "' in text


def is_a_script_error(text: str) -> bool:
    """The code has slipped. It has not thrown on purpose, nor passed a failure on."""
    is_the_engines = _OF_THE_ENGINE.search(text) and not _OF_THE_NETWORK.search(text)
    return bool(is_the_engines or _PATTERNS[_SCRIPT_ERROR].search(text))


def missing_values_in(view: View, data: Iterable[object]) -> list[Mark]:
    """Those that no text of the page's data has in it."""
    texts = "\n".join(each for each in data if isinstance(each, str))
    # A sentence may be about nulls, and a date may be that of 1970.
    short = (m for m in view.marks if len(m.text.split()) <= _MOST_WORDS_AROUND_A_VALUE)
    found = ((mark, garbage_in(mark.text)) for mark in short if not mark.is_field)
    missing = ((mark, each[1]) for mark, each in found if each and each[0] == MISSING_VALUE)
    has_the_date = re.search("1970|1969", texts)
    return [m for m, e in missing if e not in texts and not (has_the_date and e[-1].isdigit())]


def new_garbage(view: View, healthy: list[View]) -> Mark | None:
    """A page about JavaScript may well say `undefined`, and one for developers may show JSON."""
    known = {dialog for each in healthy for dialog in each.dialogs}
    dialogs = [
        Mark(slot=0, element="dialog", text=dialog, is_shape=False, count=1)
        for dialog in view.dialogs
        if dialog not in known
    ]
    suspects = [
        (mark, found[0]) for mark in view.marks + dialogs if (found := garbage_in(mark.text))
    ]
    if not suspects:
        return None
    marks = [mark for each in healthy for mark in each.marks]
    texts = {wording(mark.text) for mark in marks}
    places = {(mark.slot, found[0]) for mark in marks if (found := garbage_in(mark.text))}
    new = (
        m for m, kind in suspects if wording(m.text) not in texts and (m.slot, kind) not in places
    )
    return next(new, None)
