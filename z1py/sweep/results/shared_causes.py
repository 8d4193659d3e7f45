"""Faults of several requests that one edit mends, in the client that all of them go through."""

import re
from dataclasses import replace
from typing import Any

from z1py.sweep.checks.silent import ROUTERS_WAIT
from z1py.sweep.evidence.garbage import PARSER_ERROR, garbage_in, is_a_script_error
from z1py.sweep.experiments import Trait, experiments, has, state_with
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.results.outcome import Outcome
from z1py.sweep.results.places import places_in, shared_client_of
from z1py.workspace.source_files import SourceFiles, split_place

_AXIOS_SET_UP = (
    r"\b[aA]xios\.create\(",
    r"""^import (?!type)\w.* from ["']axios["']""",
    r"^import \{.*\baxios\w+",  # A library's own instance.
)
_AXIOS_REMEDY = (
    "Have axios reject such a reply: set `responseType: 'json'` and "
    "`transitional: {silentJSONParsing: false}`."
)
_RTK_QUERY_SET_UP = r"\bfetchBaseQuery\("  # It is in no request's stack.
_OWN_CALL = r"(?<![\w$])(?<!async )(?<!\w\.)(window\.)?fetch\((?!\))"  # And no store's action.
_PARSER_REMEDY = "Catch a reply that is no JSON here, and fail with a message of your own."
_LINES_OF_A_CALL = 12
_UNCHECKED_CALL = re.compile(rf"[^\n]*{_OWN_CALL}.*\.json\(\)", re.DOTALL)
_CHECKS_THE_STATUS = re.compile(r"\b(ok|status)\b")
_UNCHECKED_REMEDY = "Fail here unless the reply is `ok`, so that no error is taken for data."
_TESTS_FOR_A_SERVER_ERROR = r"(>=?|={2,3})\s*(500|499)\b|\bcase 500\b"
_LAZY_CODE_REMEDY = (
    "Handle code that fails to load once for the whole app, as in the router's error handler or a "
    "boundary inside the layout, and offer to reload."
)
_ROUTER_SET_UP = r"(?<!function )\bcreate(Browser|Hash|TanStack)?Router\("
_ROUTER_REMEDY = (
    "Give the router a placeholder to show while a loader waits, as `defaultPendingComponent` or "
    "`HydrateFallback`."
)
_ROOT_LAYOUT = re.compile(
    r"(.+/)?(src/routes/\+layout\.svelte|app/(root|layout)\.[jt]sx?|app\.vue)"
)
_SHOWS_THE_PAGE = r"@render children|<slot|<Outlet|\{children\}|<Nuxt(Layout|Page)"
_ERROR_PAGE_REMEDY = (
    "Give the app an error page of its own beside this layout, such as `+error.svelte` or "
    "`error.tsx`, with a way to try again."
)
_STATUS_REMEDY = "Show a message for every status of failure here, and not only for a 500."


def blamed_on_the_client(outcome: Outcome, others: list[Outcome], files: SourceFiles) -> Outcome:
    """`others` are the outcomes of the same request."""
    failed = next((each for each in others if each.state == state_with(Trait.FAILED)), None)
    if found := _left_to_the_framework(outcome, files):
        return found
    if outcome.judgement.blames == "router":
        return _left_blank_by_the_router(outcome, files)
    if not (outcome.judgement.fault and has(outcome.state, Trait.FAILED)):
        return outcome
    if outcome.target.healthy.capture.kind == "asset":
        return _blamed(outcome, None, remedy=_LAZY_CODE_REMEDY, cause="lazily loaded code fails")
    found = failed and (
        _passed_on_by_axios(outcome, failed, files) or _status_left_out(outcome, failed, files)
    )
    found = found or _taken_for_data(outcome, others, files)
    return found or _parsed_by_the_client(outcome, files) or outcome


def with_the_waits_of_its_file(
    outcome: Outcome, others: list[Outcome], place: str | None
) -> Judgement:
    """A file's controls can share one sign of waiting. One that sends twice needs its own guard."""
    judgement = outcome.judgement
    only_looks_idle = judgement.verdict == "silent" and judgement.blames == "control"
    is_unguarded = any(e.judgement.is_finding and has(e.state, Trait.REPEATED) for e in others)
    if is_unguarded or not (only_looks_idle and place and judgement.fault) or judgement.fault.cause:
        return judgement
    return _blamed(outcome, None, cause=f"no sign of a write in {split_place(place)[0]}").judgement


def _blamed(outcome: Outcome, place: str | None, **said: Any) -> Outcome:
    assert outcome.judgement.fault
    fault = replace(outcome.judgement.fault, **said)
    return replace(outcome, judgement=replace(outcome.judgement, fault=fault), place=place)


