"""Whether a page is still at work on something that may bring the element an action waits for."""

from collections import Counter
from collections.abc import Iterable

from z1py.contract.timing import LOAD_SECONDS
from z1py.core.traffic.captures import Capture, CaptureLog
from z1py.page.tabs import Tab

REPLY_SECONDS = 15.0  # An API request that has been open for longer is a long poll, or a stream.
# A long poll is answered late, and asked again at once.
LONG_POLL_SECONDS, AGAIN_SECONDS = 1.0, 0.25
# More calls of one endpoint than this are polling. GraphQL sends all of its queries to one.
MAX_READS, MAX_OTHER_CALLS = 2, 4
_CODE = ("script", "style", "worker")


class PageWork:
    """Make one when the action begins."""

    def __init__(self, captures: CaptureLog, tab: Tab) -> None:
        self._captures = captures
        self._tab = tab
        self._began = self._asked = captures.clock()
        self._cursor = captures.cursor
        self._earlier = {
            *captures.started_since(self._began - LOAD_SECONDS),
            *captures.open.values(),
        }

    def goes_on(self) -> bool:
        """Whether there has been any since this was last asked."""
        since, self._asked = self._asked, self._captures.clock()
        if self._asked - self._began > LOAD_SECONDS:
            return False
        return any(
            each.stalled != "held" and (each.ended is None or each.ended >= since)
            for each in self._loads()
        )

    def held(self) -> Capture | None:
        return next((each for each in self._loads() if each.stalled == "held"), None)

    def explanation(self) -> str:
        """What the page lacks, for the end of an error's cause."""
        if held := self.held():
            return f"; rule {held.rule} holds {held.method} {held.target}"
        if load := next((each for each in self._loads() if each.pending), None):
            return f"; {load.method} {load.target} is still open"
        return ""

    def _loads(self) -> Iterable[Capture]:
        recent = {*self._earlier, *self._captures.all(since=self._cursor)}
        calls: Counter[tuple[str, str]] = Counter()
        last_ends: dict[tuple[str, str], float] = {}
        for capture in sorted(recent, key=lambda each: each.id):
            if capture.tab not in (None, self._tab.id):
                continue
            if capture.kind == "page" or capture.destination in _CODE:
                yield capture
            elif capture.kind == "api" and capture.tab:
                endpoint = capture.method, capture.target.partition("?")[0]
                is_read = capture.method == "GET"
                calls[endpoint] += capture.started > self._began
                repeats = calls[endpoint] > (MAX_READS if is_read else MAX_OTHER_CALLS)
                gap = capture.started - last_ends.get(endpoint, -AGAIN_SECONDS)
                is_long_poll = is_read and 0 <= gap < AGAIN_SECONDS
                is_old = capture.elapsed_ms > REPLY_SECONDS * 1000
                if capture.stalled or not (repeats or is_long_poll or is_old):
                    yield capture
                if capture.ended is not None and capture.elapsed_ms > LONG_POLL_SECONDS * 1000:
                    last_ends[endpoint] = capture.ended
