import pytest

from z1py.contract.origin import Origin
from z1py.core.rate import BURST_SECONDS, MessageRate
from z1py.core.traffic.captures import CaptureLog
from z1py.core.traffic.kinds import kind_of

APP = Origin("http", "localhost", 3001)


@pytest.fixture
def log():
    return CaptureLog(lambda: 0, 3, keeps_bodies=False)


def finish(log, target, kind):
    log.begin("GET", APP, target, [], kind).end()


def test_the_modules_of_a_page_load_do_not_flush_the_api_calls(log):
    finish(log, "/api/users", "api")
    for number in range(100):
        finish(log, f"/src/{number}.js", "asset")

    assert [capture.target for capture in log.all()][:2] == ["/api/users", "/src/97.js"]


def test_an_open_request_stays_however_many_come_after_it(log):
    held = log.begin("GET", APP, "/held", [], "api")
    for number in range(10):
        finish(log, f"/{number}", "api")

    assert log.all()[0] is held
    assert log.get(held.id) is held
    assert log.get(held.id + 1) is None


def test_no_body_is_kept_unless_asked_for(log):
    capture = log.begin("POST", APP, "/api", [], "api")
    capture.request.add(b"private")
    capture.end()

    assert (capture.request.size, capture.request.text()) == (7, None)


@pytest.mark.parametrize(
    ("target", "destination", "kind"),
    [
        ("/api/users", "empty", "api"),
        ("/data.json", "empty", "api"),
        ("/api/users", None, "api"),
        ("/main.js?t=1", None, "asset"),
        ("/@vite/client", "script", "asset"),
        ("/main.js.map", "empty", "asset"),
        ("/", "document", "page"),
    ],
)
def test_a_request_is_sorted_by_what_the_browser_wants_it_for(target, destination, kind):
    assert kind_of("GET", target, destination) == kind


def test_the_rate_limit_allows_a_burst_and_then_the_sustained_rate():
    now = [0]
    rate = MessageRate(100, lambda: now[0])

    assert not any(rate.take() for _ in range(100 * BURST_SECONDS))
    now[0] = 1
    assert not any(rate.take() for _ in range(100))
    assert rate.take() == pytest.approx(0.01)
