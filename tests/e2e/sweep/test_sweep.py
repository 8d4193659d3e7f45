"""The sweep on a real dev server: triggers, writes, matches and mocks."""

import json
import re
import urllib.request
from functools import partial

import pytest

from tests.harness.apps import APPS, TEAM, running_app
from tests.harness.chromium import open_tab
from tests.harness.mcp_client import mcp_agent
from tests.harness.waiting import until
from tests.harness.z1_process import run_z1


@pytest.fixture(scope="module")
def app():
    with running_app(APPS / "vite-react19", APPS / "sweep") as z1:
        yield z1


@pytest.fixture
def z1(app):
    app.reset()
    writes(app)
    return app


def writes(z1):
    """The writes that have reached the server since the last look."""
    with urllib.request.urlopen(f"http://localhost:{z1.target_port}/writes") as reply:
        return json.load(reply)


def verdicts(z1, **arguments):
    results = z1.value("sweep", timeout_ms=60_000, **arguments)["results"]
    return {each["state"]: each["verdict"] for each in results}


def test_no_write_of_the_trigger_reaches_the_server_but_a_token_refresh_does(z1):
    found = verdicts(z1, url="/writes/Save", trigger="text=Save", match="POST /api/save")

    assert found == dict.fromkeys(found, "ok") | {
        "empty": "skipped",
        "malformed": "skipped",
        "offline": "duplicate",  # It tries again by itself.
        "repeat": "duplicate",
    }
    assert writes(z1) == ["/api/refresh"]


def test_a_save_that_fails_without_a_word_is_silent(z1):
    found = verdicts(z1, url="/writes/SaveQuietly", trigger="text=Save", states=["error"])

    assert found == {"error": "silent"}
    assert writes(z1) == []


def test_a_graphql_mutation_is_a_write(z1):
    swept = z1.value("sweep", url="/writes/Mutation", trigger="text=Save", states=["loading"])

    assert swept["results"][0]["endpoint"] == "POST /graphql#Rename"
    assert writes(z1) == []


def test_a_request_that_follows_a_write_is_swept_without_that_write(z1):
    sweep = {"url": "/writes/SaveThenLoad", "trigger": "text=Save", "match": "GET /api/users"}

    assert verdicts(z1, **sweep, states=["error"]) == {"error": "ok"}
    assert writes(z1) == []
    assert verdicts(z1, **sweep, states=["error"], allow_writes=True) == {"error": "ok"}
    assert "/api/save" in writes(z1)


def test_an_app_cannot_save_the_emptied_reply(z1):
    assert verdicts(z1, url="/writes/SavesWhatItIsTold", states=["empty"]) == {"empty": "ok"}
    assert writes(z1) == []


def test_every_endpoint_of_a_page_is_swept_and_judged_by_itself(z1):
    results = z1.value("sweep", url="/correct/Two", states=["error", "unauthorized"])["results"]

    assert {(r["endpoint"], r["state"], r["verdict"]) for r in results} == {
        ("GET /api/users", "error", "ok"),
        ("GET /api/users", "unauthorized", "ok"),
        ("GET /api/teams", "error", "stuck"),
        ("GET /api/teams", "unauthorized", "stuck"),
    }


@pytest.mark.parametrize("case", ["LongPoll", "RestartedLongPoll"])
def test_a_long_poll_is_skipped_and_holds_up_nothing_else(z1, case):
    results = z1.value("sweep", url=f"/correct/{case}", states=["error"], timeout_ms=4000)[
        "results"
    ]

    assert {r["endpoint"]: r["verdict"] for r in results} == {
        "GET /api/long-poll": "skipped",
        "GET /api/users": "ok",
    }


def test_a_long_poll_that_waits_in_the_browser_behind_another_tabs_holds_up_nothing(browser, z1):
    open_tab(browser, z1, "/correct/LongPoll")
    until(lambda: z1.requests(path="/api/long-poll", status="pending"))
    open_tab(browser, z1, "/correct/LongPoll")

    swept = z1.value("sweep", match="/api/users", states=["error"], timeout_ms=4000)

    assert [result["verdict"] for result in swept["results"]] == ["ok"]


def test_another_tabs_request_is_not_taken_for_one_that_the_page_never_sends_again(browser, z1):
    open_tab(browser, z1, "/correct/Polling")
    open_tab(browser, z1, "/")

    error = z1.error("sweep", url="/correct/AsksOnce", states=["empty"], timeout_ms=2000)

    assert error.code == "not_reached"
    assert error.cause.endswith("for GET /api/users: the page did not send it again")


