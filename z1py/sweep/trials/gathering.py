"""Turns what a screen's visit has recorded about a target into the plain data that checks read."""

from itertools import islice

from z1py.contract.sweep_results import State
from z1py.sweep.emptying import emptied, holds_list, longest_list_in
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.visit import Sent, Visit
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target, values_of
from z1py.sweep.protocols import html
from z1py.sweep.records import (
    MAX_RECORDS,
    Record,
    ids_in,
    leaves,
    records_in,
    topics_of,
)
from z1py.sweep.schemas.oddities import fields_in, null_paths
from z1py.sweep.traffic.recording import Recorded
from z1py.sweep.traffic.sent_log import describe


def evidence_about(
    screen: Screen, target: Target, healthy: list[Visit], forced: dict[State, Visit]
) -> Evidence:
    own, requests = target.healthy, screen.policy.recording.requests
    calls = (e for e in requests if e.capture.kind == "api" and e.is_sound and not e.kept_back)
    others = [each for each in calls if each is not own and each.request != own.request]
    same_path = [e for e in others if e.request.address.segments == own.request.address.segments]
    records = islice(records_in([own.json]), MAX_RECORDS)
    return _about(target).model_copy(
        update={
            "healthy": healthy,
            "forced": forced,
            "reply": "made up" if own.is_made_up else "real" if own.is_complete else "none",
            "is_on_server": bool(target.causes),
            "is_search": screen.is_search,
            "is_one_record": any(_is_one_record(each.json) for each in same_path),
            "load": screen.load and screen.load.visitor.visit,
            "is_empty": holds_list(own.json) and emptied(own.json) == own.json,
            "has_nulls": bool(null_paths(own.json)),
            "has_records": longest_list_in(own.json) > 1,
            "is_markup": own.protocol is html.PROTOCOL,
            "is_sent_by_htmx": "hx-request" in own.request.headers,
            "awaited_fields": [
                n for n, e in leaves(target.fed_by and target.fed_by.healthy.json) if e != ""
            ],
            "subject_values": [value for _, value in leaves(_subject_of(own, others))],
            "listed_values": values_of(each for each in same_path if holds_list(each.json)),
            "reply_values": values_of([own]),
            "reply_fields": list({name for record in records for name in record}),
            "other_values": values_of(others),
            "read_meanwhile": values_of(each for each in others if each.step == own.step > 0),
            "reads_by_post": [
                describe(e.request, 0, is_write=True).name for e in requests if e.reads_by_post
            ],
            "known_ids": list(ids_in([each.json for each in others])),
        }
    )


def calls_to(target: Target, visit: Visit) -> list[Sent]:
    return list(filter(_about(target).is_the_request, visit.sent))


def _about(target: Target) -> Evidence:
    own = target.healthy
    request = describe(own.request, own.step, is_write=own.is_write)
    pattern = list(target.endpoint.pattern.segments)
    return Evidence(healthy=[], forced={}, request=request, pattern=pattern)


def _subject_of(write: Recorded, reads: list[Recorded]) -> Record | None:
    """The record whose id ends the write's path."""
    *above, named = write.request.address.segments or [""]
    related = (e for e in reads if topics_of(e.request.address.segments) & topics_of(above[-1:]))
    fields = (field for each in related if write.is_write for field in fields_in(each.json, None))
    ids = (each for each in fields if each.name in ("id", "_id", "uuid", "slug"))
    return next((each.record for each in ids if str(each.value) == named), None)


def _is_one_record(value: object) -> bool:
    return isinstance(value, dict) and not holds_list(value)
