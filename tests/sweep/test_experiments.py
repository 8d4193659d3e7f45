import json
from dataclasses import replace
from typing import get_args

import pytest

from tests.harness.visits import visit
from z1py.contract.origin import Origin
from z1py.contract.sweep_results import State
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.checks import checks
from z1py.sweep.emptying import emptied
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.experiments import Trait, experiments
from z1py.sweep.judging.verdicts import judge
from z1py.sweep.traffic.answers import obstacle_to
from z1py.sweep.traffic.recording import Recorded


def test_every_state_that_a_caller_can_name_has_its_experiment():
    assert {*experiments(), "healthy"} == set(get_args(State))  # That one forces nothing.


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


def test_one_call_of_a_batch_keeps_its_envelope():
    assert emptied({"result": {"data": {"json": [1]}}}) == {"result": {"data": {"json": []}}}
    assert emptied([{"id": 1, "data": [2]}]) == []


@pytest.mark.parametrize(
    ("state", "status", "body", "obstacle"),
    [
        ("empty", 200, b'{"user": {"name": "Ada"}}', "the reply has no list"),
        ("empty", 200, b"Ada", "the reply is not JSON"),
        ("empty", None, b"", "needs the real reply: pass allow_writes"),
        ("empty", 200, b'\xef\xbb\xbf{"user": {"roles": [1]}}', None),
        ("malformed", 200, b"Ada", "the reply is not JSON"),
        ("malformed", None, b"", "its reply is not known to be JSON"),
    ],
)
def test_a_state_that_cannot_be_forced_says_why(state, status, body, obstacle):
    request = Request(Address.of("GET", Origin.of("http://localhost"), "/api/user"), {}, None)
    healthy = Recorded(request, None, False, 0, None, status=status, body=bytearray(body))

    assert obstacle_to(experiments()[state], healthy, is_reply_used=True) == obstacle


@pytest.mark.parametrize("state", experiments())
def test_every_state_has_a_check(state):
    assert any(check.judges(state) for check in checks())


@pytest.mark.parametrize(
    ("traits", "verdict"), [(Trait.FAILED, "stuck"), (Trait.SESSION_ENDED, "unsure")]
)
def test_a_new_state_is_judged_by_its_traits_and_never_passes_unjudged(
    monkeypatch, traits, verdict
):
    new = replace(experiments()["error"], state="teapot", traits=traits)
    monkeypatch.setitem(experiments(), "teapot", new)
    forced = {"loading": visit("h1>Plants", ".ring"), "teapot": visit("h1>Plants", ".ring")}
    evidence = Evidence.model_construct(healthy=[visit("h1>Plants", "li>Fern")], forced=forced)

    assert judge(evidence, "teapot").verdict == verdict


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/graphql", {"errors": [{"message": "PersistedQueryNotFound"}]}),
        ("/_serverFn/abc", {"t": 10, "i": 0, "p": {"k": ["result"], "v": [{"t": 0, "s": 7}]}}),
    ],
)
def test_a_protocols_own_lists_are_not_emptied(path, body):
    query = b'{"extensions": {"persistedQuery": {"sha256Hash": "abc"}}, "operationName": "Beds"}'
    address = Address.of("POST", Origin.of("http://localhost"), path)
    request = Request(address, {"content-type": "application/json"}, query)
    reply = bytearray(json.dumps(body).encode())
    healthy = Recorded(request, None, False, 0, None, status=200, body=reply, is_complete=True)

    assert obstacle_to(experiments()["empty"], healthy, is_reply_used=True)
