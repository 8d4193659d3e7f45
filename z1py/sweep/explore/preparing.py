"""Prepares the replies of the states that have none for every request."""

import re
from functools import partial
from typing import Any

from z1py.contract.findings import FixedReply, KeptFinding
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.evidence.evidence import shows_any
from z1py.sweep.evidence.garbage import missing_values_in
from z1py.sweep.explore.targets import Target, values_of
from z1py.sweep.protocols.ai_sdk import DATA_STREAM
from z1py.sweep.protocols.rest import fields_of
from z1py.sweep.schemas.finding import Schemas
from z1py.sweep.schemas.oddities import (
    NullsSeen,
    lengthened,
    null_paths,
    optional_paths,
    rejection,
    without,
    written_paths,
)
from z1py.sweep.traffic.recording import Prepared, Recorded, Recording

_INVALID = (422, 400)
_STREAM = re.compile(r"event-stream|ndjson|jsonl|json-seq")
_SAYS_DONE = re.compile(r"\b(done|finish|end|complete|stop|final)", re.IGNORECASE)
_FEWEST_EVENTS = 3


class Preparer:
    def __init__(
        self, schemas: Schemas, wanted: list[State] | None, repeated: list[KeptFinding]
    ) -> None:
        self._known_paths = {
            e.result.request: e.paths for e in repeated if e.result.state == "sparse"
        }
        self._schemas = schemas
        self._wanted = set(wanted or ("sparse", "long", "rejected", "cut"))
        self.nulls = NullsSeen()
        self._rejections: list[Recorded] = []

    def learn(self, recording: Recording) -> None:
        """Only of loads, which come in the same order in every sweep."""
        for each in (e for e in recording.requests if e.is_complete and not e.kept_back):
            self.nulls.learn(each.json if each.is_sound else None)
            self._rejections += [each] * (each.status in _INVALID and each.json is not None)

    async def prepare(self, target: Target, view: View) -> None:
        """A later screen may replay the same request, while the first one's trial is using it."""
        healthy = target.healthy
        if healthy.prepared:
            return
        if "cut" in self._wanted:
            healthy.prepared["cut"] = _halves_of(healthy)
        if not healthy.protocol.follows_a_schema:
            return
        if healthy.is_write and healthy.step and "rejected" in self._wanted:
            healthy.prepared["rejected"] = await self._rejection_of(healthy)
        elif healthy.json and healthy.is_an_answer and self._wanted & {"sparse", "long"}:
            shape = await self._schemas.shape_of(healthy.request, healthy.status or 200)
            shown = "\n".join(mark.text for mark in view.marks)
            declared = [] if shape else [await self._schemas.declared_nulls()]
            optional = self._known_paths.get(target.name) or optional_paths(
                healthy.json, shape, self.nulls, *declared
            )
            written = written_paths(healthy.json, shape, lambda text: shows_any(shown, [text]))
            edits: dict[State, Any] = {"sparse": (without, optional), "long": (lengthened, written)}
            for state, (edit, paths) in edits.items():
                healthy.prepared[state] = _edits(healthy, partial(edit, healthy.json, shape), paths)
            nulls = missing_values_in(view, values_of([healthy])) and null_paths(healthy.json)
            if nulls:  # The page may not have coped with them after all.
                as_it_is = Prepared(healthy.edited_to(healthy.json), nulls)
                healthy.prepared["sparse"].insert(0, as_it_is)

    async def _rejection_of(self, write: Recorded) -> list[Prepared]:
        sent = fields_of(write.request)
        for status in _INVALID if sent and not write.request.is_graphql else ():
            if shape := await self._schemas.shape_of(write.request, status):
                return [Prepared(FixedReply.of_json(status, rejection(shape, sent)))]
        origin = write.request.address.origin
        real = (each for each in self._rejections if each.request.address.origin == origin)
        return [Prepared(FixedReply.of_json(e.status or 400, e.json)) for e in real if sent][:1]


def _edits(healthy: Recorded, edit: partial[Any], paths: list[str]) -> list[Prepared]:
    def of(some: list[str]) -> Prepared:
        return Prepared(healthy.edited_to(edit(some)), some, narrowed_to=of)

    return [of(paths)] if paths else []


def _halves_of(healthy: Recorded) -> list[Prepared]:
    """A page can tell a clean end from the real one only if the stream says when it is done."""
    kind = healthy.header(b"content-type")
    if not (healthy.is_sound and (_STREAM.search(kind) or healthy.header(DATA_STREAM.encode()))):
        return []
    ending = re.search(r"(\r?\n)+$", healthy.text)
    events = healthy.text.rstrip().split(ending[0]) if ending else []
    if not ending or len(events) < _FEWEST_EVENTS:
        return []
    half = "".join(each + ending[0] for each in events[: len(events) // 2])
    reply = FixedReply(status=200, body=half, headers={"content-type": kind})
    return [
        *[Prepared(reply)] * bool(_SAYS_DONE.search(events[-1])),
        Prepared(reply, breaks_off=True),
    ]
