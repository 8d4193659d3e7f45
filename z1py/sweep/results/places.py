"""The line to fix, which is often not the one that has sent the request."""

import re
from collections import Counter
from itertools import takewhile

from z1py.contract.places import Part, Region, Writer
from z1py.core.traffic.captures import Capture
from z1py.sweep.evidence.garbage import is_a_script_error
from z1py.sweep.evidence.visit import PageError
from z1py.sweep.experiments import Trait, experiments, has
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.results.outcome import Outcome
from z1py.sweep.results.templates import place_that_names, written_at
from z1py.workspace.source_files import SourceFiles, split_place

_PLACE_OF_A_FRAME = re.compile(r"\((.+:\d+)\)$|^(\S+:\d+)$")


def place_to_fix(
    outcome: Outcome, others: list[Outcome], screen: Screen, files: SourceFiles
) -> str | None:
    """`others` are the outcomes of the same request."""
    if outcome.place:
        return outcome.place
    outcome = _first_uncaught(outcome, others)
    judgement, request, where = outcome.judgement, outcome.target.place, outcome.whereabouts
    part = next(iter(where.found.parts), None)
    control, shows_it = (
        _nearest(where.control.writers, request),
        _nearest(part.writers if part else [], request)
        or _definition_of(part.component if part else None, files),
    )
    thrown = own_error(outcome)
    boundary = part and part.boundary and (_route_that_names(part, files) or part.boundary)
    if boundary and not split_place(boundary)[1]:  # Only a route's file is known.
        boundary = f"{boundary}:{files.line_with('export default', files.named(boundary)) or 1}"
    blamed = {
        "request": _handler_without_a_catch(outcome)
        or (thrown and thrown.source)
        or _wrapper_at_fault(outcome, others),
        "control": control,
        "marks": None if _is_a_shared_toast(outcome) else shows_it,
        "boundary": boundary or (thrown and thrown.source) or shows_it,
        "start": next(reversed(places_in(request)), None),
        "storage": where.found.forgets_at,
    }
    error = judgement.fault and judgement.fault.error
    places = (blamed[judgement.blames or "request"], request.source, control, shows_it)
    found = next(
        filter(None, (*places, error.source if error else None, *places_in(request)[-1:])), None
    )
    if found:
        return written_at(found, screen, files)
    named = place_that_names(outcome.target.endpoint, screen, files, judgement.view)
    return named or _definition_of(where.control.component, files)


def place_without_parts(
    source: str | None, target: Target | None, screen: Screen, files: SourceFiles
) -> str | None:
    if source:
        return written_at(source, screen, files)
    return place_that_names(target.endpoint, screen, files) if target else None


def place_that_floods(screen: Screen, files: SourceFiles) -> str | None:
    """Of the request that the page has sent most often."""
    recording = screen.policy.recording
    calls = [(recording.ids.asked_for(each.request), each.capture) for each in recording.requests]
    [(endpoint, _)] = Counter(each for each, _ in calls).most_common(1)
    source = next((e.source for each, e in reversed(calls) if each == endpoint and e.source), None)
    return (
        written_at(source, screen, files) if source else place_that_names(endpoint, screen, files)
    )


def own_error(outcome: Outcome) -> PageError | None:
    """A shared wrapper passes every failure on, and the line to mend is its caller's."""
    fault, request = outcome.judgement.fault, outcome.target.place
    if not (fault and fault.error and fault.error.source):
        return None
    file = _file_of(fault.error.source)
    is_in_sender = any(_file_of(each) == file for each in places_in(request)[:1])
    is_a_wrapper = is_in_sender and request.source and _file_of(request.source) != file
    return None if is_a_wrapper else fault.error


def shared_client_of(request: Capture) -> list[str]:
    """The places that the request has gone through, beneath the file that asked for it."""
    own = request.source and _file_of(request.source)
    return list(takewhile(lambda place: _file_of(place) != own, places_in(request))) if own else []


def areas_to_mark(outcome: Outcome) -> list[Region]:
    found = outcome.whereabouts.found
    control = [found.control] if outcome.target.healthy.step and found.control else []
    return [part.box for part in found.parts if part.box] or control


def _route_that_names(fallback: Part, files: SourceFiles) -> str | None:
    """A route is given its error page as a component, which leaves no JSX to be placed."""
    names = "|".join(re.escape(each.component) for each in fallback.writers if each.component)
    return names and files.best_match(rf"\b(\w*[eE]rrorComponent|ErrorBoundary): ({names})\b")


def _is_a_shared_toast(outcome: Outcome) -> bool:
    """Its container only shows what the request's handler has given it."""
    fault, parts = outcome.judgement.fault, outcome.whereabouts.found.parts
    is_one = fault and any(each.is_announced and each.layer != "page" for each in fault.marks)
    is_own = any(_is_near(each, outcome.target.place) for part in parts for each in part.writers)
    return bool(is_one) and not is_own and has(outcome.state, Trait.FAILED)


def _first_uncaught(outcome: Outcome, others: list[Outcome]) -> Outcome:
    """Where not even a network error is caught, one `catch` mends what each failure throws."""
    uncaught = [
        each
        for each in others
        if has(each.state, Trait.FAILED) and each.judgement.verdict == outcome.judgement.verdict
        if each.judgement.blames == "request"
        and each.judgement.fault
        and each.judgement.fault.error
    ]
    has_no_catch = any(has(each.state, Trait.CUT_OFF) for each in uncaught)
    return uncaught[0] if has_no_catch and any(each is outcome for each in uncaught) else outcome


def _handler_without_a_catch(outcome: Outcome) -> str | None:
    """The function that sends a write is meant to throw, and the handler that awaits it is not."""
    thrown, places = own_error(outcome), places_in(outcome.target.place)
    is_meant = thrown and has(outcome.state, Trait.FAILED) and not is_a_script_error(thrown.text)
    if not (is_meant and thrown and thrown.source and outcome.target.healthy.is_write):
        return None
    *senders, handler = [_file_of(each) for each in places] or [""]
    return places[-1] if _file_of(thrown.source) in set(senders) - {handler} else None


def _wrapper_at_fault(outcome: Outcome, others: list[Outcome]) -> str | None:
    """If the caller copes with the server's error, the wrapper has passed this one on wrongly."""
    error = outcome.judgement.fault and outcome.judgement.fault.error
    answers = ((experiments()[e.state].answer, e.judgement.verdict) for e in others)
    copes = any(
        answer and answer.kind == "error" and verdict == "ok" for answer, verdict in answers
    )
    return error.source if error and copes and has(outcome.state, Trait.FAILED) else None


def _nearest(writers: list[Writer], request: Capture) -> str | None:
    """A shared button is written elsewhere than the code that knows of the request."""
    near = (each for each in writers if _is_near(each, request))
    return next(near, writers[-1]).source if writers else None


def _is_near(writer: Writer, request: Capture) -> bool:
    is_of_its_component = writer.component and writer.component == request.component
    return bool(is_of_its_component) or _file_of(writer.source) == _file_of(request.source or "")


def _definition_of(component: str | None, files: SourceFiles) -> str | None:
    return component and files.best_match(rf"\b(function|const|class) {re.escape(component)}\b")


def places_in(request: Capture) -> list[str]:
    """Innermost first."""
    found = filter(None, map(_PLACE_OF_A_FRAME.search, request.stack))
    return [each[1] or each[2] for each in found]


def _file_of(place: str) -> str:
    return split_place(place)[0]
