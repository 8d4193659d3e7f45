"""Whether a page is broken although nothing was forced. Any other verdict on it would be empty."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from z1py.contract.findings import Proof
from z1py.contract.views import Mark, View
from z1py.sweep.checks import Fault, checks
from z1py.sweep.evidence.evidence import OF_HYDRATION, Value, shows_any
from z1py.sweep.evidence.views import has_content, is_named_for_waiting, summary_of
from z1py.sweep.evidence.visit import PageError, Visit
from z1py.sweep.judging.verdicts import Judgement

REMEDY = "Open the page with z1_navigate, and mend what z1_console and z1_status show."
_SAYS_WAIT = re.compile(
    r"(loading|fetching|please wait|one moment|l[aä]dt|wird geladen|chargement|cargando|carregando"
    r"|caricamento|laden|загрузка|加载中|読み込み中)\b.{0,24}"
    r"|(\w{6,}|(wait|gett|connect|prepar|retriev|initiali[sz]|check)ing( \w+){1,3}) ?(\.\.\.|…)",
    re.IGNORECASE,
)
# A host serves these only in production.
_OPTIONAL_SCRIPT = re.compile(r"/_vercel/|/cdn-cgi/|analytics|insights|gtag|matomo|livereload")
_HEADINGS = ("h1", "h2", "h3")

# `code` and `flood` are faults whatever the API does. After `error`, the rest of the page may work.
Sign = Literal["code", "flood", "void", "waiting", "error"]


@dataclass(frozen=True)
class Load:
    visit: Visit
    status: int | None  # Of the page itself.
    replies: list[list[Value]]  # The texts and numbers that each good read has brought.


@dataclass(frozen=True)
class Breakage:
    judgement: Judgement
    sign: Sign


def find_breakage(load: Load) -> Breakage | None:
    visit, view = load.visit, load.visit.final
    error = next((each for each in visit.errors if not each.text.startswith("CSP ")), None)
    if reason := _failure_of_code(load):
        return Breakage(crash_of_a_page(reason, visit), "code")
    if visit.flood:
        proof = Proof(expects="few_requests", text=visit.flood.name)
        reason, title = f"sends {visit.flood.name} again and again", "The page floods the server"
        remedy = "Look for an effect or a timer that each reply sets off again."
        return _found("storm", "flood", Fault(reason, proof, title=title, remedy=remedy), view)
    if view.error_page:
        reason = error.text if error else f"shows the default error page of {view.error_page}"
        return _found(
            "crashed", "void", Fault(reason, Proof(expects="no_error"), error=error), view
        )
    if not has_content(view):
        reason = error.text if error else "it shows nothing"
        return _found("blank", "void", Fault(reason, Proof(expects="content"), error=error), view)
    if waiting := _endless_wait(load):
        proof = Proof(expects="gone", text=waiting[0].text, selector=_selector_of(waiting[0]))
        reason = f"still looks like loading after {error.text}" if error else "never stops loading"
        return _found("stuck", "waiting", Fault(reason, proof, summary_of(waiting), error), view)
    if error and not shows_data(view, load.replies) and OF_HYDRATION.search(error.text):
        title = "The browser throws the server's HTML away"
        remedy = "Render the same on the server as at first in the browser."
        fault = Fault(
            error.text, Proof(expects="no_error"), error=error, title=title, remedy=remedy
        )
        return _found("crashed", "error", replace(fault, severity="minor"), view)
    if error and not shows_data(view, load.replies):
        fault = Fault(error.text, Proof(expects="no_error"), error=error)
        return _found("crashed", "error", fault, view)
    return None


def crash_of_a_page(reason: str, visit: Visit | None = None) -> Judgement:
    """With no visit, the server has not even sent a page."""
    error = visit.server_error if visit else None
    if visit and visit.build_error:
        place = re.match(r"\S+:\d+(?=: )", visit.build_error)
        error = PageError(text=visit.build_error, source=place and place[0])
    fault = Fault(reason, Proof(expects="no_error"), error.text if error else None, error)
    return _found("crashed", "code", fault, visit.final if visit else None).judgement


def shows_data(view: View, replies: list[list[Value]]) -> bool:
    """The user's name in the navigation is on a broken page too."""
    shown = "\n".join(mark.text for mark in view.marks if mark.is_in_row or not mark.is_navigation)
    return any(shows_any(shown, values) for values in replies)


def _failure_of_code(load: Load) -> str | None:
    if load.status and load.status >= 500:
        return f"the server answers {load.status}"
    # A page that has fetched its data can do without a plain script, such as that of analytics.
    for each in load.visit.failed_code:
        is_needed = not (load.replies or _OPTIONAL_SCRIPT.search(each.path))
        if each.status >= 500 or each.is_module or is_needed:
            return f"its script {each.path} fails with {each.status}"
    return None


def _endless_wait(load: Load) -> list[Mark]:
    """A list may well end in a spinner, until it is scrolled to."""
    view, replies = load.visit.final, load.replies
    if load.visit.awaits_more:
        return []
    rows = view.model_copy(update={"marks": [mark for mark in view.marks if mark.is_in_row]})
    has_unused_data = any(
        any(isinstance(each, str) for each in values) and not shows_data(view, [values])
        for values in replies
    )
    if shows_data(rows if has_unused_data else view, replies):
        return []
    data = [value for values in replies for value in values]
    return [m for m in view.marks if _is_waiting(m) and not shows_any(m.text, data)]


def _is_waiting(mark: Mark) -> bool:
    if mark.is_field or mark.is_navigation or mark.layer == "widget":
        return False
    if mark.text:
        is_a_title = mark.element.startswith(_HEADINGS) and not mark.text.endswith(("...", "…"))
        is_plain = not (is_a_title or mark.is_in_control)
        return is_plain and not mark.is_in_row and bool(_SAYS_WAIT.fullmatch(mark.text))
    # A progress bar may be a figure, and an animation an ornament.
    return "[aria-busy" in mark.element or (mark.is_busy and is_named_for_waiting(mark))


def _selector_of(mark: Mark) -> str:
    return re.findall(r"[\w-]*(?:[.#][a-zA-Z_][\w-]*(?=$|[.#\[]))?", mark.element)[0]  # type: ignore[no-any-return]


def _found(verdict: str, sign: Sign, fault: Fault, view: View | None) -> Breakage:
    check = next(each for each in checks() if each.verdict == verdict)
    fault = replace(
        fault,
        remedy=fault.remedy or REMEDY,
        severity=fault.severity or ("major" if sign in ("error", "flood") else "critical"),
    )
    return Breakage(Judgement(verdict, fault.reason, fault.shown, view, fault, check), sign)
