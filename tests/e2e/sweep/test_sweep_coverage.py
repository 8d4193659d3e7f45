"""A sweep passes only an app that it has judged."""

import json
from contextlib import closing
from functools import partial
from xml.etree import ElementTree

import psutil
import pytest

from tests.harness.mishaps import findings_by_page
from tests.harness.site import Reply, Site, as_json, html
from tests.harness.small_pages import APP_SCRIPT, links_to, scripted
from tests.harness.z1_process import Z1Process, run_z1

APP = ("sweep", "--scope=app", "--url=/", "--state=error")
JAVASCRIPT = {"Content-Type": "text/javascript"}
TYPO = """const out = part(); out.textContent = "%s";
  get("/api/orders").then((all) => out.textContent = all.jion()).catch(() => {})"""


def shop():
    return APP_SCRIPT | {
        "/": scripted('careful("/api/news")', links_to("/orders", "/team")),
        "/orders": scripted('careless("/api/orders")'),
        "/team": scripted('careful("/api/team")'),
        **{f"/api/{each}": as_json(["Seeds"]) for each in ("news", "orders", "team")},
    }


@pytest.fixture(autouse=True)
def routes(site):
    site.routes |= shop()


def test_a_page_that_is_broken_with_a_healthy_api_is_a_finding(z1, site):
    noisy = 'careful("/api/team"); setTimeout(() => analytics.start())'
    pages = {
        "/compile": Reply(html("Syntax error").body, 500, {"Content-Type": "text/html"}),
        "/text": Reply("Internal Server Error", 500, {"Content-Type": "text/plain"}),
        "/module": html('<h1>Beds</h1><script type=module src="/beds.js"></script>'),
        "/throws": scripted('beds.load(); careless("/api/orders")', "<h1>Beds</h1>"),
        "/nothing": scripted("beds.load()"),
        "/typo": scripted(TYPO % "Lädt…"),
        "/noisy": scripted(noisy),
        "/soon": html('<p>Coming soon…</p><script src="/_vercel/insights/script.js"></script>'),
        "/feed": scripted('careful("/api/news"); part().textContent = "Loading more…"'),
    }
    site.routes |= pages | {"/": scripted("", links_to(*pages)), "/beds.js": Reply("", 500)}

    swept = z1.value("sweep", scope="app", url="/", states=["error"])
    [throws] = (each for each in swept["results"] if each["page"] == "/throws")
    site.routes["/throws"] = scripted('careful("/api/orders")')

    assert findings_by_page(swept) == {
        **{page: {"healthy": "crashed"} for page in ("/compile", "/text", "/module", "/throws")},
        "/nothing": {"healthy": "blank"},
        "/typo": {"healthy": "stuck"},
    }
    assert "beds is not defined" in throws["reason"]
    assert z1.text("sweep", only=[throws["id"]]).endswith(f"{throws['id']} is fixed")


def test_a_known_finding_on_a_page_that_no_longer_shows_its_data_is_not_fixed(z1, site, tmp_path):
    baseline = tmp_path / "baseline.json"
    gate = partial(run_z1, *APP, "--baseline", baseline, cwd=z1.project)
    gate("--update-baseline")
    [known] = json.loads(baseline.read_text())["findings"]
    site.routes["/orders"] = scripted(TYPO % "Hetkinen")

    run = gate("--junit", tmp_path / "junit.xml")
    alone = run_z1("sweep", "--only", known["id"], cwd=z1.project)
    gate("--update-baseline")

    assert run.returncode == 1, run.stdout
    assert run.stdout.splitlines()[0].endswith("): 0 known, 0 fixed, 1 no longer judged")
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("failures") == "1"
    assert (alone.returncode, "is not judged" in alone.stdout) == (3, True)
    assert json.loads(baseline.read_text())["findings"] == [known]


