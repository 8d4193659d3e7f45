import json

import pytest

from z1py.contract.origin import Origin
from z1py.core.captures import CaptureLog
from z1py.core.conditions import Request
from z1py.core.matching import Address, Pattern
from z1py.core.sweep.emptying import NothingToEmpty, emptied
from z1py.core.sweep.endpoints import Endpoint, is_write
from z1py.core.sweep.traffic import SweepTraffic

APP = Origin("http", "localhost", 3001)


def request(method, target="/graphql", body=None):
    return Request(Address.of(method, APP, target), {}, json.dumps(body).encode())


def test_emptying_keeps_the_shape_and_makes_the_paging_agree():
    page = {"edges": [1], "totalCount": 9, "pageInfo": {"hasNextPage": True, "endCursor": "x"}}

    assert emptied({"data": page, "page": 2, "ok": True, "discount": 5}) == {
        "data": {
            "edges": [],
            "totalCount": 0,
            "pageInfo": {"hasNextPage": False, "endCursor": None},
        },
        "page": 2,
        "ok": True,
        "discount": 5,
    }


def test_a_reply_without_a_list_cannot_be_emptied():
    with pytest.raises(NothingToEmpty):
        emptied({"user": {"name": "Ada"}})


@pytest.mark.parametrize(
    ("method", "body", "expected"),
    [
        ("GET", None, False),
        ("POST", {"query": "query Users { users }"}, False),
        ("POST", {"query": "# the list\n{ users }"}, False),
        ("POST", [{"query": "{ a }"}, {"query": "query B($id: ID) { b }"}], False),
        ("POST", {"query": "mutation { rename }"}, True),
        ("POST", {"query": "query A { a } mutation B { b }", "operationName": "B"}, True),
        ("POST", {"query": "fragment F on U { id } # note\nmutation { b }"}, True),
        ("POST", [{"query": "{ a }"}, {"query": "mutation { b }"}], True),
        ("POST", {"query": "DELETE FROM users"}, True),
        ("POST", {"operationName": "Persisted"}, True),
        ("POST", [], True),
        ("DELETE", {"query": "{ a }"}, True),
    ],
)
def test_only_what_is_surely_a_read_is_not_a_write(method, body, expected):
    assert is_write(request(method, body=body)) is expected


@pytest.mark.parametrize("target", ["/api/users/7/posts?page=2", "/api/Zo%C3%AB/a%2Fb", "/"])
def test_an_endpoints_label_is_a_match_for_its_requests(target):
    sent = request("GET", target)

    assert Pattern.parse(Endpoint.asked_for(sent).label(), exact=True).matches(sent.address)


USERS = Endpoint.asked_for(request("GET", "/api/users"))


@pytest.fixture
def traffic():
    return SweepTraffic(None, has_trigger=False, allow_writes=False)


def send(traffic, method, target):
    capture = CaptureLog(lambda: 0, 1, keeps_bodies=False).begin(method, APP, target, (), "api")
    traffic.rule_for(request(method, target), capture, None)
    return capture


@pytest.mark.parametrize("subject", [None, USERS])
def test_another_pages_request_does_not_start_a_visit(traffic, subject):
    send(traffic, "POST", "/beacon")
    send(traffic, "GET", "/api/users")
    traffic.note_unreported({send(traffic, "GET", "/api/users")})
    traffic.begin_visit(subject, subject and "error")

    send(traffic, "POST", "/beacon")
    send(traffic, "GET", "/api/users")

    assert not traffic.has_started(set())
    assert traffic.has_started({send(traffic, "GET", "/api/users")})


def test_a_request_that_no_page_reports_starts_a_visit_if_the_healthy_one_sent_it_so(traffic):
    send(traffic, "GET", "/api/users")
    traffic.note_unreported(set())
    traffic.begin_visit(USERS, "error")
    assert not traffic.has_started({send(traffic, "GET", "/api/teams")})

    send(traffic, "GET", "/api/users")

    assert traffic.has_started(set())
