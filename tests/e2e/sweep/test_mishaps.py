"""One sweep of the whole app finds each fault, and a test made from a finding proves its fix."""

import json
from contextlib import closing

import pytest

from tests.harness import hardships
from tests.harness.apps import APPS, app_copy
from tests.harness.exported import assert_each_fails_at_its_claim, playwright, type_errors
from tests.harness.mishaps import VERDICTS, findings_by_page, mishaps, writes
from tests.harness.site import Site, as_json
from tests.harness.small_pages import APP_SCRIPT, scripted, socket_server
from tests.harness.z1_process import Z1Process, run_z1
from z1py.clients.playwright.findings import spec_of_finding
from z1py.sweep.checks import checks
from z1py.workspace.kept_findings import find_findings

pytestmark = pytest.mark.timeout(600)
READ_BY_POST = "POST /api/plants/search"


@pytest.fixture(scope="module")
def garden():
    with closing(Site()) as site, app_copy(APPS / "playwright") as project:
        site.routes |= mishaps()
        with Z1Process(project, site.port) as z1:
            reply = z1.call("sweep", scope="app", url="/")
            yield site, z1, reply, writes(site)


@pytest.fixture
def fixed(garden):
    site = garden[0]
    yield lambda: site.routes.update(mishaps(all_fixed=True))
    site.routes |= mishaps()


def first_findings(reply):
    found = [each for each in reply.value["results"] if each["rank"]]
    return {each["page"]: each for each in reversed(found)}


def test_each_page_gets_its_verdicts_and_the_server_no_write(garden):
    _, _, reply, written = garden

    assert findings_by_page(reply.value) == VERDICTS
    assert reply.value["pages"] == ["/", *VERDICTS, "/optional"]
    assert reply.value["not_reached"] == []
    assert written == [READ_BY_POST]
    pages = [*VERDICTS.values(), *hardships.VERDICTS.values()]
    assert {verdict for each in pages for verdict in each.values()} == {c.verdict for c in checks()}


def test_no_fixed_page_gets_any(garden):
    site, z1, *_ = garden

    swept = z1.value("sweep", scope="app", url="/?fixed")

    assert len(swept["pages"]) == len(VERDICTS) + 2
    assert findings_by_page(swept) == {}
    assert set(writes(site)) == {READ_BY_POST}


def test_a_finding_can_be_acted_on(garden):
    _, z1, reply, _ = garden
    lines = (APPS / "mishaps" / "pages.js").read_text(encoding="utf-8").splitlines()

    for finding in first_findings(reply).values():
        line = lines[int(finding["source"].rpartition(":")[2]) - 1]
        assert "/api/${path}" not in line, "the shared wrapper is not the app's own call"
        assert finding["remedy"] and finding["reason"]
        if finding["verdict"] != "frozen":  # Such a page cannot be pictured.
            assert z1.call("screenshots", name=finding["screenshot"]).images
    assert first_findings(reply)["/lost-input"]["steps"] == ["fill form", 'click "Add"']
    assert len(reply.text) < 4000
    assert reply.text.splitlines()[1].startswith("critical  Saved data is overwritten when")


def test_a_finding_is_repeated_alone_by_a_later_proxy(garden, fixed):
    site, z1, reply, _ = garden
    ids = [first_findings(reply)[page]["id"] for page in ("/race", "/lost-input")]
    repeat = ("sweep", "--only", ",".join(ids), "--target", site.port)

    faulty = run_z1(*repeat, cwd=z1.project)
    fixed()
    mended = run_z1(*repeat, cwd=z1.project)

    assert (faulty.returncode, mended.returncode) == (1, 0), faulty.stderr + mended.stderr
    assert faulty.stdout.startswith("2 problems on 2 pages")
    assert all(f"{each} is not fixed" in faulty.stdout for each in ids)
    assert all(f"{each} is fixed" in mended.stdout for each in ids)


def test_an_exported_scenario_fails_until_the_fault_is_fixed(garden, fixed):
    _, z1, reply, _ = garden
    for page in ("/double-submit", "/race"):
        finding = first_findings(reply)[page]["id"]
        run_z1("export", "scenario", f"{page[1:]}.yaml", "--finding", finding, cwd=z1.project)

    faulty = run_z1("run", "double-submit.yaml", "race.yaml", cwd=z1.project)
    fixed()
    mended = run_z1("run", "double-submit.yaml", "race.yaml", cwd=z1.project)

    assert faulty.stdout.endswith("0 passed, 2 failed\n"), faulty.stdout + faulty.stderr
    assert "repeat: duplicate" in faulty.stdout and "reordered: stale" in faulty.stdout
    assert mended.returncode == 0, mended.stdout


