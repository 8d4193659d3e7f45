"""The page's time is Z1's, so that the machine's speed decides no verdict."""

import json

import pytest

from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import APP_SCRIPT, scripted
from tests.harness.waiting import until

SLOW = "for (let i = 0, sum = 0; i < 4e8; i++) sum += i % 7;"


@pytest.fixture(autouse=True)
def api(site):
    site.routes |= APP_SCRIPT | {"/api/news": as_json(["Frost"]), "/api/beds": as_json(["North"])}


def verdicts(z1, site, script, body="<h1>Garden</h1>", **arguments):
    site.routes["/"] = scripted(script, body)
    results = z1.value("sweep", url="/", **{"states": ["error"]} | arguments)["results"]
    return [(each["endpoint"], *each["steps"], each["verdict"]) for each in results]


def test_all_of_the_pages_clocks_move_together_and_only_with_its_timers(z1, site):
    script = """const read = () =>
        [Date.now(), +new Date(), performance.now(), new Event("x").timeStamp];
      const before = read(), out = part();
      class Day extends Date {}
      const isPlain = new Date().constructor === Date && new Day().constructor === Day;
      out.textContent = "One moment";
      get("/api/news").then(show(out), () => setTimeout(() => {
        const passed = read().map((now, at) => Math.round((now - before[at]) / 10) * 10);
        out.textContent = `${passed} ${isPlain}`;
      }, 20_000));
      for (const end = Date.now() + 2; Date.now() < end; );"""
    site.routes["/"] = scripted(script)

    [result] = z1.value("sweep", url="/", states=["error"])["results"]

    assert result["shown"] == "20000,20000,20000,20000 true"


def test_a_refetch_in_the_background_belongs_to_no_control(z1, site):
    script = """const news = part(); careful("/api/news", news);
      setInterval(() => get("/api/news").then(show(news), () => {}), 700);"""
    body = """<button onclick="setTimeout(() => 0, 900)">Rest</button>
      <button onclick="setTimeout(careless, 900, '/api/beds')">Beds</button>"""

    assert verdicts(z1, site, script, body, scope="page") == [
        ("GET /api/news", "ok"),
        ("GET /api/beds", 'click "Beds"', "stuck"),
    ]


TOASTS = {
    "a long CSS animation": """const toast = part(); toast.textContent = "No luck";
      toast.animate({opacity: [1, 1]}, 5000).onfinish = () => toast.remove();""",
    "a frame after a frame": """requestAnimationFrame(() => requestAnimationFrame(() => {
      const toast = part(); toast.textContent = "No luck";
      setTimeout(() => toast.remove(), 60)}));""",
    "a frame of an endless loop": """(function spin() { requestAnimationFrame(spin) })();
      setTimeout(() => setTimeout(() => requestAnimationFrame(() =>
        part().textContent = "No luck"), 100), 3000)""",
    "a database and a digest": """const opening = indexedDB.open("log");
      opening.onsuccess = () => crypto.subtle.importKey("raw", new Uint8Array(8), "PBKDF2", false,
        ["deriveBits"]).then((key) => crypto.subtle.deriveBits({name: "PBKDF2", hash: "SHA-256",
          salt: new Uint8Array(8), iterations: 3e6}, key, 256))
        .then(() => part().textContent = "No luck");""",
    "a module that is slow to arrive and to run": 'import("/toast.js")',
}


@pytest.mark.parametrize("way", TOASTS)
def test_a_message_counts_whatever_it_waits_for(z1, site, way):
    padding = "".join(f"export const a{each} = () => {each};" for each in range(60_000))
    module = f'{padding}{SLOW} part().textContent = "No luck";'
    site.routes["/toast.js"] = Reply(
        module, headers={"Content-Type": "text/javascript", "ETag": '"1"'}
    )
    script = f"""const out = part(); out.textContent = "One moment";
      get("/api/news").then(show(out), () => {{ out.textContent = "None"; {TOASTS[way]} }});"""

    found = verdicts(z1, site, script, states=["error", "offline"])

    assert found == [("GET /api/news", "ok")] * 2


