"""Lanes keep an app's modules between visits, and never run one that has changed."""

import threading
from hashlib import sha256
from itertools import count

import pytest

from tests.harness.apps import APPS, running_app, save
from tests.harness.site import Reply, as_json, html
from tests.harness.z1_process import Z1Process
from z1py.browser.programs import find_for_lanes, find_program

PAGE = html("<h1>Todos</h1><p id=out>One moment</p><script type=module src=/main.js></script>")
MAIN = """import { failed } from "/failed.js";
fetch("/api/todos")
  .then((reply) => (reply.ok ? reply.json() : Promise.reject()))
  .then((todos) => (out.textContent = todos.join() || "Nothing to do"), failed);"""
SILENT = "export function failed() {}"
TELLING = "export function failed() { out.textContent = 'No luck' }"
PROGRAMS = {
    "default": lambda: find_for_lanes(None),
    "chromium": lambda: find_program("chromium", None),
    "firefox": lambda: find_program("firefox", None),
}


def module(code):
    """As Vite serves one: its 304 has no tag."""
    tag = f'W/"{sha256(code.encode()).hexdigest()}"'
    headers = {"Content-Type": "text/javascript", "ETag": tag}

    def serve(seen):
        is_known = seen.headers.get("If-None-Match") == tag
        return Reply(status=304) if is_known else Reply(code, 200, headers)

    return serve


@pytest.fixture(autouse=True)
def app(site):
    site.routes |= {"/": PAGE, "/main.js": module(MAIN), "/failed.js": module(SILENT)}
    site.routes["/api/todos"] = as_json(["Water", "Weed"])


@pytest.fixture
def one_lane(site, tmp_path):
    with Z1Process(tmp_path, site.port, env={"Z1_LANES": "1"}) as z1:
        yield z1


def verdict(z1):
    [result] = z1.value("sweep", url="/", states=["error"])["results"]
    return result["verdict"]


def loads_by_browser(site, path):
    return sum("User-Agent" in seen.headers for seen in site.requests_to(path))


def test_a_lane_asks_for_a_module_once_in_all_its_visits(one_lane, site):
    assert [verdict(one_lane), verdict(one_lane)] == ["stuck", "stuck"]

    assert loads_by_browser(site, "/failed.js") == 1


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_next_sweep_runs_the_edited_module_in_every_lane(site, tmp_path, program):
    env = {"Z1_BROWSER": PROGRAMS[program]().path, "Z1_LANES": "3"}
    verdicts = []
    with Z1Process(tmp_path, site.port, env=env) as z1:
        for code in (SILENT, TELLING, SILENT):
            site.routes["/failed.js"] = module(code)
            results = z1.value("sweep", url="/", states=["error", "offline"])["results"]
            verdicts.append({each["verdict"] for each in results})

    assert verdicts == [{"stuck"}, {"ok"}, {"stuck"}]


def test_a_module_that_z1_cannot_check_is_asked_for_on_each_visit_in_the_end(one_lane, site):
    serve, refusals = module(SILENT), count()

    def for_browsers_only(seen):
        return serve(seen) if "User-Agent" in seen.headers else Reply(str(next(refusals)), 403)

    site.routes["/failed.js"] = for_browsers_only

    assert one_lane.value("sweep", url="/")["findings"] == 6
    assert 1 <= next(refusals) <= 5


def test_a_chain_of_imports_from_the_cache_is_waited_for(one_lane, site):
    pause = "await new Promise((go) => AbortSignal.timeout(50).onabort = go);"  # It is no timer.
    site.routes |= {
        f"/{at}.js": module(f"{pause} await import('/{at + 1}.js')") for at in range(20)
    }
    site.routes["/20.js"] = module("")
    site.routes["/main.js"] = module("""
      const text = await fetch("/api/todos").then((reply) => (reply.ok ? reply.text() : "No luck"));
      import("/0.js").then(() => (out.textContent = text));""")

    [result] = one_lane.value("sweep", url="/", states=["error"])["results"]

    assert (result["verdict"], result["shown"]) == ("ok", "No luck")
    assert loads_by_browser(site, "/20.js") == 1


def test_a_page_that_vite_reloads_during_a_visit_gets_the_new_modules(site):
    def page_calling(path):
        return f"""const reply = await fetch("{site.url}{path}").catch(() => null);
          document.body.textContent = reply?.ok ? "Done" : "No luck";"""

    with running_app(APPS / "vite-react19", env={"Z1_LANES": "1"}) as z1:
        script, reloaded = z1.project / "plain.js", threading.Event()
        (z1.project / "plain.html").write_text("<script type=module src=/plain.js></script>")
        script.write_text(page_calling("/api/old"))

        def edit_and_wait(_):
            save(script, page_calling("/api/new"))
            reloaded.wait(30)
            return Reply()

        def note_reload(_):
            reloaded.set()
            return as_json([], Access_Control_Allow_Origin="*")

        site.routes |= {"/api/old": edit_and_wait, "/api/new": note_reload}
        results = z1.value("sweep", url="/plain.html", states=["error"])["results"]

    assert {(e["endpoint"], e["verdict"]) for e in results if e["verdict"] != "skipped"} == {
        ("GET /api/new", "ok")
    }


def test_a_service_worker_is_removed_between_visits_and_the_modules_are_kept(site, one_lane):
    worker = """oninstall = (event) => event.waitUntil(fetch("/manifest.json"));
onfetch = (event) => event.respondWith(new Response("The worker has outlived its visit"));"""
    site.routes["/worker.js"] = Reply(worker, headers={"Content-Type": "text/javascript"})
    site.routes["/manifest.json"] = as_json({"icons": []})
    ready = 'navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready;'
    site.routes["/main.js"] = module(MAIN.replace("fetch(", f"{ready} fetch("))

    assert verdict(one_lane) == "stuck"
    assert loads_by_browser(site, "/worker.js") > 2
    assert loads_by_browser(site, "/failed.js") == 1