@pytest.mark.parametrize(
    ("changed", "flags", "cause"),
    [
        ({"/api/team": as_json({}, 502)}, (), "A server is down"),
        ({"/api/team": as_json({}, 401)}, (), "A sign-in keeps it from 1 page"),
        ({"/team": Reply(status=302, headers={"Location": "/login"})}, (), "A sign-in keeps it"),
        (
            dict.fromkeys(("/api/news", "/api/orders", "/api/team"), as_json({}, 503)),
            ("--shard=2/7",),
            "A server is down",
        ),
    ],
    ids=["502", "401", "a sign-in page", "a shard"],
)
def test_a_run_that_loses_its_api_or_its_session_says_so_and_writes_no_baseline(
    z1, site, tmp_path, changed, flags, cause
):
    site.routes |= changed | {"/login": html("<input type=password><button>In</button>")}
    baseline = tmp_path / "baseline.json"

    run = run_z1(*APP, *flags, "--baseline", baseline, "--update-baseline", cwd=z1.project)

    assert (run.returncode, baseline.exists()) == (3, False), run.stdout + run.stderr
    assert cause in run.stdout


def test_a_run_that_loses_its_dev_server_blames_that_and_not_the_app(browser, tmp_path):
    with closing(Site()) as site:
        site.routes |= shop() | {"/orders": lambda _: site.close() or scripted("careless('/a')")}

        run = run_z1(*APP, "--target", site.port, "--report", "report.html", cwd=tmp_path)

    assert run.returncode == 3, run.stdout + run.stderr
    assert run.stdout.startswith("Unfinished, with 0 problems")
    assert f"The sweep lost its dev server: nothing listens on localhost:{site.port}" in run.stdout
    assert "/team (the sweep was stopped first)" in run.stdout
    report = browser.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    assert report.inner_text("h1") == "Unfinished"


def test_a_run_that_loses_its_browser_says_so(site, tmp_path):
    with Z1Process(tmp_path, site.port) as z1:

        def kill_the_browser(_):
            for each in psutil.Process(z1.process.pid).children(recursive=True):
                if "chrom" in each.name():
                    each.kill()
            return html("Team")

        site.routes["/team"] = kill_the_browser

        swept = z1.value("sweep", scope="app", url="/", states=["error"])

    assert (swept["lost"], swept["unfinished"][:26]) == ("browser", "The sweep lost its browser")


def test_every_request_of_a_page_is_judged_however_many_it_has(z1, site):
    names = [f"/api/{a}{b}" for a in "abcd" for b in "abcdefgh"]
    site.routes |= dict.fromkeys(names, as_json(["Seeds"]))
    site.routes["/"] = scripted(f"{json.dumps(names)}.forEach((url) => careful(url))")

    results = z1.value("sweep", url="/", states=["empty"])["results"]

    assert sorted(each["endpoint"] for each in results) == [f"GET {each}" for each in names]


def test_what_was_taken_for_another_or_cannot_be_seen_is_listed(z1, site):
    rows = "".join(f"<li>Bed {name} <button>Water</button></li>" for name in "ABC")
    site.routes |= {
        "/": scripted('careful("/api/news")', links_to("/beds", "/copy")),
        "/beds": html(f"<ul>{rows}</ul>"),
        "/copy": scripted('careful("/api/news")'),
    }

    swept = z1.value("sweep", scope="app", url="/", states=["error"])

    assert [(e["page"], e["kind"], e["name"], e["status"]) for e in swept["coverage"]] == [
        ("/", "page", "", "judged"),
        ("/", "request", "GET /api/news", "judged"),
        ("/beds", "page", "", "judged"),
        ("/beds", "data", "", "gap"),
        ("/beds", "control", 'the button "Water"', "judged"),
        ("/beds", "control", 'the button "Water" and 2 others like it', "same"),
        ("/copy", "page", "", "judged"),
        ("/copy", "request", "GET /api/news", "judged"),
    ]


def test_a_page_that_only_renders_anew_after_hydration_has_a_minor_problem(z1, site):
    error = "reportError(new Error('Hydration failed because the text did not match'))"
    site.routes["/"] = html(f"<h1>Garden</h1><p>It is noon</p><script>{error}</script>")

    [problem] = z1.value("sweep", url="/", states=["healthy"])["problems"]

    assert (problem["severity"], problem["title"]) == (
        "minor",
        "The browser throws the server's HTML away on /",
    )
