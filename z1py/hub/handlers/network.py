"""Requests and rules."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import assert_never

from z1py.contract.access import Tier
from z1py.contract.errors import Code, Z1Error
from z1py.contract.faults import Drop, Expire, Fail, Hold, Offline, Respond
from z1py.contract.operation import Result
from z1py.contract.requests import Observe, Requests
from z1py.contract.rules import (
    Clear,
    Cleared,
    EmptyCache,
    Inject,
    Injected,
    NetworkOperation,
    Release,
    Released,
    RuleList,
    Rules,
)
from z1py.contract.text import one_line
from z1py.core.records import request_detail, request_record, rule_record
from z1py.core.rules import advice
from z1py.core.rules.book import Author, Rule, RuleSpec
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET, Pattern
from z1py.core.traffic.captures import Capture
from z1py.hub.context import Context
from z1py.hub.handlers import components
from z1py.hub.invocation import Invocation
from z1py.proxy.faults.hold import stall


async def handle(call: Invocation, operation: NetworkOperation) -> Result:
    context = call.context
    match operation:
        case Observe():
            await call.hear_from_pages()
            return observe(context, operation)
        case Inject():
            may_execute = context.settings.allow.covers(Tier.EXECUTE)
            return await inject(context, operation, "mcp", may_execute=may_execute)
        case Rules():
            return RuleList(rules=[rule_record(rule) for rule in context.rules.active()])
        case Clear():
            return await clear(call, operation)
        case Release():
            return release(context, operation)
        case _:
            assert_never(operation)


def observe(context: Context, wanted: Observe) -> Requests:
    captures, app = context.captures, context.settings.target
    if wanted.id is not None:
        capture = captures.get(wanted.id)
        if capture is None:
            cause = f"there is no request #{wanted.id}, or it is too old to be kept"
            raise Z1Error(Code.NOT_FOUND, cause, "List the requests with z1_observe.")
        record, detail = request_record(capture, app), request_detail(capture)
        return Requests(requests=[record], cursor=captures.cursor, detail=detail)
    pattern = context.pattern(wanted.path) if wanted.path else None
    # A cursor from before the proxy restarted would hide everything.
    since = wanted.since if wanted.since and wanted.since <= captures.cursor else 0
    found = [capture for capture in captures.all(since) if _is_wanted(capture, wanted, pattern)]
    return Requests(
        requests=[request_record(capture, app) for capture in found[-wanted.n :]],
        cursor=captures.cursor,
        earlier=max(0, len(found) - wanted.n),
    )


def _is_wanted(capture: Capture, wanted: Observe, pattern: Pattern | None) -> bool:
    method = (wanted.method or "*").strip().upper()
    if pattern and method == WEBSOCKET:
        pattern = replace(pattern, method=method)
    return (
        (capture.kind != "asset" or wanted.assets or capture.failed or capture.rule is not None)
        and method in ("*", capture.method)
        and (pattern is None or pattern.covers(capture.address))
        and (wanted.status is None or _has_status(capture, str(wanted.status).lower()))
    )


def _has_status(capture: Capture, wanted: str) -> bool:
    if wanted == "pending":
        return capture.pending
    if wanted == "failed":
        return capture.failed
    return str(capture.status).startswith(wanted.rstrip("x"))


async def inject(context: Context, asked: Inject, author: Author, *, may_execute: bool) -> Injected:
    pattern = context.pattern(asked.match, exact=asked.exact)
    spec = RuleSpec(
        match=asked.match.strip(),
        pattern=pattern,
        fault=asked.fault(),
        when=asked.when if asked.when and asked.when.model_dump(exclude_defaults=True) else None,
        times=asked.times,
        ttl=asked.ttl_ms / 1000 or None,
        author=author,
        may_execute=may_execute,
    )
    rule, replaced = context.rules.add(spec)
    _act_on_open_streams(context, rule)
    record, seen = rule_record(rule), context.captures.all()
    warnings = advice.overlaps(rule, context.rules.active())
    warnings += advice.misses(pattern, seen)
    if advice.may_be_cached(pattern, seen) and not await empty_caches(context):
        warnings.append("the browser may answer this from its cache: z1_reload with bypass_cache")
    return Injected(rule=record, replaced=replaced[0].id if replaced else None, warnings=warnings)


def _act_on_open_streams(context: Context, rule: Rule) -> None:
    """One that it would have refused is dropped, and the page's next try meets the rule."""
    fault = rule.fault
    for capture in list(context.captures.open.values()):
        headers = {str(k, "latin-1").lower(): str(v, "latin-1") for k, v in capture.request.headers}
        request = Request(capture.address, headers, side=capture.side)
        if not (capture.drop and capture.wait_before_more and rule.applies_to(request)):
            continue
        if isinstance(fault, Hold):
            rule.take(capture)
            capture.wait_before_more(partial(stall, rule, capture))
        elif isinstance(fault, Fail | Drop | Offline | Expire | Respond):
            rule.take(capture)
            capture.drop(f"dropped by rule {rule.id}")


