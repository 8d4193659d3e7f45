"""Weighs a GET by its shape, by what was done to send it, and by the router's table.

Each function gives the reason to think that it changes data, or None.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import parse_qsl

from z1py.contract.controls import Link
from z1py.sweep.records import LOOKS_LIKE_AN_ID, is_api_root, names_an_id
from z1py.sweep.routes import route_of
from z1py.sweep.safety.sessions import actions_in
from z1py.sweep.words import (
    ACTING_ON_A_RECORD,
    OPENING,
    leading_words,
    listed,
    path_reads,
    says_change,
    words_in,
)

WORDS_IN_A_SEGMENT = 3
WORDS_IN_A_LABEL = 5
GUARDED = "the page asks for a confirmation first"
_VERBS = ACTING_ON_A_RECORD | OPENING
_SCRIPT_SUFFIX = re.compile(r"\.(php|aspx?|ashx|do|action|cgi|jsp|html?|js|json)$")
# Parameters that choose what is shown, and name no record.
_CHOOSES_A_VIEW = re.compile(
    r"_.*|x-sveltekit-.*|utm_.*|t|v|ts|next|ref|lang|locale|tab|year|month|day|date|from|to|start|end|skip"
    r"|take|.*(page|limit|offset|size|count|sort|order|cursor|redirect|url).*",
    re.IGNORECASE,
)
_SEARCHES = re.compile(r"[qsk]|.*(query|search|filter|term|keyword|find|where).*", re.IGNORECASE)
_SEARCHING = listed("search filter find suchen filtern rechercher filtrer buscar filtrar")
_SHOWS_ALL_AGAIN = re.compile(r"(clear|reset) (all )?(filters?|search)")
_LEADS_BACK = re.compile(r"next|redirect|return|callback|continue", re.IGNORECASE)
# What a record has, as opposed to what is done to it. Plurals need no listing.
_PARTS_OF_A_RECORD = listed(
    """edit new view show list index detail overview summary history profile preview info about
    activity timeline gallery dashboard report log chart map feed board calendar form page
    chat billing security invoice receipt content data description discussion documentation
    general address progress access status search print people children media team config
    configuration usage count inventory audit player category home bearbeiten modifier
    editar"""
)
_ALSO_PLACES = listed("archive trash bookmark favorite run start")

_ALSO_THINGS = listed("vote bookmark favorite")


@dataclass(frozen=True)
class Prompt:
    """What the sweep did to make the page send a request."""

    labels: tuple[str, ...] = ()  # Of what it has clicked since the last write.
    is_confirmed: bool = False  # It has said yes to the browser's own question.
    submitted: tuple[str, ...] = ()  # What it made up for a form that is no search.
    read_before: tuple[str, ...] = ()  # The queries with which the page has read this path.


def doubt_about_shape(segments: tuple[str, ...], query: str, *, is_on_load: bool) -> str | None:
    verb = _changing_name(segments, query) or _verb_with_a_record(segments, query, is_on_load)
    return f'its address says "{verb}"' if verb else None


def doubt_about_prompt(segments: tuple[str, ...], query: str, prompt: Prompt) -> str | None:
    names = _names_in(query)
    if any(_names_in(each) == names for each in prompt.read_before):
        return None
    if prompt.is_confirmed:
        return GUARDED
    if says_that_it_reads(segments):
        return None
    is_a_list = _is_plural("".join(segments[-1:]))
    acts = _has_a_record(segments, query) and not is_a_list
    if doubt := _doubt_about_labels(prompt.labels, segments, has_a_record=acts):
        return doubt
    if not prompt.read_before and any(_is_handed_over(*each) for each in parse_qsl(query)):
        return "it hands the server an address, as a bookmarklet or a share button does"
    carriers = [name for name, value in parse_qsl(query) if value in prompt.submitted]
    label = "".join(prompt.labels[-1:])
    said = set(words_in(label)) - {"icon"}
    says_search = said and said <= _SEARCHING and "+" not in label
    is_a_search = bool(prompt.read_before or says_search) or (
        bool(carriers) and all(map(_SEARCHES.fullmatch, carriers))
    )
    is_carried = carriers or not set(segments).isdisjoint(prompt.submitted)
    return "it carries made-up input of a form" if is_carried and not is_a_search else None


def doubt_about_link(link: Link, *, is_a_route: bool) -> str | None:
    """`is_a_route` says that the app's router knows it as a page."""
    segments, query = route_of(link.path), link.path.partition("?")[2].partition("#")[0]
    if link.is_guarded:
        return GUARDED
    if link.changes_data:
        return "its markup says so"
    verbs = ACTING_ON_A_RECORD if is_a_route else _VERBS
    if verb := _changing_name(segments, query) or _verb_with_a_record(
        segments, query, False, verbs
    ):
        return f'its address says "{verb}"'
    last = _plain("".join(segments[-1:]))
    if is_a_route or _is_a_part(last, plurals=False):
        return None
    # A row's own title may begin with any word, and leads to its record.
    is_a_record = bool(LOOKS_LIKE_AN_ID.fullmatch(last)) and _is_plural("".join(segments[-2:-1]))
    labels = () if is_a_record and not query else (link.name,)
    if doubt := _doubt_about_labels(labels, segments, has_a_record=_has_a_record(segments, query)):
        return doubt
    unknown = [last] if any(map(LOOKS_LIKE_AN_ID.fullmatch, segments[-2:-1])) else []
    unknown = [each for each in unknown + actions_in(query) if not _is_a_part(each, plurals=True)]
    is_a_name = len(words_in(link.name)) > WORDS_IN_A_SEGMENT or link.group is None
    if unknown and not is_a_name and 0 < len(words_in(unknown[0])) <= 2:
        return None if LOOKS_LIKE_AN_ID.fullmatch(unknown[0]) else f'"{unknown[0]}" may be a verb'
    return None


