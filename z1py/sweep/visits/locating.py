"""Finds where a suspected fault is, on the visit that confirms it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from z1py.contract.errors import Z1Error
from z1py.contract.places import FaultyParts, LocateControl, LocateParts, MarkName, Writers
from z1py.contract.steps import Step
from z1py.contract.views import Mark, View
from z1py.page.document import Document
from z1py.sweep.evidence.views import wording

MAX_MARKS = 8


@dataclass(frozen=True)
class Suspect:
    marks: Sequence[Mark]
    names_code: bool  # Reading source maps is worth it only where the code is to blame.


@dataclass
class Whereabouts:
    """Each is missing if the page cannot tell. A verdict is worth having without them."""

    control: Writers = field(default_factory=lambda: Writers(writers=[]))
    found: FaultyParts = field(default_factory=lambda: FaultyParts(parts=[]))

    async def note_control(self, document: Document, step: Step) -> None:
        if step.selectors and not (self.control.writers or self.control.component):
            asked = LocateControl(selector=step.selectors[-1], nth=step.operation.nth)
            with suppress(Z1Error):
                self.control = await document.ask(asked)

    async def note_parts(self, document: Document, suspect: Suspect, view: View) -> None:
        shown = {(mark.slot, wording(mark.text)) for mark in view.marks}
        marks = [m for m in suspect.marks if (m.slot, wording(m.text)) in shown][:MAX_MARKS]
        if marks or not self.found.parts:  # A toast stays located once it has gone.
            with suppress(Z1Error):
                asked = LocateParts(
                    marks=[MarkName(slot=m.slot, text=m.text) for m in marks],
                    names_code=suspect.names_code,
                )
                self.found = await document.ask(asked)
