"""What a visit is told before it begins."""

from dataclasses import dataclass, field

from z1py.contract.browser_state import BrowserState
from z1py.contract.steps import Moves
from z1py.core.rules.book import RuleBook
from z1py.core.rules.conditions import Request
from z1py.sweep.effects import Effect
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.judging.arrival import is_for_signing_in
from z1py.sweep.safety.guard import Guard
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.traffic.recording import Recording
from z1py.sweep.traffic.shared_replies import SharedReplies


@dataclass(frozen=True)
class Policy:
    """What the visits of one screen share."""

    start: BrowserState
    recording: Recording
    mocks: RuleBook  # The user's rules that stand in for the server.
    match: Endpoint | None
    guard: Guard
    seconds: float  # Bounds each wait.
    shared: SharedReplies = field(default_factory=SharedReplies)
    page: str = ""  # Such as `/orders/:id`.
    moves: Moves = field(default_factory=list)
    older_step: int | None = None  # In a race: the one whose reads the later steps overtake.
    is_exploring: bool = (
        False  # The sweep has chosen the page or the steps, which may send nothing.
    )
    is_signed_out: bool = False  # It gets nothing of the user's session, and gives nothing back.
    is_search: bool = False  # The last control that its steps use is marked as one.

    @property
    def target_step(self) -> int:
        return self.older_step or len(self.moves)

    def may_navigate(self, request: Request, step: int) -> bool:
        """In a visit that explores, but for the first page that it asks for."""
        if step:
            return self.moves[step - 1].leaves_page
        is_first = not self.recording.requests
        return (
            not self.is_signed_out
            or is_first
            or is_for_signing_in("/" + "/".join(request.address.segments))
        )

    def note_sent(self, request: Request, effect: Effect) -> None:
        if effect.reason:
            self.guard.ledger.note_sent(match_for(request, self.recording.ids), effect, self.page)

    def note_kept_back(self, request: Request, effect: Effect, *, is_new: bool) -> None:
        """Each visit sends the same writes again, which is not worth counting."""
        if effect.is_write and effect.reason:
            match, known = match_for(request, self.recording.ids), self.recording.kept_back
            if is_new or match not in known:
                self.guard.ledger.note_kept_back(match, effect, self.page)
            known.add(match)
