"""What one load of the page showed and did, as plain data. Checks read nothing else."""

import json
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote_plus

from z1py.contract.model import Model
from z1py.contract.views import Reach, View
from z1py.core.secrets.redaction import redact_segments


class PageError(Model):
    text: str
    component: str | None = None
    source: str | None = None


class Sent(Model):
    """A call that the page made, whether or not it left the lane."""

    method: str
    segments: list[str]
    query: str = ""
    operation: str | None = None
    step: int = 0  # 0 for the load.
    at: float = 0  # In seconds, on the page's clock.
    is_write: bool = False
    ends_session: bool = False
    is_late: bool = False  # A long timer has sent it, or one from before its step.
    body: str = ""  # Of a write.
    idempotency_key: str | None = None
    credential_length: int = 0

    @property
    def name(self) -> str:
        operation = f"#{self.operation}" if self.operation else ""
        return f"{self.method} /{'/'.join(redact_segments(tuple(self.segments)))}{operation}"

    @property
    def data(self) -> Any:
        with suppress(ValueError, RecursionError):
            return json.loads(self.body)
        return dict(parse_qsl(self.body))

    def carries(self, text: str) -> bool:
        spellings = (text, json.dumps(text)[1:-1])
        sent = self.body + unquote_plus(f" {self.body} {self.query}")
        return any(each in sent for each in spellings)


class FailedCode(Model):
    """A script of the app's own that the server did not give."""

    path: str
    status: int
    is_module: bool


class Reload(Model):
    """The page when it is loaded again after a failure, with what it had stored by then."""

    view: View
    sent: list[Sent]
    left_for: str | None = None


class Visit(Model):
    views: list[View] = []  # Each time that the page came to rest.
    settled_at: int = 0  # The view from when its short timers had run.
    before_trigger: View | None = None
    pointed: View | None = None  # The same, with the pointer and the focus on the control.
    while_held: list[View] = []  # Before `views`, if the request was held until its answer.
    errors: list[PageError] = []  # Uncaught ones.
    caught: list[PageError] = []  # By an error boundary.
    logged: list[PageError] = []  # Errors of the engine, which the page has only logged.
    server_error: PageError | None = None  # The first that the app's server threw.
    has_no_page: bool = False  # The server sent none, as it waited for its own request.
    is_frozen: bool = False
    was_forced: bool = False
    kept_navigating: bool = False  # Until the state was no longer forced.
    left_for: str | None = None  # A page that it tried to go to, and that the healthy one did not.
    waited_for: str | None = None  # A request that was kept back, and whose end changed the page.
    unanswered: str | None = None  # A request that kept the page from coming to rest.
    sent: list[Sent] = []
    storm_pause: float | None = None  # In seconds, if its retries had to be cut short.
    was_locked: bool = False  # A later step could not be taken while an older reply was held.
    before_release: View | None = None  # While an older reply was still held.
    newly_stored: int = 0  # Words that the page has stored since its request has failed.
    reload: Reload | None = None  # Only if it had forgotten something.
    reach: Reach | None = None  # With long texts, and on the healthy page that they go into.
    is_cut_cleanly: bool = False
    reconnection: Literal["none", "bare", "whole"] | None = None  # A bare one has not subscribed.
    has_logged_an_error: bool = False
    # Of a healthy visit only.
    failed_code: list[FailedCode] = []
    flood: Sent | None = None  # A call that it sends without end.
    build_error: str | None = None
    awaits_more: bool = False  # A call or a socket is still open.

    @property
    def settled(self) -> View:
        return self.views[self.settled_at]

    @property
    def final(self) -> View:
        return self.views[-1]

    @property
    def loaded(self) -> View:
        return self.before_trigger or self.settled

    def every_view(self) -> list[View]:
        others = (
            self.before_trigger,
            self.pointed,
            self.before_release,
            self.reload.view if self.reload else None,
        )
        return [*self.while_held, *self.views, *filter(None, others)]

    @property
    def typed(self) -> list[str]:
        views = filter(None, (self.before_trigger, *self.views))
        return list(dict.fromkeys(text.strip() for view in views for text in view.typed))
