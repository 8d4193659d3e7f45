"""Odd data, sessions, typing, streams and sockets."""

from contextlib import closing

import pytest

from tests.harness.exported import outcomes_of
from tests.harness.hardships import VERDICTS, hardships
from tests.harness.mishaps import findings_by_page, writes
from tests.harness.site import Site
from tests.harness.z1_process import Z1Process, run_z1

pytestmark = pytest.mark.timeout(300)


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garden")
    with closing(Site()) as site, hardships() as routes, Z1Process(folder, site.port) as z1:
        site.routes |= routes
        yield site, z1, z1.call("sweep", scope="app", url="/")


def problem_on(reply, page):
    return next(e["problem"] for e in reply.value["results"] if e["page"] == page and e["rank"])


def test_each_page_gets_its_verdict_and_the_server_no_write(garden):
    site, _, reply = garden

    assert findings_by_page(reply.value) == VERDICTS, reply.text
    assert writes(site) == []


def test_no_fixed_page_gets_any(garden):
    reply = garden[1].call("sweep", scope="app", url="/?fixed")

    assert len(reply.value["pages"]) == len(VERDICTS) + 1
    assert findings_by_page(reply.value) == {}, reply.text


def test_the_field_is_named(garden):
    titles = {each["id"]: each["title"] for each in garden[2].value["problems"]}

    named = [titles[problem_on(garden[2], page)] for page in ("/null-record", "/null-text")]

    assert [each.rpartition(" ")[2] for each in named] == ["(keeper)", "(note)"]


def test_each_kind_is_repeated_and_exported(garden):
    site, z1, reply = garden
    pages = ("/null-text", "/long-name", "/still-listed", "/dead-button", "/retry-button")
    pages += ("/early", "/autosave", "/socket", "/lost-subscription", "/eager-socket")
    ids = {page: problem_on(reply, page) for page in (*pages, "/lazy-code")}
    export = ("export", "playwright", "-", "--finding")
    specs = {f"{e[1:]}.spec.ts": run_z1(*export, ids[e], cwd=z1.project).stdout for e in pages}
    script = site.routes["/pages.js"]

    def standings():
        return set(z1.value("sweep", only=[*ids.values()])["notes"]), outcomes_of(specs)

    faulty, before = standings(), script.body
    script.body = before.replace('location.search.includes("fixed")', "true")
    mended, script.body = standings(), before

    assert faulty == ({f"{e} is not fixed" for e in ids.values()}, dict.fromkeys(specs, "fails"))
    assert mended == ({f"{e} is fixed" for e in ids.values()}, dict.fromkeys(specs, "passes"))
