import pytest

from z1py.contract.origin import Origin
from z1py.core.traffic.captures import CaptureLog
from z1py.page.tabs import Tab
from z1py.page.work import PageWork

APP = Origin.of("http://localhost:3000")


class Page:
    def __init__(self):
        self.now = 100.0
        self.log = CaptureLog(lambda: self.now, 100, keeps_bodies=False)

    def asks(self, target, method="GET", tab="t1"):
        capture = self.log.begin(method, APP, target, (), "api")
        capture.tab = tab
        return capture

    def loads(self, target, destination):
        capture = self.log.begin("GET", APP, target, (), "asset")
        capture.destination = destination
        return capture

    def action(self):
        return PageWork(self.log, Tab("t1", "key"))


@pytest.fixture
def page():
    return Page()


def test_a_module_is_work_until_it_has_come_or_for_thirty_seconds(page):
    module, _stuck = page.loads("/route.js", "script"), page.loads("/photo.png", "image")
    work = page.action()
    page.now += 20
    module.end()
    page.now += 1
    assert [work.goes_on(), work.goes_on()] == [True, False]

    page.loads("/slow.js", "script")
    page.now += 10
    assert not work.goes_on()
    assert work.explanation() == "; GET /slow.js is still open"


def test_streams_held_requests_and_other_tabs_are_no_work_but_a_delayed_request_is(page):
    page.asks("/events").become_event_stream()
    page.asks("/held").fall_under("r1", "held")
    page.asks("/elsewhere", tab="t2")
    work = page.action()
    assert not work.goes_on()

    page.asks("/delayed").fall_under("r2", "delayed")
    assert work.goes_on()


@pytest.mark.parametrize(("method", "counted"), [("GET", 2), ("POST", 4)])
def test_polling_soon_stops_counting(page, method, counted):
    work = page.action()
    answers = []
    for tick in range(6):
        page.now += 0.5
        page.asks(f"/api/status?at={tick}", method).end()
        page.now += 0.1
        answers.append(work.goes_on())

    assert answers == [True] * counted + [False] * (6 - counted)


def test_a_long_poll_is_no_work(page):
    first = page.asks("/poll?n=1")
    page.now += 16
    assert not page.action().goes_on()

    first.end()
    page.now += 0.01
    page.asks("/poll?n=2")
    assert not page.action().goes_on()
