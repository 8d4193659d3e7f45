"""Faults that pass for right, and right pages that pass for faulty."""

from contextlib import closing

import pytest

from tests.harness.mishaps import writes
from tests.harness.obstacles import faults_in, obstacles
from tests.harness.site import Site
from tests.harness.z1_process import Z1Process

pytestmark = pytest.mark.timeout(300)


def failing(request, verdict, states=("error", "offline")):
    return {f"{request} {state} {verdict}" for state in states}


READ = ("error", "offline", "malformed")
VERDICTS = {
    "no-waiting": failing("POST /api/payments", "false_success")
    | {"POST /api/payments repeat duplicate"},
    "both-messages": failing("POST /api/plants", "false_success"),
    "root-boundary": failing("GET /api/story", "crashed", READ) | {"GET /api/story loading blank"},
    "only-confirms": {"DELETE /api/plants/:id loading silent"},
    "old-rows": failing("GET /api/search", "silent", READ),
    "fallback-avatar": failing("GET /api/story", "silent", READ),
    "no-comments": failing("GET /api/comments", "silent", READ),
    "focus-class": set(),
    "delete-account": set(),
    "claps": set(),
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
