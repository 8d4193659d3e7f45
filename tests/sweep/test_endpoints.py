import json

import pytest

from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern
from z1py.sweep.endpoints import RecordIds
from z1py.sweep.traffic.sent_log import describe

APP = Origin("http", "localhost", 3001)


def request(method, target="/graphql", body=None):
    return Request(Address.of(method, APP, target), {}, json.dumps(body).encode())


@pytest.mark.parametrize("target", ["/api/users/7/posts?page=2", "/api/Zo%C3%AB/a%2Fb", "/"])
def test_an_endpoints_label_is_a_match_for_its_requests(target):
    sent = request("GET", target)

    assert Pattern.parse(RecordIds().asked_for(sent).label(), exact=True).matches(sent.address)


@pytest.mark.parametrize(
    "record_id",
    [
        *("7", "550e8400-e29b-41d4-a716-446655440000", "507f1f77bcf86cd799439011"),
        *("01ARZ3NDEKTSV4RRFFQ69G5FAV", "cjld2cjxh0000qzrmn831i7rn", "V1StGXR8_Z5jdHi6B-myT"),
        *("cus_NffrFeUfNV2Hib9x", "ORD-20417", "ada@example.test", "2026-01-31"),
    ],
)
def test_an_id_is_known_by_its_shape(record_id):
    sent = request("GET", f"/api/v2/orders/{record_id}/lines")

    assert RecordIds().asked_for(sent).label() == "GET /api/v2/orders/:id/lines"


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("/api/articles/how-to-train", "/api/articles/:id"),
        ("/api/profiles/ada/follow", "/api/profiles/:id/follow"),
        ("/api/user/uBmeaz", "/api/user/:id"),
        ("/api/articles/feed", "/api/articles/feed"),
        ("/api/users", "/api/users"),
        ("/api/admin/users", "/api/admin/users"),
        ("/v1beta2/oauth2/i18n/2fa/sha256", "/v1beta2/oauth2/i18n/2fa/sha256"),
    ],
)
def test_an_id_of_any_shape_is_known_once_a_reply_has_named_it(target, label):
    ids = RecordIds()
    ids.learn({"slug": "how-to-train", "author": {"username": "ada"}, "ownerId": "uBmeaz"})
    ids.learn([{"id": "users", "title": "feed"}])

    assert ids.asked_for(request("GET", target)).label() == f"GET {label}"


@pytest.mark.parametrize(
    ("url", "page"), [("/", "/"), ("/orders/7/", "/orders/:id"), ("/#/o/7?tab=1", "/#/o/:id")]
)
def test_a_page_is_named_without_its_ids(url, page):
    assert RecordIds().page(url) == page


@pytest.mark.parametrize("token", ["eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln", "xKqzRwbTyLmPvNcEdHsG"])
def test_a_token_is_an_id_and_a_calls_shown_name_still_matches_it(token):
    sent = request("DELETE", f"/api/tokens/{token}")
    name = describe(sent, 0, is_write=False).name

    assert RecordIds().page(f"/#/magic/{token}") == "/#/magic/:id"
    assert name == "DELETE /api/tokens/[redacted]"
    assert Pattern.parse(name).matches(sent.address)
    shown = request(*name.split()).address
    assert Pattern.parse(f"/api/tokens/{token}").matches(shown)
