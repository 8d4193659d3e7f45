"""What a lane's page must know before its first script runs, as headers of the page itself."""

import secrets

from z1py.proxy.messages import Headers
from z1py.sweep.traffic.traffic import Traffic

# It forbids nothing. Its reports tell the page what code is on its way: see inject/lane/code.ts.
_POLICY = b"script-src-elem 'unsafe-inline' z1.invalid; style-src-elem 'unsafe-inline'"
_NEVER = 1000


def page_headers(traffic: Traffic) -> Headers:
    # A real write must not get an id that an earlier one has had.
    seed = secrets.randbits(31) if traffic.policy.guard.may_write else 0
    # From which of the document's steps on it finds the lines of its requests.
    is_before_its_step = traffic.step < traffic.policy.recording.first_step
    lines = int(is_before_its_step) if traffic.is_first else _NEVER
    told = f"z1-seed;desc={seed}, z1-lines;desc={lines}"
    return [(b"Content-Security-Policy-Report-Only", _POLICY), (b"Server-Timing", told.encode())]
