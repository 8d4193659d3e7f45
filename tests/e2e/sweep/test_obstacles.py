"""Faults that are hard to reach or pass for right, and right pages that pass for faulty."""

from contextlib import closing

import pytest

from tests.harness.mishaps import FAILURES, REFUSALS, writes
from tests.harness.obstacles import faults_in, obstacles
from tests.harness.site import Site
from tests.harness.z1_process import Z1Process

pytestmark = pytest.mark.timeout(300)


def failing(request, verdict, states=("error", "offline")):
    return {f"{request} {state} {verdict}" for state in states}


SAVED = failing("POST /api/plants", "false_success")
BEHIND_OBSTACLES = {
    **dict.fromkeys(("cookie-layer", "tour", "calendar", "rows", "strict-form"), SAVED),
    "upload": failing("POST /api/imports", "false_success"),
    "on-scroll": failing("GET /api/related", "stuck"),
    "filter": failing("GET /api/ferns", "stuck"),
    "add-and-edit": SAVED | failing("PUT /api/plants/:id", "false_success"),
    "two-dialogs": failing("POST /api/remarks", "false_success")
    | failing("PATCH /api/beds/:id", "false_success"),
    "shared-read": failing("GET /api/plants", "stuck"),
    "wizard": failing("POST /api/plans", "false_success"),
    "cart": failing("POST /api/orders", "false_success"),
}
VERDICTS = {
    "no-waiting": failing("POST /api/payments", "false_success", REFUSALS)
    | {"POST /api/payments repeat duplicate"},
    "both-messages": failing("POST /api/plants", "false_success", REFUSALS),
    "root-boundary": failing("GET /api/story", "crashed", FAILURES)
    | {"GET /api/story loading blank"},
    "only-confirms": {"DELETE /api/plants/:id loading silent"},
    "old-rows": failing("GET /api/search", "silent", FAILURES),
    "fallback-avatar": failing("GET /api/story", "silent", FAILURES),
    "no-comments": failing("GET /api/comments", "silent", FAILURES),
    "focus-class": set(),
    "delete-account": set(),
    "claps": set(),
    "search-button": set(),
    "counted-in-a-header": set(),
}


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    with closing(Site()) as site, Z1Process(tmp_path_factory.mktemp("garden"), site.port) as z1:
        site.routes = obstacles()
        yield site, z1


@pytest.mark.parametrize("page", VERDICTS)
def test_a_page_gets_its_verdicts(garden, page):
    site, z1 = garden

    reply = z1.call("sweep", scope="app", url=f"/{page}")

    assert faults_in(reply.value) == VERDICTS[page], reply.text
    assert writes(site) == []


def failures(z1, page, **arguments):
    return z1.call("sweep", scope="app", url=f"/{page}", states=["error", "offline"], **arguments)


@pytest.mark.parametrize("page", BEHIND_OBSTACLES)
def test_a_fault_is_found_behind_an_obstacle(garden, page):
    site, z1 = garden

    reply = failures(z1, page)

    assert faults_in(reply.value) == BEHIND_OBSTACLES[page], reply.text
    assert writes(site) == []


def test_a_field_that_takes_nothing_is_named_with_the_apps_own_words(garden):
    error = garden[1].error("sweep", scope="page", url="/impossible-form")

    assert "its Voucher field refused the value: No such voucher" in error.cause


def test_a_page_is_swept_in_one_language(garden):
    assert failures(garden[1], "languages").value["pages"] == ["/languages", "/de/shop", "/de/help"]


def test_the_gap_names_the_one_write_that_opens_a_checkout(garden):
    site, z1 = garden

    closed = z1.call("sweep", scope="app", url="/checkout")
    opened = failures(z1, "checkout", allow_writes=["POST /api/orders"])
    written = writes(site)
    site.seen.clear()

    assert "it needs the real reply: --allow-write 'POST /api/orders'" in closed.text
    assert faults_in(opened.value) == failing("POST /api/payments/t-19", "false_success"), (
        opened.text
    )
    assert written == ["POST /api/orders"]