async def empty_caches(context: Context) -> bool:
    """Whether any browser did. Tabs may belong to different browsers, so each is asked."""
    emptied = False
    for tab in context.tabs.open():
        with suppress(Z1Error):
            if tab.document:
                await tab.document.ask(EmptyCache(), 5)
                emptied = True
    return emptied


async def clear(call: Invocation, asked: Clear) -> Cleared:
    context = call.context
    if asked.what == "rules":
        return _clear_rules(context, asked.match)
    await call.hear_from_pages()
    if asked.what == "requests":
        pattern = context.pattern(asked.match) if asked.match else None
        count = context.captures.clear(lambda each: not pattern or pattern.covers(each.address))
    elif asked.match:
        cause = f"match picks rules or requests, not {asked.what}"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Leave it out to clear them all.")
    elif asked.what == "console":
        count = context.console.clear()
    else:
        count = await components.clear_actions(call)
    return Cleared(what=asked.what, count=count)


def _clear_rules(context: Context, match: str | None) -> Cleared:
    named = _rules_named(context, match)
    records = [rule_record(rule) for rule in named]
    context.rules.remove(lambda rule: rule in named)
    remaining = [rule_record(rule).match for rule in context.rules.active()]
    return Cleared(what="rules", count=len(named), rules=records, remaining=remaining)


def _rules_named(context: Context, match: str | None) -> list[Rule]:
    """By id or by the very path; failing that, those that lie below the path."""
    rules = context.rules.active()
    if match is None:
        return rules
    if match.strip().removeprefix("r").isdecimal():
        return [rule for rule in rules if rule.id == match.strip()]
    wanted = context.pattern(match)
    covered = [rule for rule in rules if _covers(wanted, rule.spec.pattern)]
    same_path = [rule for rule in covered if rule.spec.pattern.segments == wanted.segments]
    return (same_path if wanted.segments else None) or covered


def _covers(wanted: Pattern, other: Pattern) -> bool:
    origin = wanted.origin
    return (
        wanted.method in (None, other.method)
        and (origin is None or other.origin is None or origin.same_server(other.origin))
        and wanted.query <= other.query
        and wanted.matches_path(other.segments)
    )


def release(context: Context, asked: Release) -> Released:
    waiting = {capture: rule for rule in context.rules.active() for capture in rule.waiting}
    if asked.id is not None and asked.match is not None:
        raise Z1Error(Code.INVALID_ARGUMENT, "both id and match were given", "Give one of them.")
    if asked.id is not None:
        going, ending = [capture for capture in waiting if capture.id == asked.id], []
        if not going:
            held = one_line(" ".join(f"#{capture.id}" for capture in waiting)) or "none"
            cause = f"request #{asked.id} is not held; held now: {held}"
            raise Z1Error(Code.NOT_FOUND, cause, "See z1_rules.")
    else:
        holds = [
            rule for rule in _rules_named(context, asked.match) if isinstance(rule.fault, Hold)
        ]
        going, ending = [c for rule in holds for c in rule.waiting], [] if asked.keep else holds
        if asked.match and not holds:
            pattern = context.pattern(asked.match)
            going = [capture for capture in waiting if pattern.covers(capture.address)]
    for capture in going:
        waiting[capture].release(capture)
    context.rules.remove(lambda rule: rule in ending)
    records = [request_record(capture, context.settings.target) for capture in going]
    return Released(requests=records, ended=[rule.id for rule in ending])
