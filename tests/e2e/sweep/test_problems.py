"""Findings that one edit would fix are one problem, which names that place."""

import json
import shlex

import pytest

from tests.harness.apps import APPS, running_app, save
from tests.harness.exported import outcomes_of
from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import links_to
from tests.harness.z1_process import run_z1

pytestmark = pytest.mark.timeout(300)
CLIENT = """async function read(path) {
  const reply = await fetch(`/api/${path}`).catch(() => null);
  if (!reply?.ok) return null;
  return await reply.json();
}"""
PAGES = """const show = (all) => out.textContent = all ? all.join() || "None" : "No luck";
async function beds() { show(await read("beds")); }
async function seeds() { show(await read("seeds")); }
async function tools() { show(await read("tools")); }
window[location.pathname.slice(1)]();"""


@pytest.fixture
def shed(z1, site):
    def serve(client=CLIENT, pages=("beds", "seeds")):
        for name, script in {"client.js": client, "pages.js": PAGES}.items():
            (z1.project / name).write_text(script)
            site.routes[f"/{name}"] = Reply(script, headers={"Content-Type": "text/javascript"})
        scripts = "<script src=/client.js></script><script src=/pages.js></script>"
        for each in pages:
            links = links_to(*(f"/{page}" for page in pages))
            site.routes[f"/{each}"] = html(f"{links}<p id=out>One moment</p>{scripts}")
            site.routes[f"/api/{each}"] = as_json([f"Old {each}"])

    serve()
    return serve


def sweep(z1, *flags, **options):
    return run_z1("sweep", "--scope=app", "--url=/beds", *flags, cwd=z1.project, **options)


def test_every_output_has_one_problem_for_a_wrapper_that_two_pages_share(z1, shed, tmp_path):
    files = {name: tmp_path / name for name in ("baseline", "sarif", "report")}

    run = sweep(
        z1, "--json", *(f"--{name}={path}" for name, path in files.items() if name != "baseline")
    )

    [problem] = json.loads(run.stdout)["problems"]
    assert (problem["fix_at"], len(problem["findings"])) == ("client.js:4", 2)
    assert problem["title"] == "An error goes uncaught when a request gets a broken reply"
    [alert] = json.loads(files["sarif"].read_text())["runs"][0]["results"]
    assert alert["locations"][0]["physicalLocation"]["region"] == {"startLine": 4}
    report = files["report"].read_text()
    assert "<h1>1 problem</h1>" in report and 'data-line="4">  return await reply.json();' in report
    assert z1.call("screenshots", name=problem["id"]).images
    assert "2 requests on 2 pages: malformed" in sweep(z1).stdout
    assert [sweep(z1, f"--fail-on={each}").returncode for each in ("critical", "major")] == [0, 1]


def test_a_baseline_notices_that_a_known_cause_spreads_and_that_it_is_fixed(z1, shed):
    flags = ("--baseline=b.json", "--state=malformed,error")
    sweep(z1, *flags, "--update-baseline")

    shed(f"// A line more.\n{CLIENT}", pages=("beds", "seeds", "tools"))
    spread = sweep(z1, *flags)
    shed(CLIENT.replace("json()", "json().catch(() => null)"))
    fixed = sweep(z1, *flags)

    assert (spread.returncode, fixed.returncode) == (1, 0)
    assert "A known problem has spread" in spread.stdout
    assert "fix at client.js:5   GET /api/tools on /tools: malformed" in spread.stdout
    assert fixed.stdout.startswith("No new problems") and "0 known, 1 fixed" in fixed.stdout


def test_one_command_repeats_all_of_a_problem_on_any_machine(z1, site, shed, tmp_path):
    [problem] = json.loads(sweep(z1, "--json", f"--report={tmp_path / 'r'}").stdout)["problems"]
    command = (tmp_path / "r").read_text().partition('"command">')[2].partition("<")[0]
    words, other = shlex.split(command)[1:], tmp_path / "other"
    other.mkdir()
    (other / "client.js").write_text(CLIENT)

    elsewhere = run_z1(*words, "--target", site.port, cwd=other)
    shed(
        CLIENT.replace("json()", 'json().catch((e) => path === "beds" ? null : Promise.reject(e))')
    )
    half = run_z1(*words, cwd=z1.project)
    shed(CLIENT.replace("json()", "json().catch(() => null)"))
    whole = run_z1(*words, cwd=z1.project)

    assert [each.returncode for each in (elsewhere, half, whole)] == [1, 1, 0], elsewhere.stderr
    assert elsewhere.stdout.startswith("1 problem") and f"[{problem['id']}]" in elsewhere.stdout
    assert f"{problem['id']} is not fixed, in 1 of its 2 states" in half.stdout
    assert f"{problem['id']} is fixed" in whole.stdout


def test_a_baseline_notices_a_list_that_no_longer_says_that_it_is_empty(z1, site, shed):
    flags = ("--baseline=b.json", "--state=empty")
    sweep(z1, *flags, "--update-baseline")
    site.routes["/pages.js"].body = PAGES.replace(' || "None"', "")

    run = sweep(z1, *flags)

    assert run.returncode == 1
    assert "GET /api/beds on /beds (the page no longer says anything when its" in run.stdout


@pytest.fixture(scope="module")
def libraries():
    with running_app(APPS / "libraries") as z1:
        yield z1


@pytest.mark.parametrize(
    ("route", "state", "place", "verdict"),
    [
        ("plants", "error", "boundary", "crashed"),
        ("add", "repeat", "control", "duplicate"),
        ("add", "error", "control", "silent"),
        ("title", "error", "garbled", "garbled"),
        ("count", "error", "slip", "crashed"),
    ],
)
def test_the_place_is_where_the_edit_goes(libraries, route, state, place, verdict):
    file = "src/pages/causes.jsx"
    lines = (libraries.project / file).read_text().splitlines()
    line = next(at for at, each in enumerate(lines, 2) if f"FIX {place}" in each)
    steps = {"trigger": "text=Plant it"} if route == "add" else {}

    reply = libraries.call(
        "sweep", url=f"/causes#/{route}", states=[state], timeout_ms=60_000, **steps
    )

    [result] = reply.value["results"]
    assert (result["verdict"], result["fix_at"]) == (verdict, f"{file}:{line}"), reply.text
    assert result["marked"]


def test_an_exported_test_forces_one_call_of_a_trpc_batch(libraries):
    specs, page = {}, libraries.project / "src/pages/trpc.jsx"
    for name, url in {"plain": "/trpc", "streamed": "/trpc?stream"}.items():
        [problem] = libraries.value("sweep", url=url, states=["error"], timeout_ms=60_000)[
            "problems"
        ]
        run = run_z1("export", "playwright", "-", "--finding", problem["id"], cwd=libraries.project)
        specs[f"{name}.spec.ts"] = run.stdout

    faulty = outcomes_of(specs)
    save(
        page,
        page.read_text()
        .replace("{ data }", "{ data, error }")
        .replace(': "Fetching…"', ': error ? "No luck" : "Fetching…"'),
    )
    mended = outcomes_of(specs)

    assert (faulty, mended) == (dict.fromkeys(specs, "fails"), dict.fromkeys(specs, "passes"))
