import json

import pytest

from z1py.contract.origin import Origin
from z1py.core.conditions import Request
from z1py.core.matching import Address, Pattern
from z1py.core.sweep.emptying import NothingToEmpty, emptied
from z1py.core.sweep.endpoints import Endpoint, is_write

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
