"""A sweep of the whole app, as CI and an agent run it."""

import json
import os
import re
import signal
import stat
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from itertools import filterfalse
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml

from tests.harness.apps import APPS, ROOT, npm_install
from tests.harness.chromium import open_tab
from tests.harness.mcp_client import mcp_agent
from tests.harness.mishaps import findings_by_page
from tests.harness.site import Reply, Site, as_json, html
from tests.harness.small_pages import APP_SCRIPT, scripted
from tests.harness.waiting import until
from tests.harness.z1_process import Z1, Z1Process, run_z1

NAV = '<nav><a href="/">Home</a> <a href="/orders">Orders</a> <a href="/team">Team</a></nav>'
ERROR = ("--state", "error")
APP = ("sweep", "--scope", "app", "--url", "/", *ERROR)


def page(script="", body=""):
    return scripted(script, NAV + body)


@pytest.fixture(autouse=True)
def shop(site):
    site.routes |= {
        **APP_SCRIPT,
        "/": page(),
        "/orders": page('careless("/api/orders")'),
        "/team": page('careless("/api/team")'),
        "/api/orders": as_json(["Seeds"]),
        "/api/team": as_json(["Ada"]),
    }


def test_pages_are_found_by_links_and_buttons_and_each_is_swept_once(z1, site):
    slugs = ("first-post", "second-post", "third-post")
    posts = "".join(f'<li><a href="/blog/{each}">{each}</a></li>' for each in slugs)
    layout = '<script src="/layout.js" defer></script>'
    site.routes |= {f"/blog/{each}": page(body=layout) for each in slugs}
    site.routes |= {
        f"/days/{day}": page(body=f'<a href="/days/{day + 1}">Next</a>') for day in range(99)
    }
    site.routes |= {
        "/layout.js": Reply(
            'careful("/api/me", document.querySelector("nav").appendChild(part()))',
            headers={"Content-Type": "text/javascript"},
        ),
        "/api/me": as_json(["Me"]),
        "/": page(
            body=f"""{layout}<ul>{posts}</ul><a href="/days/1">Calendar</a>
              <a href="/admin">Admin</a>
            <a href="/private/keys">Keys</a> <a href="/bye">Abmelden</a>
              <a href="/orders/7/cancel">x</a>
            <a href="/terms.pdf">Terms</a> <a href="http://localhost:1/">Elsewhere</a>
            <button onclick="location = '/hidden'">More</button>"""
        ),
        "/hidden": page(body=layout),
        "/admin": Reply(status=302, headers={"Location": "/"}),
    }

    swept = z1.value(
        "sweep", scope="app", url="/", states=["error"], exclude=["/private", "GET /api/team"]
    )

    assert swept["pages"] == ["/", "/orders", "/team", "/blog/:id", "/days/:id", "/hidden"]
    assert [each["endpoint"] for each in swept["results"]] == ["GET /api/me", "GET /api/orders"]
    assert {each["page"]: each["reason"] for each in swept["not_reached"]} == {
        "/admin": "it leads to /",
        "/bye": "it signs out",
        "/orders/:id/cancel": "it may change data",
        "/private/keys": "excluded",
    }
    assert {"/bye", "/orders/7/cancel", "/private/keys", "/days/4"}.isdisjoint(
        s.path for s in site.seen
    )


def test_at_its_limit_of_pages_it_says_what_is_left(z1):
    text = z1.text("sweep", scope="app", url="/", states=["error"], max_pages=2)

    assert "Not reached: /team (the sweep stops after 2 pages)." in text


def test_shards_together_cover_what_one_run_does(z1):
    def ids(**shard):
        swept = z1.value("sweep", scope="app", url="/", states=["empty"], **shard)
        return [each["id"] for each in swept["results"]]

    assert sorted(ids(shard="1/2") + ids(shard="2/2")) == sorted(ids())


