"""Live captures and rules, in the shapes that clients and the panel get."""

import math

from z1py.contract.origin import Origin
from z1py.contract.requests import FrameRecord, RequestDetail, RequestRecord
from z1py.contract.rules import RuleRecord
from z1py.core.rules.book import Rule
from z1py.core.secrets.redaction import redact_url, redact_value
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.message import Message


def request_record(capture: Capture, app: Origin) -> RequestRecord:
    return RequestRecord(
        id=capture.id,
        method=capture.method,
        path=capture.target,
        origin=None if capture.origin.same_server(app) else str(capture.origin),
        kind=capture.kind,
        status=capture.status,
        pending=capture.pending,
        duration_ms=None if capture.pending else round(capture.elapsed_ms),
        age_ms=round((capture.log.clock() - capture.started) * 1000),
        size=capture.reply.size,
        error=capture.error,
        rule=capture.rule,
        stalled=capture.stalled,
        bypass=capture.bypass,
        note=capture.note or (str(capture.thrown) if capture.thrown else None),
        component=capture.component,
        source=capture.source,
        no_source=capture.no_source,
        frames_sent=capture.request.frames,
        frames_received=capture.reply.frames,
        side=capture.side,
        cause=capture.cause.id if capture.cause else None,
        name=capture.name,
    )


def request_detail(capture: Capture) -> RequestDetail:
    return RequestDetail(
        request_headers=_headers(capture.request),
        response_headers=_headers(capture.reply),
        bodies_kept=capture.log.keeps_bodies,
        request_body=capture.request.text(),
        response_body=capture.reply.text(),
        stack=capture.stack,
        frames=[FrameRecord(sent=f.sent, at_ms=f.at_ms, text=f.text) for f in capture.frames or ()],
    )


def rule_record(rule: Rule) -> RuleRecord:
    spec = rule.spec
    left = rule.seconds_left
    return RuleRecord(
        id=rule.id,
        match=redact_url(spec.match),
        action=spec.fault.action,
        summary=spec.fault.describe(),
        author=spec.author,
        exact=spec.pattern.exact,
        when=redact_value(spec.when.model_dump(exclude_defaults=True)) if spec.when else None,
        times=spec.times,
        hits=rule.hits,
        ttl_left_ms=None if left == math.inf else round(left * 1000),
        waiting=[capture.id for capture in rule.waiting],
        suspended=rule.suspended,
    )


def _headers(message: Message) -> list[tuple[str, str]]:
    return [(name.decode("latin-1"), value.decode("latin-1")) for name, value in message.headers]