def test_the_place_is_that_of_the_swept_pages_request_and_not_of_the_last_pages(browser, z1):
    open_tab(browser, z1, "/correct/AsksAsItLeaves").get_by_text("Ada").wait_for()

    [result] = z1.value("sweep", states=["empty"])["results"]

    assert result["source"].startswith("src/shared.jsx:")


def test_a_match_that_the_page_never_sends_lists_what_it_does_send(z1):
    error = z1.error("sweep", url="/correct/Plain", match="/api/people")

    assert error.code == "not_found"
    assert "it sent GET /api/users" in error.cause


def test_a_mock_stands_in_for_the_server_and_other_rules_wait(z1):
    z1.call("inject", match="/api", action="respond", params={"body": [{"id": 1, "name": "Mock"}]})
    z1.call("navigate", url="/faulty/FirstOfNone")
    until(lambda: len(z1.requests(path="/api/users")) == 2)  # StrictMode sends it twice.
    z1.call("inject", match="/api/users", action="drop", times=5)

    assert verdicts(z1, states=["empty", "error"]) == {"empty": "blank", "error": "ok"}
    assert [(r["action"], r["hits"] > 0) for r in z1.value("rules")["rules"]] == [
        ("drop", False),
        ("respond", True),
    ]


def test_the_developers_tab_stays_on_its_own_url(browser, z1):
    page = open_tab(browser, z1, "/correct/RedirectsOnError?token=abc123#top")
    url = page.url

    assert verdicts(z1, states=["error"]) == {"error": "ok"}

    assert page.url == url
    assert page.locator("li").all_inner_texts() == ["Ada", "Alan"]
    assert z1.text("rules") == "no rules"


def test_the_developers_tab_is_kept_from_following_a_401_to_the_sign_in_site(browser, z1):
    page = open_tab(browser, z1, "/correct/LeavesOnError")
    url = page.url

    [result] = z1.value("sweep", states=["unauthorized"])["results"]

    sign_in = f"http://localhost:{z1.target_port}/sign-in"
    assert (result["verdict"], result["shown"]) == ("ok", "leads to signing in")
    assert page.url == url
    page.evaluate("(url) => location.assign(url)", sign_in)
    page.wait_for_url("**/sign-in")


def test_a_page_that_only_a_forced_state_leads_to_is_not_asked_for(z1):
    [result] = z1.value("sweep", url="/correct/IsSentAwayOnError", states=["offline"])["results"]

    assert (result["verdict"], result["shown"]) == ("ok", "leaves for /to-sign-in")


def test_progress_is_reported_and_a_cancelled_sweep_leaves_nothing_behind(browser, z1):
    page = open_tab(browser, z1, "/correct/Plain")
    steps = []

    async def note(done, total, doing):
        steps.append(doing)

    with mcp_agent(z1.project) as agent:
        sweep = partial(agent.client.call_tool, "z1_sweep", {}, progress_callback=note)
        running = agent.portal.start_task_soon(sweep)
        until(lambda: "GET /api/users: loading" in steps)

        running.cancel()

        until(lambda: any(e["outcome"] == "cancelled" for e in z1.value("audit")["entries"]))
    assert page.locator("li").all_inner_texts() == ["Ada", "Alan"]
    assert z1.eval("(await fetch('/api/users')).status") == 200


def test_a_first_sweep_of_the_demo_finds_the_orders_and_writes_a_report(browser):
    with running_app(TEAM) as z1:
        result = run_z1("sweep", "--json", "--report", "sweep.html", cwd=z1.project)
        page = browser.new_page()
        page.goto((z1.project / "sweep.html").as_uri())

        assert result.returncode == 1, result.stderr
        findings = [r for r in json.loads(result.stdout)["results"] if r["verdict"] != "ok"]
        assert {(r["endpoint"], r["component"], r["verdict"]) for r in findings} == {
            ("GET /api/orders", "Orders", "silent"),
            ("GET /api/users", "UserList", "garbled"),
        }
        # Each of the 17 states, and two pictures for each of two problems.
        assert page.evaluate("[...document.images].filter((e) => e.naturalWidth).length") == 21
        command = page.locator(".command").last.inner_text()
        assert re.fullmatch(r"z1 sweep --only \w{6} --url /", command)
        assert run_z1("sweep", "GET /api/users", "--state", "error", cwd=z1.project).returncode == 0