def doubt_about_a_search(prompt: Prompt) -> str | None:
    """For a POST that only its name makes a read."""
    return (
        GUARDED
        if prompt.is_confirmed
        else _doubt_about_labels(prompt.labels, (), has_a_record=False)
    )


def says_that_it_reads(segments: tuple[str, ...]) -> bool:
    before, last = ("", "", *segments)[-2:]
    return path_reads(before, last)


def _changing_name(segments: tuple[str, ...], query: str) -> str | None:
    pairs = parse_qsl(query, keep_blank_values=True)
    flags = [name for name, value in pairs if value.lower() not in ("0", "false")]
    last = 3 if _has_a_record(segments[-1:], "") else 2  # As in `/delete/user/7`.
    names = (*map(_plain, segments[-last:]), *actions_in(query), *flags)
    return next((each for each in names if says_change(each, WORDS_IN_A_SEGMENT)), None)


def _verb_with_a_record(
    segments: tuple[str, ...], query: str, is_on_load: bool, verbs: frozenset[str] = _VERBS
) -> str | None:
    path = [_plain(each) for each in segments if not is_api_root(each)]
    names = [after for each, after in pairwise(path[-3:]) if LOOKS_LIKE_AN_ID.fullmatch(each)]
    # A page that loads `/run/7` wants to show that run.
    if len(path) > 1 + is_on_load and LOOKS_LIKE_AN_ID.fullmatch(path[-1]):
        names.append(path[-2])
    if records := _records_in(query):
        # A page that loads `/vote?chatId=7` wants to show the votes of that chat.
        is_of_a_parent = is_on_load and "&" not in query and records[0][0].lower() != "id"
        names += [e for e in path[-1:] if not (is_of_a_parent and e in _ALSO_THINGS)]
        names += [] if is_on_load else [n for n, value in records if value not in ("0", "1")]
    names = [each for each in names if not (is_on_load and each in ("run", "trash"))]
    found = (each for each in names + actions_in(query) if _is_a_verb(each, verbs))
    return next(found, None)


def _is_a_verb(name: str, verbs: frozenset[str]) -> bool:
    # `/post/7` is a post, `/set/7` a set, `/copy-notes` a list, and `/like-count` a number.
    is_a_thing = _is_a_part(name, plurals=True) and "to" not in words_in(name)
    if is_a_thing or name in ("post", "set", "change"):
        return False
    return not verbs.isdisjoint(leading_words(name, WORDS_IN_A_SEGMENT)[:1])


def _doubt_about_labels(
    labels: tuple[str, ...], segments: tuple[str, ...], *, has_a_record: bool
) -> str | None:
    # A record may have a slug, or be the user's only one: "Cancel" at `/subscription/cancel`.
    path = [_plain(each) for each in segments[-2:]] if segments[1:] else []
    repeated = set(path[:1]) | (set(path) - OPENING)
    for label in labels:
        if _SHOWS_ALL_AGAIN.fullmatch(" ".join(words_in(label))) and not has_a_record:
            continue
        verbs = _VERBS.intersection(leading_words(label, WORDS_IN_A_LABEL))
        is_repeated = bool(verbs & repeated - _ALSO_PLACES - {"post"})
        if (verbs and has_a_record) or is_repeated or says_change(label, WORDS_IN_A_LABEL):
            return f'its control says "{label}"'
    return None


def _is_handed_over(name: str, value: str) -> bool:
    is_harmless = _LEADS_BACK.search(name) or _SEARCHES.fullmatch(name)
    return value.startswith(("http://", "https://")) and not is_harmless


def _has_a_record(segments: tuple[str, ...], query: str) -> bool:
    return any(map(LOOKS_LIKE_AN_ID.fullmatch, segments[-2:])) or bool(_records_in(query))


def _records_in(query: str) -> list[tuple[str, str]]:
    return [
        (name, value)
        for name, value in parse_qsl(query)
        if not _CHOOSES_A_VIEW.fullmatch(name)
        and (LOOKS_LIKE_AN_ID.fullmatch(value) or names_an_id(name) or name in ("code", "token"))
    ]


def _names_in(query: str) -> set[str]:
    return {name for name, _ in parse_qsl(query, keep_blank_values=True)}


def _is_a_part(name: str, *, plurals: bool) -> bool:
    words = words_in(name)
    return bool(words) and (words[-1] in _PARTS_OF_A_RECORD or (plurals and _is_plural(name)))


def _is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith("ss")


def _plain(segment: str) -> str:
    return _SCRIPT_SUFFIX.sub("", segment)
