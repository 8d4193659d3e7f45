"""A test from the recent calls."""

from z1py.clients.playwright.steps import (
    Arguments,
    action_lines,
    literal,
    request_test,
    text_or_variable,
)
from z1py.clients.playwright.templating import rendered
from z1py.contract.exports import RecordedStep, Recording
from z1py.contract.faults import Delay, Drop, Fail, Hold, Respond
from z1py.contract.rules import Inject
from z1py.contract.text import one_line


def spec_of_calls(
    name: str, recording: Recording, app: str, *, is_typed: bool
) -> tuple[str, list[str]]:
    """Also gives what was left out, and why."""
    lines, gaps = [], []
    for step in recording.steps:
        own = None if step.gap else _lines_of(step)
        if own is None:
            gaps.append(
                f"{step.name} is left out, because {step.gap or 'Playwright has nothing like it'}"
            )
        lines += [f"// {one_line(gaps[-1])}."] if own is None else own
    text = rendered(
        "calls",
        is_typed=is_typed,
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