def test_an_exported_playwright_test_fails_until_the_fault_is_fixed(garden, fixed):
    site, z1, reply, _ = garden
    files = {f"{page[1:]}.spec.ts": each["id"] for page, each in first_findings(reply).items()}
    for file, finding in files.items():
        (z1.project / file).write_text(
            spec_of_finding(*find_findings(z1.project, finding)), "utf-8"
        )
    run = run_z1("export", "playwright", "-", "--finding", finding, cwd=z1.project)
    assert run.stdout == (z1.project / file).read_text(encoding="utf-8")

    faulty = playwright(z1.project, *files)
    fixed()
    mended = playwright(z1.project, *files)

    assert mended == dict.fromkeys(files)
    assert_each_fails_at_its_claim(z1.project, faulty)
    assert type_errors(z1.project, *files) == ""
    assert (
        'getByRole("button", { name: "Add", exact: true })'
        in (z1.project / "lost-input.spec.ts").read_text()
    )
    assert set(writes(site)) == {READ_BY_POST}


def test_an_exported_test_sends_no_write_from_its_first_request_to_its_last(garden):
    site, z1, *_ = garden
    batch = json.dumps([{"query": "mutation Seen { seen }"}, {"query": "query Beds { beds }"}])
    site.routes["/graphql"] = lambda seen: as_json(
        [{"data": {"beds": ["North"]}} for _ in json.loads(seen.body)]
    )
    with socket_server() as (port, heard):
        script = f"""fetch("/do/visits", {{method: "POST"}});
          const socket = new WebSocket("ws://127.0.0.1:{port}");
          socket.onopen = () => ["subscribe", "Hello"].forEach((each) => socket.send(each));
          const drop = () => (fetch("/do/beds/1", {{method: "DELETE"}}), fetch("/do/x.php?del=1"));
          const load = () => (out.textContent = "One moment", get("/graphql",
            {{method: "POST", body: {json.dumps(batch)}}}).then((all) =>
              all[1]?.data && show(out)(all[1].data.beds), () => {{}}));"""
        body = (
            "<button onclick=drop()>Delete</button><button onclick=load()>Beds</button><p id=out>"
        )
        site.routes |= APP_SCRIPT | {"/beds": scripted(script, body)}
        site.routes["/broken"] = scripted('fetch("/do/visits", {method: "POST"}); beds()', "Beds")
        steps = [{"click": "text=Delete"}, {"click": "text=Beds"}]
        found = {
            "stuck.spec.js": {"url": "/beds", "match": "/graphql#Beds", "steps": steps},
            "broken.spec.js": {"url": "/broken"},
        }
        for file, arguments in found.items():
            [result] = z1.value("sweep", states=["error"], **arguments)["results"]
            run_z1("export", "playwright", file, "--finding", result["id"], cwd=z1.project)
        site.seen.clear()
        heard.clear()

        errors = playwright(z1.project, *found)

    assert "beds is not defined" in errors["broken.spec.js"]["message"]
    assert "One moment" in errors["stuck.spec.js"]["message"]
    assert [seen.path for seen in site.seen if seen.path.startswith("/do/")] == []
    assert not [seen for seen in site.seen if b"mutation" in seen.body]
    assert set(heard) == {"subscribe"}


def test_the_recent_calls_become_a_playwright_test(garden, fixed):
    _, z1, *_ = garden
    fixed()
    z1.call("inject", match="POST /api/plants", action="respond", params={"status": 500}, times=1)
    z1.call("navigate", url="/false-success")
    z1.call("fill", fields={"label=Name": 'It\'s "Ivy"'})
    z1.call("click", selector='role=button[name="Add"]')
    z1.call("wait", selector="main >> text=Could not add")

    run = run_z1("export", "playwright", "calls.spec.js", "--last", 5, cwd=z1.project)

    assert run.returncode == 0, run.stderr
    assert playwright(z1.project, "calls.spec.js") == {"calls.spec.js": None}
    garden[0].routes |= mishaps()
    assert "Could not add" in playwright(z1.project, "calls.spec.js")["calls.spec.js"]["message"]
