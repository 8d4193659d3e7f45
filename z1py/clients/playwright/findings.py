"""A test from a finding: its steps, its reply, and an assertion that shows its fault."""

from z1py.clients.playwright.replies import WrittenReply
from z1py.clients.playwright.steps import (
    action_lines,
    escaped,
    literal,
    locator,
    path_test,
    request_test,
    text_or_variable,
)
from z1py.clients.playwright.templating import rendered
from z1py.contract.errors import Code, Z1Error
from z1py.contract.findings import KeptFinding
from z1py.contract.steps import Move
from z1py.contract.sweep_text import sentence_about
from z1py.core.scenarios.placeholders import SecretNames
from z1py.core.secrets.redaction import REDACTED
from z1py.sweep.experiments import Experiment, experiments

_HANDSHAKE = "^([1-6](probe)?$|40)"


def spec_of_finding(kept: KeptFinding, *, is_typed: bool = False) -> str:
    result, proof = kept.result, kept.proof
    experiment = experiments().get(result.state)
    _check(kept, experiment)
    steps = [_lines_of(each, exact=kept.was_explored) for each in kept.moves]
    due_at = len(steps) if kept.older_step is None else kept.older_step
    place = f"Fix at {result.fix_at}. " if result.fix_at else ""
    name = (
        f"copes when {result.endpoint} {experiment.happens}"
        if experiment
        else f"works {result.after}".strip()
    )
    subscriptions = "|".join(f'^{each}$|"{each}"' for each in map(escaped, kept.subscriptions))
    return rendered(
        "finding",
        kept=kept,
        experiment=experiment,
        name=f"{result.page} {name}",
        comments=[sentence_about(result), f"{place}{result.remedy}"],
        url=text_or_variable(SecretNames().fill_in(result.url, "url")),
        is_read=_test_for_a_read(kept),
        harmless_message=rf"/{_HANDSHAKE}|^(?!.*\bmutation\b).*({subscriptions})/s",
        is_the_request=_test_for(kept),
        is_the_write=proof.expects == "no_write" and request_test(proof.text, exact=True),
        is_awaited=kept.awaited and request_test(kept.awaited, exact=True),
        is_the_socket=path_test(result.endpoint, exact=True),
        call=_call_in(result.endpoint),
        reply=kept.reply and WrittenReply(kept.reply),
        before=[line for lines in steps[: max(due_at - 1, 0)] for line in lines],
        due=steps[due_at - 1] if due_at else [],
        after=[line for lines in steps[due_at:] for line in lines],
        part=proof.selector and locator(proof.selector),
        pressed=proof.expects == "control_works" and _last_pressed(kept),
        needs_fill=any("await fill(" in line for lines in steps for line in lines),
        is_typed=is_typed,
    )


def _check(kept: KeptFinding, experiment: Experiment | None) -> None:
    result, cause, answer = kept.result, None, experiment.answer if experiment else None
    if result.side == "server":
        cause = f"{result.endpoint} is sent by the app's server, which Playwright cannot reach"
    elif kept.breaks_off:
        cause = "Playwright cannot break a reply off half way"
    elif result.endpoint.startswith("WS ") and "#" in result.endpoint:
        cause = "Z1 writes no Playwright test for a call over a socket"
    elif experiment and experiment.then == "act early" and not kept.awaited:
        cause = f"the read that {result.id} waits for was not kept"
    elif kept.proof.expects == "few_requests" and not experiment:
        cause = "Z1 writes no Playwright test for a page that floods a healthy server"
    elif answer and answer.kind not in ("real", "network error") and not kept.reply:
        cause = f"the reply of {result.id} was not kept, as it may be too long for a test"
    elif kept.proof.expects == "gone" and not (kept.proof.text or kept.proof.selector):
        cause = f"what {result.id} shows has neither a text nor a selector"
    if cause:
        raise Z1Error(Code.UNSUPPORTED, cause, f"Use z1 export scenario --finding {result.id}.")


def _test_for(kept: KeptFinding) -> str:
    endpoint = kept.result.endpoint
    if kept.is_action:
        return '"next-action" in request.headers()'
    if kept.batch and not kept.is_graphql:
        in_path = f"/[/,]{escaped(_call_in(endpoint))}(,|$)/.test(new URL(request.url()).pathname)"
        return f"request.method() === {literal(endpoint.partition(' ')[0])} &&\n  {in_path}"
    return request_test(endpoint, exact=True)


def _last_pressed(kept: KeptFinding) -> str:
    click = next((each.step.click for each in reversed(kept.moves) if each.step.click), None)
    if click is None or not click.selector:
        raise Z1Error(Code.UNSUPPORTED, f"no step of {kept.result.id} names its button")
    return locator(click.selector, click.nth, exact=kept.was_explored)


def _call_in(endpoint: str) -> str:
    """Its name within a batch."""
    return endpoint.partition("#")[2] or endpoint.partition("?")[0].rpartition("/")[2]


def _lines_of(move: Move, *, exact: bool) -> list[str]:
    [(name, given)] = move.step.as_written().items()
    lines = action_lines(name, given, exact=exact)
    if lines is None:
        raise Z1Error(Code.UNSUPPORTED, f"Playwright has no step like {move.label}")
    lines = [line.replace(literal(REDACTED), text_or_variable("${env:SECRET}")) for line in lines]
    if move.is_optional and move.step.click:  # Such as a layer that may be gone.
        control = locator(given["selector"], given.get("nth"), exact=exact)
        return [f"if (await {control}.isVisible()) {lines[-1]}"]
    return lines


def _test_for_a_read(kept: KeptFinding) -> str:
    reads = ["/^(GET|HEAD|OPTIONS)$/.test(request.method())", *["isQuery"] * kept.has_graphql]
    reads += [f"({request_test(each, exact=True)})" for each in kept.reads]
    tests = [reads[0] if len(reads) == 1 else "(" + " ||\n  ".join(reads) + ")"]
    tests += [f"!({request_test(each, exact=True)})" for each in kept.writes]
    tests += ["!/\\bmutation\\b|\\\\nmutation\\b/.test(sent)"] * kept.has_graphql
    return " &&\n  ".join(tests).replace("\n", "\n  ")
