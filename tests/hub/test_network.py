import json

import pytest

from tests.harness.site import Site, as_json
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    site = Site()
    site.routes["/api/users"] = as_json(
        [{"name": "Ada", "token": "hunter2"}], Set_Cookie="a=hunter2"
    )
    with Z1Process(tmp_path_factory.mktemp("app"), site.port, "--bodies") as z1:
        yield z1
    site.close()


@pytest.fixture
def z1(proxy):
    proxy.reset()
    return proxy


def held(z1, count):
    """The ids of the waiting requests, once there are that many."""

    def waiting():
        ids = [each for rule in z1.value("rules")["rules"] for each in rule["waiting"]]
        return len(ids) == count and ids

    return until(waiting)


def test_observe_filters_by_method_path_status_and_cursor(z1, fetch):
    for method, path in [("GET", "/api/users"), ("POST", "/api/users?x=1"), ("GET", "/api/gone")]:
        fetch(z1, path, method).result()
    first = z1.requests()[0]["id"]

    def paths(**filters):
        return [f"{each['method']} {each['path']}" for each in z1.requests(**filters)]

    assert paths(method="post") == ["POST /api/users?x=1"]
    assert paths(path="GET /api/users") == ["GET /api/users"]
    assert paths(path=f"{z1.url}/api/gone") == ["GET /api/gone"]
    assert paths(status=404) == paths(status="4xx") == paths(status="failed") == ["GET /api/gone"]
    assert paths(since=first) == ["POST /api/users?x=1", "GET /api/gone"]
    assert z1.text("observe", n=1).splitlines()[-1].startswith("2 earlier requests not shown")


def test_an_asset_shows_only_if_it_failed_or_is_asked_for(z1, fetch):
    for path in ("/api/users", "/missing.png"):
        fetch(z1, path, headers={"Sec-Fetch-Dest": "image"}).result()

    assert [each["path"] for each in z1.requests()] == ["/missing.png"]
    assert len(z1.requests(assets=True)) == 2


def test_one_request_in_full_holds_its_bodies_and_no_secret(z1, fetch):
    headers = {"Authorization": "Bearer hunter2", "Content-Type": "application/json"}
    body = json.dumps({"email": "ada@example.com", "password": "hunter2"})
    fetch(z1, "/api/users?token=hunter2", "POST", body, headers).result()

    reply = z1.call("observe", id=until(lambda: z1.requests(status=200))[0]["id"])

    assert '{"email":"ada@example.com","password":"[redacted]"}' in reply.text
    assert '"name":"Ada"' in reply.text
    assert "hunter2" not in reply.text + json.dumps(reply.value)


def test_clearing_a_delay_releases_waiting_requests(z1, fetch):
    z1.call("inject", match="/api/users", action="delay", params={"ms": 30_000})
    pending = fetch(z1, "/api/users")
    held(z1, 1)
    assert "delayed by rule" in z1.text("observe")

    assert "1 request went on" in z1.text("clear")
    assert pending.result(20)[0] == 200


def test_an_expired_rule_lets_its_requests_go_and_is_mentioned_once(z1, fetch):
    z1.call("inject", match="/api/users", action="hold", ttl_ms=300)

    assert fetch(z1, "/api/users").result()[0] == 200

    assert "has expired" in until(lambda: z1.call("rules").notices)[0]
    assert z1.call("rules").notices == []


def test_held_requests_go_one_at_a_time_in_any_order(z1, fetch):
    z1.call("inject", match="/api/users", action="hold")
    first = fetch(z1, "/api/users?n=1")
    held(z1, 1)
    second = fetch(z1, "/api/users?n=2")

    z1.call("release", id=held(z1, 2)[1])

    assert second.result()[0] == 200
    assert not first.done()
    assert z1.text("release", match="/api/users").startswith("released 1 request; ended r")
    assert first.result()[0] == 200
    assert z1.text("rules") == "no rules"


def test_release_with_keep_holds_the_next_request_too(z1, fetch):
    z1.call("inject", match="/api/users", action="hold")
    first = fetch(z1, "/api/users")
    held(z1, 1)

    z1.call("release", keep=True)

    assert first.result()[0] == 200
    fetch(z1, "/api/users")
    assert held(z1, 1)


def test_six_stalled_requests_bring_a_warning(z1, fetch):
    z1.call("inject", match="/api/users", action="hold")
    for _ in range(6):
        fetch(z1, "/api/users")
    held(z1, 6)

    assert "6 connections" in z1.value("status")["warnings"][0]


def test_queued_rules_fail_twice_and_then_succeed(z1, fetch):
    z1.call("inject", match="/api/users", action="respond", params={"status": 500}, times=1)
    z1.call("inject", match="/api/users", action="drop", times=1)

    assert [fetch(z1, "/api/users").result()[0] for _ in range(3)] == [500, 503, 200]
    assert z1.text("rules") == "no rules"


def test_clear_takes_the_rule_that_was_named_and_says_what_stays(z1):
    for match in ("GET /api/users", "GET /api/users/7", "/api/orders"):
        last = z1.value("inject", match=match, action="drop")["rule"]["id"]

    assert z1.value("clear", match="/api/users")["remaining"] == ["GET /api/users/7", "/api/orders"]
    assert z1.value("clear", match=last)["remaining"] == ["GET /api/users/7"]
    assert z1.text("clear", match="/other") == "cleared 0 rules\nstill active: GET /api/users/7"
    assert z1.value("clear", match="/api")["count"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"action": "slow"}, "should be 'delay', 'respond'"),
        ({"action": "delay"}, "'ms' is required"),
        ({"action": "delay", "params": {"ms": 30_001}}, "less than or equal to 30000"),
        ({"action": "delay", "params": {"delay_ms": 5}}, "did you mean 'ms'"),
        ({"action": "drop", "ttl": 5}, "did you mean 'ttl_ms'"),
        ({"action": "drop", "when": {"querry": {}}}, "did you mean 'query'"),
        ({"action": "throttle", "params": {"kbps": 0}}, "greater than or equal to 1"),
        ({"action": "respond", "params": {"body": "x" * 524_289}}, "limit of 512 KB"),
        ({"action": "respond", "params": {"headers": {"a": "b\r\nc: d"}}}, "line break"),
        ({"action": "patch"}, "needs merge, status or headers"),
    ],
)
def test_an_invalid_rule_is_refused_in_one_line_and_replaces_nothing(z1, arguments, cause):
    z1.call("inject", match="/api", action="hold")

    error = z1.error("inject", match="/api", **arguments)

    assert error.code == "invalid_argument"
    assert cause in error.cause
    assert "\n" not in str(error)
    assert [rule["action"] for rule in z1.value("rules")["rules"]] == ["hold"]


def test_a_page_tool_with_no_tab_says_what_to_open(z1):
    assert str(z1.error("eval", code="1")) == (
        f"no_tab: no page is connected. Open {z1.url} or call z1_navigate."
    )