def test_a_message_counts_that_waits_for_a_module_which_the_page_has_already(z1, site):
    site.routes["/errors.js"] = Reply("export {}", headers={"Content-Type": "text/javascript"})
    script = """const out = part(); out.textContent = "One moment"; import("/errors.js");
      get("/api/news").then(show(out), async () => {
        for (let turn = 0; turn < 2000; turn++) await import("/errors.js");
        out.textContent = "No luck" });"""

    found = verdicts(z1, site, script, states=["error", "offline"])

    assert found == [("GET /api/news", "ok")] * 2


def test_controls_are_read_only_once_a_module_from_the_cache_has_rendered(z1, site):
    padding = "".join(f"export const a{each} = () => {each};" for each in range(100_000))
    button = json.dumps("<button onclick=\"careless('/api/beds')\">Beds</button>")
    module = f"{padding} part().innerHTML = {button};"
    site.routes["/late.js"] = Reply(
        module, headers={"Content-Type": "text/javascript", "ETag": '"1"'}
    )
    script = 'onload = () => setTimeout(() => import("/late.js"), 100)'

    found = [verdicts(z1, site, script, scope="page") for _ in range(2)]

    assert found == [[("GET /api/beds", 'click "Beds"', "stuck")]] * 2


def test_rows_that_each_retry_without_end_are_a_storm(z1, site):
    site.routes |= {f"/api/beds/{each}": as_json(["North"]) for each in range(1, 16)}
    script = """const load = (id, out) => get(`/api/beds/${id}`).then(show(out),
        () => setTimeout(load, 1000, id, out));
      for (let id = 1; id <= 15; id++) load(id, part())"""

    assert verdicts(z1, site, script) == [("GET /api/beds/:id", "storm")]


def test_a_tip_that_is_chosen_at_random_is_the_same_on_every_load(z1, site):
    site.routes["/"] = html(
        "<h1>Garden</h1><p id=tip></p><script src=/app.js></script><script>careless('/api/news');"
        "tip.textContent = Math.random().toString(26).replace(/\\d/g, '');"
        "get('/api/news').catch(() => part().textContent = `Not ${tip.textContent}`)</script>"
    )

    results = z1.value("sweep", url="/", states=["error", "offline"])["results"]

    assert results[0]["shown"].startswith("Not .")
    assert results[0]["shown"] == results[1]["shown"]


def test_a_forced_reply_does_not_overtake_the_rest_of_the_pages_start(z1, site):
    script = """const out = part();
      let onFailure = () => {};
      out.textContent = "One moment";
      get("/api/news").then(show(out), () => onFailure());
      (async () => {
        for (let task = 0; task < 40; task++) {
          for (let i = 0, sum = 0; i < 2e6; i++) sum += i % 7;
          await new Promise((resolve) => setTimeout(resolve));
        }
        onFailure = () => out.textContent = "No luck";
      })();"""

    found = verdicts(z1, site, script, states=["error", "offline"])

    assert found == [("GET /api/news", "ok")] * 2


def test_the_animations_of_a_launched_tab_rest_during_a_sweep_and_go_on_after_it(z1, site):
    body = """<style>@keyframes spin { to { rotate: 1turn } }</style>
      <h1 style="animation: spin 9s infinite">Garden</h1>"""
    site.routes["/"] = scripted('careful("/api/news")', body)
    z1.call("navigate", url="/")

    def lag():
        code = "performance.now() - document.getAnimations()[0].currentTime"
        return z1.value("eval", code=code)["value"]

    before = lag()
    seconds = z1.value("sweep", states=["error"])["seconds"]

    assert lag() - before > seconds * 1000 / 2
    code = "document.getAnimations()[0].currentTime"
    stopped = z1.value("eval", code=code)["value"]
    until(lambda: z1.value("eval", code=code)["value"] > stopped)
