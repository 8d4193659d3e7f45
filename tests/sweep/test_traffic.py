import time

import pytest

from z1py.contract.browser_state import BrowserState
from z1py.contract.origin import Origin
from z1py.core.rules.book import RuleBook
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern
from z1py.core.traffic.captures import CaptureLog
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.experiments import experiments
from z1py.sweep.safety.guard import Guard
from z1py.sweep.traffic.forcing import Forcing, StormLimit
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded, Recording
from z1py.sweep.traffic.traffic import Traffic

APP = Origin("http", "localhost", 3000)


def visit_after(calls, match=None, *, is_recorded=True):
    """A healthy visit of a page that has made these calls, each from its side."""
    log = CaptureLog(time.monotonic, 10, keeps_bodies=False)
    page = log.begin("GET", APP, "/", (), "page")
    captures = [page] + [
        log.begin("GET", APP, path, (), "api", page if side == "server" else None)
        for path, side in calls.items()
    ]
    requests = [Recorded(Request(each.address, {}), each, False, 0, None) for each in captures]
    recording = Recording(requests, is_finished=is_recorded)
    endpoint = match and Endpoint(Pattern.parse(match))
    start, mocks = BrowserState(url=f"{APP}/"), RuleBook(time.monotonic)
    return Traffic(Policy(start, recording, mocks, endpoint, Guard(), seconds=5))


@pytest.mark.parametrize(
    ("calls", "match", "waits"),
    [
        ({"/todos": "browser"}, None, True),
        ({"/todos": "server"}, None, False),
        ({"/todos": "server", "/me": "browser"}, None, True),
        ({"/todos": "server", "/me": "browser"}, "/todos", False),
        ({"/todos": "server", "/me": "browser"}, "/me", True),
    ],
)
def test_a_replayed_page_is_not_awaited_for_a_call_that_only_its_server_makes(calls, match, waits):
    assert visit_after(calls, match).has_started is not waits


def test_the_first_visit_waits_for_a_call_from_either_side():
    assert not visit_after({}, is_recorded=False).has_started


@pytest.mark.parametrize(("usual", "polls"), [(1, 0), (2, 0), (2, 3)])
def test_a_read_beside_the_end_of_a_session_is_answered_as_often_as_it_left_with_it(usual, polls):
    teams, users = (Request(Address.of("GET", APP, path), {}) for path in ("/teams", "/users"))
    healthy = {Endpoint(Pattern.parse("/teams")): Recorded(teams, None, False, 0, None)}
    alike = [
        Recorded(users, None, False, 0, None, is_late=n >= usual) for n in range(usual + polls)
    ]
    forcing = Forcing(experiments()["unauthorized"], healthy, StormLimit.beside([]))
    forcing.count = 1  # The forced read has arrived first.

    refused = [forcing.refuses(users, alike) for _ in range(usual + 1)]

    assert refused == [False] * usual + [True]