def _left_to_the_framework(outcome: Outcome, files: SourceFiles) -> Outcome | None:
    """Its router asks for a page's data, so no line of the app could wait for that, or catch it."""
    judgement, read = outcome.judgement, outcome.target.healthy
    if read.is_write or not (judgement.fault and read.protocol.page_of(read.request)):
        return None
    root = next(filter(_ROOT_LAYOUT.fullmatch, files.names), None)
    place = root and f"{root}:{files.line_with(_SHOWS_THE_PAGE, root) or 1}"
    if place and judgement.verdict == "silent" and has(outcome.state, Trait.PENDING):
        return _blamed(outcome, place, **ROUTERS_WAIT)
    is_the_default = judgement.view and judgement.view.error_page
    has_a_boundary = any(part.boundary for part in outcome.whereabouts.found.parts)
    if place and is_the_default and has(outcome.state, Trait.FAILED) and not has_a_boundary:
        return _blamed(outcome, place, remedy=_ERROR_PAGE_REMEDY)
    return None


def _left_blank_by_the_router(outcome: Outcome, files: SourceFiles) -> Outcome:
    place = outcome.whereabouts.found.is_router_waiting and files.best_match(_ROUTER_SET_UP)
    if not place:
        return _blamed(outcome, None, blames="request")
    is_blank = outcome.judgement.verdict == "blank"
    return _blamed(outcome, place, remedy=_ROUTER_REMEDY) if is_blank else _blamed(outcome, place)


def _sender_of(outcome: Outcome, files: SourceFiles) -> str:
    """The innermost of the app's own lines."""
    request = outcome.target.place
    return files.resolved(next(iter(places_in(request)), request.source or ""))


def _parsed_by_the_client(outcome: Outcome, files: SourceFiles) -> Outcome | None:
    """Its callers show the message of whatever it fails with, which is right for other failures."""
    kind, _ = garbage_in(outcome.judgement.shown or "") or ("", "")
    if (outcome.judgement.verdict, kind) != ("garbled", PARSER_ERROR):
        return None
    request = outcome.target.place
    place = next(map(files.resolved, shared_client_of(request)), None)
    sender = split_place(files.resolved(place or request.source or ""))[0]
    if not files.line_with(_OWN_CALL, sender):
        place = files.best_match(_RTK_QUERY_SET_UP) or place
    return _blamed(outcome, place, remedy=_PARSER_REMEDY) if place else None


def _taken_for_data(outcome: Outcome, others: list[Outcome], files: SourceFiles) -> Outcome | None:
    """A `fetch` whose status is never looked at hands the error's body to all who use its data."""
    fault, answer = outcome.judgement.fault, experiments()[outcome.state].answer
    is_a_slip = fault and fault.error and is_a_script_error(fault.error.text)
    if not (answer and answer.kind == "error" and is_a_slip):
        return None
    cut_off = (each.judgement.fault for each in others if has(each.state, Trait.CUT_OFF))
    if any(each and each.error for each in cut_off):  # Then nothing would catch it either.
        return None
    place = _sender_of(outcome, files)
    file, number = split_place(place)
    code = "\n".join(files.lines(file)[number - 1 : number + _LINES_OF_A_CALL]) if number else ""
    if not _UNCHECKED_CALL.match(code) or _CHECKS_THE_STATUS.search(code):
        return None
    return _blamed(outcome, place, remedy=_UNCHECKED_REMEDY)


def _passed_on_by_axios(outcome: Outcome, failed: Outcome, files: SourceFiles) -> Outcome | None:
    """It hands a reply that is no JSON to its caller as text, though that copes with a failure."""
    fault, answer = outcome.judgement.fault, experiments()[outcome.state].answer
    assert fault
    was_parsed = "JSON" in f"{fault.reason} {fault.shown}"
    if not answer or answer.kind != "text" or was_parsed or failed.judgement.verdict != "ok":
        return None
    if files.line_with(_OWN_CALL, split_place(_sender_of(outcome, files))[0]):
        return None  # Only the app's server may use axios.
    place = next(filter(None, map(files.best_match, _AXIOS_SET_UP)), None)
    return _blamed(outcome, place, remedy=_AXIOS_REMEDY, severity="minor") if place else None


def _status_left_out(outcome: Outcome, failed: Outcome, files: SourceFiles) -> Outcome | None:
    """The client tells the user of a 500, and leaves other statuses to callers that say nothing."""
    fault, answer = outcome.judgement.fault, experiments()[outcome.state].answer
    is_handled = failed.judgement.verdict == "ok" and failed.judgement.shown
    is_of_a_status = answer and answer.kind == "error" and outcome.judgement.verdict == "silent"
    if not (fault and is_handled and is_of_a_status):
        return None
    for file in (split_place(each)[0] for each in shared_client_of(outcome.target.place)):
        if number := files.line_with(_TESTS_FOR_A_SERVER_ERROR, named := files.named(file)):
            return _blamed(outcome, f"{named}:{number}", remedy=_STATUS_REMEDY)
    return None
