"""Finds a place by its text, where no source map leads: in a template, or behind a library."""

import re

from z1py.contract.steps import labels_of
from z1py.contract.views import Mark, View
from z1py.sweep.endpoints import Endpoint, telling_name
from z1py.sweep.explore.screens import Screen
from z1py.sweep.words import words_in
from z1py.workspace.source_files import SourceFiles, split_place

_SHORTEST_TELLING_LINE = 12
_LINES_ABOVE_A_DOCUMENT = 3
_MOST_HINTS = 100
_STATES = re.compile(r"(?<!-)\[[^\]]*\]")  # As `[disabled]`, and not as in `w-[4px]`.
_HOLDS_A_DOCUMENT = re.compile(r"\b(?:const|let|var) (\w+)")
_VALUE = r"""(\{\{.*?\}\}|<[%?].*?[%?]>|\$?\{.*?\}|[^"'`/]+)"""


def written_at(place: str, screen: Screen, files: SourceFiles) -> str:
    """An inline script's line is known only by the page that has it."""
    file, number = split_place(place := files.resolved(place))
    if not number:  # Only the file that has its control is known.
        lines = (files.line_with(each, file) for each in _labels_of(screen))
        return next((f"{file}:{each}" for each in lines if each), place)
    pages = (e for e in screen.policy.recording.requests if e.capture.kind == "page")
    page = next((each for each in pages if each.capture.target.partition("?")[0] == file), None)
    own = page.text.split("\n")[number - 1 : number] if page and not files.lines(file) else []
    text = "".join(own).strip()
    patterns = [re.escape(text)] if len(text) >= _SHORTEST_TELLING_LINE else []
    if own:  # The code may be in an attribute of the control, as Alpine's is.
        patterns += _labels_of(screen)
    matches = (files.best_match(each, _texts_of(screen)) for each in patterns)
    return next(filter(None, matches), place)


def place_that_names(
    endpoint: Endpoint, screen: Screen, files: SourceFiles, view: View | None = None
) -> str | None:
    """For a request that no code of the app's is seen to send: its name, or its control's.

    `view` shows the page without its data. What differs there tells which file uses it.
    """
    pattern = endpoint.pattern
    operation = telling_name(endpoint.operation)
    if operation and (place := _use_of_a_document(operation, files)):
        return place
    segments = [_VALUE if each == "*" else re.escape(each) for each in pattern.segments]
    # The start of a path is often a setting of the client.
    ends = ["/".join(segments[at:]) for at, e in enumerate(pattern.segments) if e != "*"]
    paths = [rf"""["'`}}]/?{each}/?["'`?]""" for each in ends]
    method = (pattern.method or "").lower()
    attribute = f"(hx-{method}|action)=" if method == "post" else f"hx-{method}="
    # A socket's server has the same name in its listener.
    named = [rf"""(?<!\.on\()["'/]{re.escape(operation)}["']"""] if operation else []
    procedure = "".join(pattern.segments[-1:]) if "trpc" in pattern.segments else ""
    named += [rf"\.{re.escape(procedure)}\.(use\w+|query|mutate|\w+Options)\b"] * bool(procedure)
    # A template names a route, as in `{% url 'tag_list' %}`, most often by the words of its path.
    words = (e.removesuffix("s") for each in pattern.segments for e in words_in(each))
    has_each = "".join(rf"(?=[\w.:-]*{re.escape(each)})" for each in words)
    of_a_route = rf"""{attribute}["'].{{0,4}}url(_for)?[ (]["']"""
    routes = [of_a_route + has_each] * bool(has_each)
    routes += [
        rf"""{of_a_route}([\w.:]*[.:])?{re.escape(e.split("/")[0])}["']""" for e in ends[-1:]
    ]
    clues = [
        *named,
        *(attribute + each for each in paths[:1]),
        *routes,
        *_labels_of(screen),
        *paths,
    ]
    # The template may be given the address, and then only the control's classes tell which it is.
    classes = "|".join(re.escape(each[1:-1]) for each in _classes_of_the_control(screen))
    clues += [rf"""class=["']({classes})\b"""] * bool(classes)
    differing = _what_differs(screen.visitor.visit.settled, view) if view else []
    clues += ["|".join(map(re.escape, differing))] * bool(differing)
    hints = differing, _classes_of_the_control(screen), _texts_of(screen)
    return next(filter(None, (files.best_match(each, *hints) for each in clues)), None)


def _what_differs(one: View, other: View) -> list[str]:
    """Texts and lists of classes, as the source has them."""

    def written(view: View) -> set[str]:
        return {*map(_classes_of, view.marks), *(mark.text for mark in view.marks)}

    differing = written(one) ^ written(other)
    return sorted(each for each in differing if len(each) >= _SHORTEST_TELLING_LINE)[:_MOST_HINTS]


def _use_of_a_document(operation: str, files: SourceFiles) -> str | None:
    """Of a GraphQL operation: by the constant that holds it, or by a generated name."""
    declared = rf"\b(query|mutation)\s+{re.escape(operation)}\b"
    if not (definition := files.best_match(declared)):
        return None
    file, number = split_place(definition)
    above = "\n".join(files.lines(file)[max(number - _LINES_ABOVE_A_DOCUMENT, 0) : number])
    own = re.escape(operation[0].upper() + operation[1:])
    names = [*_HOLDS_A_DOCUMENT.findall(above)[-1:], f"{own}Document"]
    given = rf"(\(|\b(query|mutation|document):)\s*({'|'.join(names)})\b"
    uses = (rf"(?<!function )\buse{own}(Lazy|Suspense)?(Query|Mutation)\(", given)
    return next(filter(None, (files.best_match(each) for each in uses)), definition)


def _labels_of(screen: Screen) -> list[str]:
    """Patterns for the last control's label, as a template has it."""
    names = _names_of_the_control(screen)
    return [rf"""(^\s*|[>"'])\s*{re.escape(each)}\s*([<"']|$)""" for each in names]


def _names_of_the_control(screen: Screen) -> list[str]:
    return re.findall('"(.+)"', "".join(labels_of(screen.policy.moves)[-1:]))


def _classes_of_the_control(screen: Screen) -> set[str]:
    """They tell apart the templates that have the same label."""
    names, marks = _names_of_the_control(screen), screen.visitor.visit.loaded.marks
    return {f'"{own}"' for each in marks if each.text in names and (own := _classes_of(each))}


def _classes_of(mark: Mark) -> str:
    return " ".join(_STATES.sub("", mark.element).split(".")[1:])


def _texts_of(screen: Screen) -> set[str]:
    return {mark.text for mark in screen.visitor.visit.loaded.marks if len(mark.text) > 3}
