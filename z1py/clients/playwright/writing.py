"""A test from a finding, or from the recent calls."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from z1py.clients.playwright.steps import (
    Arguments,
    action_lines,
    literal,
    request_test,
    text_or_variable,
)
from z1py.contract.errors import Code, Z1Error
from z1py.contract.exports import RecordedStep, Recording
from z1py.contract.faults import Delay, Drop, Fail, Hold, Respond
from z1py.contract.findings import KeptFinding
from z1py.contract.rules import Inject
from z1py.contract.sweep_text import sentence_about
from z1py.contract.text import one_line
from z1py.core.scenarios.placeholders import SecretNames
from z1py.core.secrets.redaction import REDACTED
from z1py.sweep import emptying
from z1py.sweep.experiments import experiments

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "js": literal,
    "comment": lambda text: one_line(text, 300),
    "regex": lambda given: f"/{given.pattern}/{'i' * bool(given.flags & re.IGNORECASE)}",
}


def spec_of_finding(kept: KeptFinding) -> str:
    """It fails while the fault is there."""
    result, proof = kept.result, kept.proof
    if result.side == "server":
        cause = f"{result.endpoint} is sent by the app's server, which Playwright cannot reach"
        raise Z1Error(Code.UNSUPPORTED, cause, f"Use z1 export scenario --finding {result.id}.")
    steps = []
    for move in kept.moves:
        [(name, given)] = move.step.as_written().items()
        lines = action_lines(name, given, exact=kept.was_explored)
        if lines is None:
            raise Z1Error(Code.UNSUPPORTED, f"Playwright has no step like {move.label}")
        lines = [line.replace(literal(REDACTED), "process.env.SECRET") for line in lines]
        steps.append(
            [
                each.replace("click();", "click({ timeout: 1000 }).catch(() => {});")
                for each in lines
            ]
            if move.is_optional
            else lines
        )
    due_at = (kept.older_step or len(steps)) - 1
    template = "broken-page" if result.state == "healthy" else "finding"
    return _TEMPLATES.get_template(f"{template}.js.jinja").render(
        reads=[request_test(each, exact=True) for each in kept.reads],
        writes=[request_test(each, exact=True) for each in kept.writes],
        kept=kept,
        result=result,
        proof=proof,
        url=text_or_variable(SecretNames().fill_in(result.url, "url")),
        sentence=sentence_about(result),
        states={each: experiments().get(each) for each in (result.state, *proof.unlike)},
        emptying=emptying,
        is_the_request=request_test(result.endpoint, exact=True),
        is_the_write=request_test(proof.text, exact=True) if proof.expects == "no_write" else None,
        before=[line for lines in steps[: max(due_at, 0)] for line in lines],
        due=steps[due_at] if steps else [],
        after=[line for lines in steps[due_at + 1 :] for line in lines] if steps else [],
        needs_fill=any(line.startswith("await fill(") for lines in steps for line in lines),
    )


def spec_of_calls(name: str, recording: Recording, app: str) -> tuple[str, list[str]]:
    """Also gives what was left out, and why."""
    lines, gaps = [], []
    for step in recording.steps:
        own = None if step.gap else _lines_of(step)
        if own is None:
            gaps.append(
                f"{step.name} is left out, because {step.gap or 'Playwright has nothing like it'}"
            )
        lines += [f"// {one_line(gaps[-1])}."] if own is None else own
    text = _TEMPLATES.get_template("calls.js.jinja").render(
        name=name,
        app=app,
        lines=[part for line in lines for part in line.split("\n")],
        variables=recording.variables,
        holds=any("held." in line for line in lines),
        counts=any(line.startswith("hits[") for line in lines),
        needs_fill=any(line.startswith("await fill(") for line in lines),
    )
    return text, gaps


def _lines_of(step: RecordedStep) -> list[str] | None:
    name, given = step.name, step.arguments
    if name == "navigate":
        moves = {"back": "goBack()", "forward": "goForward()"}
        move = moves.get(given["url"]) or f"goto({text_or_variable(given['url'])})"
        return [f"await page.{move};"]
    if name == "reload":
        return ["await page.reload();"]
    if name == "eval":
        return [f"await page.evaluate({literal(given['code'])});"]
    if name == "inject":
        return _route(given)
    if name == "release" and not given.get("match"):
        return [
            "await Promise.all(held.splice(0).map((route) => route.continue()));",
            *([] if given.get("keep") else ["await page.unrouteAll();"]),
        ]
    if name == "clear" and not given.get("match"):
        return ["await page.unrouteAll();"] if given.get("what", "rules") == "rules" else []
    if name == "expect" and given.get("request"):
        return []  # Playwright's next step waits for what the reply brings.
    return action_lines(name, given)


def _route(given: Arguments) -> list[str] | None:
    rule = Inject.model_validate(given)
    when = rule.when.model_dump(exclude_defaults=True) if rule.when else {}
    match = f"{rule.match}#{when.pop('graphql')}" if "graphql" in when else rule.match
    match fault := rule.fault():
        case Respond():
            reply = {
                "status": fault.status,
                "contentType": fault.content_type,
                "headers": fault.headers,
                "body": fault.content.decode(),
            }
            answer = (
                f"route.fulfill({literal({key: value for key, value in reply.items() if value})})"
            )
        case Drop():
            answer = "route.fulfill({ status: 503 })"
        case Fail(after_bytes=None):
            answer = "route.abort()"
        case Hold():
            answer = "held.push(route)"
        case Delay():
            answer = f"setTimeout(() => route.continue(), {fault.ms})"
        case _:
            return None
    if when:
        return None
    test = request_test(match, exact=rule.exact).replace("\n  ", "\n    ")
    counting = (
        [f"  if (++hits[{literal(match)}] > {rule.times}) return route.fallback();"]
        if rule.times
        else []
    )
    return [
        *([f"hits[{literal(match)}] = 0;"] if rule.times else []),
        'await page.route("**/*", (route, request) => {',
        f"  const matches = {test};",
        "  if (!matches) return route.fallback();",
        *counting,
        f"  return {answer};",
        "});",
    ]