def test_only_findings_outside_the_baseline_fail_the_run(browser, z1, site, tmp_path):
    baseline = tmp_path / "baseline.json"
    gate = partial(run_z1, *APP, "--baseline", baseline, cwd=z1.project)
    outputs = [f"--{name}={tmp_path / name}.out" for name in ("junit", "sarif")]

    stuck = 'out.textContent = "One moment"; get("/api/{}").then(show(out), () => {{}})'
    site.routes["/orders"] = page(stuck.format("orders"), "<p id=out></p>")
    assert gate("--update-baseline").returncode == 0
    site.routes["/orders"] = page(
        'careful("/api/orders");\n' + stuck.format("<b>"), "<p id=out></p>"
    )
    site.routes["/api/%3Cb%3E"] = as_json(["<script>"])
    run = gate(*outputs, "--report", tmp_path / "report.html")

    assert run.returncode == 1, run.stderr
    assert run.stdout.splitlines()[0].endswith("1 known, 1 fixed")
    assert run.stdout.startswith("1 new problem")
    suites = ElementTree.parse(tmp_path / "junit.out").getroot()
    assert [suites.get(name) for name in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    sarif = json.loads((tmp_path / "sarif.out").read_text())
    npm_install(APPS / "playwright")
    [schema] = (APPS / "playwright/node_modules/@microsoft/jest-sarif/lib/schemas").glob(
        "sarif*.json"
    )
    jsonschema.validate(sarif, json.loads(schema.read_text(encoding="utf-8-sig")))
    [alert] = sarif["runs"][0]["results"]
    assert f"[{alert['partialFingerprints']['primaryLocationLineHash']}]" in run.stdout
    report = browser.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    assert report.locator("h2").all_inner_texts()[:3] == ["To fix, worst first", "Known", "Fixed"]
    assert report.locator("figcaption").all_inner_texts()[:2] == [
        "The healthy page",
        "/orders in the state error",
    ]
    report.set_viewport_size({"width": 360, "height": 700})
    overflows = (
        "[...document.querySelectorAll('html, .card')].some((e) => e.scrollWidth > e.clientWidth)"
    )
    assert not report.evaluate(overflows)
    assert report.evaluate("[...document.images].every((each) => each.naturalWidth)")


@pytest.fixture
def locked(site):
    def guarded(reply):
        def answer(seen):
            is_known = "sid=s3cret" in seen.headers.get("cookie", "")
            return reply if is_known else Reply(status=302, headers={"Location": "/login"})

        return answer

    form = "<input name=user><input type=password><button onclick=localStorage.theme=1>Enter"
    site.routes |= {
        "/orders": guarded(page('localStorage.theme && careless("/api/orders")')),
        "/team": page('careful("/api/team")'),
        "/login": html(f"<form method=post action=/in>{form}</form>"),
        "/in": Reply(status=302, headers={"Location": "/", "Set-Cookie": "sid=s3cret; HttpOnly"}),
    }


def test_pages_behind_a_sign_in_need_a_setup_and_are_never_clean_without(site, locked, tmp_path):
    steps = [{"navigate": "/login"}, {"click": "text=Enter"}, {"expect": "text=Orders"}]
    (tmp_path / "sign-in.yaml").write_text(yaml.dump({"version": 1, "steps": steps}))
    sweep = partial(run_z1, *APP, "--target", site.port, cwd=tmp_path)

    signed_out, signed_in = sweep(), sweep("--setup", "sign-in.yaml", "--json")

    assert signed_out.returncode == 3
    assert "/orders (it shows a sign-in form at /login)" in signed_out.stdout
    assert signed_in.returncode == 1, signed_in.stderr
    assert findings_by_page(json.loads(signed_in.stdout)) == {"/orders": {"error": "stuck"}}
    assert len(site.requests_to("/in")) == 1


def test_a_sign_in_goes_through_a_storage_state_file_both_ways(
    chromium, browser, z1, site, locked, tmp_path
):
    tab = open_tab(browser, z1, "/login")
    tab.click("text=Enter")
    until(lambda: any(each["url"].endswith("/") for each in z1.tabs()))
    ours, theirs = tmp_path / "ours.json", tmp_path / "theirs.json"
    browser.storage_state(path=theirs)
    steps = [
        {"sweep": {"url": "/orders", "states": ["error"]}},
        {"eval": "fetch('/went-on')"},
        {"wait": {"request": "/went-on"}},
    ]
    (tmp_path / "sweep.yaml").write_text(yaml.dump({"version": 1, "steps": steps}))

    export = run_z1("export", "storage-state", ours, cwd=z1.project)
    run = run_z1(
        "run", "sweep.yaml", "--storage-state", theirs, "--target", site.port, cwd=tmp_path
    )

    assert "It is a secret" in export.stderr
    assert sys.platform == "win32" or stat.S_IMODE(ours.stat().st_mode) == 0o600
    with chromium.new_context(storage_state=ours) as fresh:
        direct = fresh.new_page()
        direct.goto(f"{site.url}/orders")
        direct.get_by_text("Seeds").wait_for()
    assert run.returncode == 1 and "error: stuck" in run.stdout, run.stdout + run.stderr
    assert site.requests_to("/went-on"), "findings do not stop the later steps"
    assert list(tmp_path.glob("z1-results/*/sweep-*.html"))
    assert "s3cret" not in json.dumps(z1.value("audit"))


@pytest.fixture
def slow_team(site):
    may_answer = threading.Event()
    site.routes["/team"] = lambda _: may_answer.wait(60) and page('careless("/api/team")')
    yield may_answer
    may_answer.set()


@pytest.mark.skipif(sys.platform == "win32", reason="A test cannot press Ctrl-C for one process.")
def test_findings_are_shown_as_they_come_and_ctrl_c_keeps_them(z1, slow_team, tmp_path):
    command = [Z1, *APP, "--junit", tmp_path / "junit.xml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=z1.project, **pipes) as sweep:
        lines = filterfalse(re.compile(r"\d+ s, step").match, sweep.stderr)
        assert next(lines).startswith("found on /orders: The page never stops")

        sweep.send_signal(signal.SIGINT)

        output, _ = sweep.communicate()
    assert sweep.returncode == 130
    assert "on /orders: error" in output and "The sweep was stopped before its end." in output
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_a_sweep_that_outlasts_its_mcp_call_goes_on_and_is_collected(z1, site, slow_team):
    asked, steps = {"scope": "app", "url": "/", "states": ["error"]}, []

    def outcomes():
        return [e["outcome"] for e in z1.value("audit")["entries"] if e["tool"] == "z1_sweep"]

    async def note(done, total, doing):
        steps.append(done)

    with mcp_agent(z1.project) as agent:
        sweep = partial(agent.client.call_tool, "z1_sweep", asked, progress_callback=note)
        running = agent.portal.start_task_soon(sweep)
        until(lambda: site.requests_to("/team"))
        running.cancel()
        until(lambda: outcomes()[-1] == "cancelled")
        slow_team.set()

        text = agent.portal.call(sweep).content[0].text

    assert text.startswith("1 problem on 3 pages")
    assert len(site.requests_to("/orders")) == 1
    assert steps == sorted(set(steps)) and steps
    report = Path(text.partition("Report: ")[2].splitlines()[0])
    assert "/api/team" in report.read_text(encoding="utf-8")


def test_a_front_end_is_swept_from_a_browsers_recording_with_no_backend(chromium, site, tmp_path):
    har = tmp_path / "api.har"
    with closing(Site()) as api:
        api.routes["/orders"] = as_json(["Seeds"], Access_Control_Allow_Origin=site.url)
        site.routes["/orders"] = page(f'careless("{api.url}/orders?_=" + Date.now())')
        with chromium.new_context(record_har_path=har) as recording:
            tab = recording.new_page()
            tab.goto(f"{site.url}/orders")
            tab.get_by_text("Seeds").wait_for()
    site.seen.clear()

    with Z1Process(tmp_path, site.port, "--replay", har) as z1:
        text = z1.text("sweep", scope="app", url="/", states=["error"])
        assert "Seeds" in z1.text("navigate", url="/orders") + z1.text("snapshot")
        z1.call("navigate", url="/team")
        observed = z1.text("observe")

    assert "on /orders: error" in text
    assert "GET /api/team (it is not in api.har, and was not sent)" in text
    assert "it is not in api.har" in observed
    assert site.requests_to("/api/team") == []


@pytest.mark.skipif(sys.platform == "win32", reason="Its runner's bash is not this one.")
def test_the_github_action_runs_the_gate(tmp_path):
    (tmp_path / "index.html").write_text(
        f"<body><script>{APP_SCRIPT['/app.js'].body}careless('a'); careless('b c')</script>"
    )
    for name in ("a", "b c"):
        (tmp_path / name).write_text('["Seeds"]')
    action = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
    [step] = [each for each in action["runs"]["steps"] if each["name"] == "Sweep"]
    inputs = {
        "SWEEP_SPAWN": f"{sys.executable} -m http.server --bind 127.0.0.1 {{port}}",
        "SWEEP_CHANGED": "true",
        "Z1_STATE_DIR": str(tmp_path / ".state"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "SWEEP_ARGUMENTS": "--state=error\n--exclude=GET /b c",
    }
    path = f"{Path(Z1).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | dict.fromkeys(step["env"], "") | inputs | {"PATH": path}

    run = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", step["run"]],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
    )

    assert (run.returncode, run.stdout[:19]) == (1, "1 problem on 1 page"), run.stderr
    assert "| major | The page never stops loading" in (tmp_path / "summary.md").read_text()
    assert list((tmp_path / ".state").glob("*/swept-*.json"))
    assert sorted(each.name for each in (tmp_path / "z1-results").iterdir()) == [
        "findings.sarif",
        "junit.xml",
        "report.html",
    ]
