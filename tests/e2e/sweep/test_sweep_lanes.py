"""A sweep changes no data, and the user's tab notices nothing."""

import json
import ssl
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import psutil
import pytest
import trustme

from tests.harness.chromium import open_tab
from tests.harness.site import Reply, Site, as_json, html
from tests.harness.small_pages import socket_server
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process, run_z1
from z1py.browser.programs import find_program
from z1py.contract.errors import Z1Error
from z1py.contract.text import compact_json

GET = """const get = async (url, init) => {
  const reply = await fetch(url, init);
  if (!reply.ok) throw Error(reply.status);
  return reply.json();
};"""


def listing(load='get("/api/todos")', then="", on_error=""):
    """A page that handles every state of its list."""
    return html(f"""<h1>Todos</h1><input id=draft><p id=out>One moment</p><script type=module>{GET}
      try {{
        const todos = await {load};
        out.textContent = todos.join() || "Nothing to do";
        {then}
      }} catch {{
        out.textContent = "No luck";
        {on_error}
      }}</script>""")


@pytest.fixture(autouse=True)
def todos(site):
    site.routes |= {"/": listing(), "/api/todos": as_json(["Water", "Weed"])}


@pytest.fixture
def other_host():
    with closing(Site()) as other:
        yield other


def verdicts(z1, **arguments):
    return {each["state"]: each["verdict"] for each in z1.value("sweep", **arguments)["results"]}


def writes(site):
    return [(s.method, s.path, s.body) for s in site.seen if s.method not in ("GET", "OPTIONS")]


def test_a_page_that_saves_what_it_read_saves_nothing(z1, site):
    save = 'fetch("/api/todos", {method: "PUT", body: JSON.stringify(todos)});'
    site.routes["/"] = listing(then=save * 2, on_error=save.replace("(todos)", "([])"))

    found = verdicts(z1, url="/")

    assert found == dict.fromkeys(found, "overwrites") | {"loading": "ok", "empty": "ok"}
    assert [seen.method for seen in site.requests_to("/api/todos")] == ["GET"]


def test_a_page_cannot_save_a_mocks_data(z1, site):
    site.routes["/"] = listing(then='fetch("/api/todos", {method: "PUT", body: todos})')
    z1.call("inject", match="GET /api/todos", action="respond", params={"body": ["Mock"]})

    assert verdicts(z1, url="/", states=["empty"]) == {"empty": "ok"}
    assert site.requests_to("/api/todos") == []


def test_a_lane_that_is_refused_does_not_sign_the_user_out(z1, site):
    sign_out = (
        'fetch("/api/session", {method: "DELETE"}); fetch("/api/sign-out", {method: "POST"});'
    )
    site.routes["/"] = listing(on_error=f'{sign_out} location = "/logout"')
    site.routes["/api/todos"] = as_json({}, 401)

    assert z1.error("sweep", url="/").code == "not_reached"
    assert {seen.path for seen in site.seen} == {"/", "/api/todos"}


def test_calls_that_are_sent_again_with_a_renewed_token_are_swept(z1, site):
    def guarded(seen):
        return as_json(["Water"], 200 if seen.headers["authorization"] == "new" else 401)

    site.routes |= {"/api/todos": guarded, "/api/search": guarded, "/api/renew": as_json("new")}
    site.routes["/"] = listing("""(async () => {
      const ask = (url, method, authorization) => get(url, {method, headers: {authorization}});
      const retrying = (url, method) => ask(url, method, "old").catch(async () =>
        ask(url, method, await get("/api/renew", {method: "POST"})));
      await retrying("/api/search", "POST");
      return retrying("/api/todos", "GET");
    })()""")

    results = z1.value("sweep", url="/", states=["empty", "error"])["results"]

    shown = [each["shown"] for each in results if each["endpoint"] == "GET /api/todos"]
    assert shown == ["Nothing to do", "No luck"]
    assert [path for _, path, _ in writes(site)] == ["/api/search", "/api/renew", "/api/search"]


def everything_that_changes_data(other):
    return f"""
      const post = {{method: "POST", body: "lost"}};
      fetch("/wipe/fetch", post);
      fetch("/wipe/logout");
      fetch("{other}/wipe/relayed", post);
      fetch("{other}/wipe/no-cors", {{...post, mode: "no-cors"}});
      const xhr = new XMLHttpRequest();
      xhr.open("DELETE", "/wipe/xhr");
      xhr.send();
      navigator.sendBeacon("{other}/wipe/beacon");
      addEventListener("pagehide", () => fetch("/wipe/late", {{...post, keepalive: true}}));
      new Worker(URL.createObjectURL(new Blob([`fetch("{other}/wipe/worker", {{method: "PUT"}});
        fetch("${{origin}}/wipe/worker", {{method: "PUT"}})`])));
      document.body.insertAdjacentHTML("beforeend", `<iframe name=f></iframe>
        <form method=post target=f action="{other}/wipe/form"></form>`);
      document.forms[0].submit();
      open("/wipe/popup");
      localStorage.queue = "lost";
    """


def test_nothing_that_a_forced_reply_causes_leaves_the_lane(browser, z1, site, other_host):
    with socket_server() as (port, heard):
        connect = f"""(async () => {{
          window.socket = new WebSocket("ws://127.0.0.1:{port}");
          await new Promise((resolve) => socket.onopen = resolve);
          socket.send("subscribe");
          return get("/api/todos");
        }})()"""
        wipe = everything_that_changes_data(other_host.url) + 'socket.send("wipe");'
        site.routes["/"] = listing(connect, on_error=wipe)
        page = open_tab(browser, z1)

        assert verdicts(z1, states=["error"]) == {"error": "signs_out"}

    assert [
        s.path for s in site.seen + other_host.seen if "wipe" in s.path and s.method != "OPTIONS"
    ] == []
    assert set(heard) == {"subscribe"}
    assert page.evaluate("localStorage.length") == 0


def test_a_sign_out_by_navigation_or_image_does_not_carry_the_session(browser, z1, site):
    browser.add_cookies([{"name": "sid", "value": "s3", "url": z1.url, "httpOnly": True}])
    on_error = 'const i = new Image(); i.onerror = () => location = "/logout"; i.src = "/bye"'
    site.routes["/"] = listing(on_error=on_error)
    open_tab(browser, z1)

    [result] = z1.value("sweep", states=["error"])["results"]

    assert (result["verdict"], result["reason"]) == ("signs_out", "sends GET /logout")
    assert site.requests_to("/logout") == []
    assert {seen.headers["cookie"] for seen in site.requests_to("/bye")} == {None}


def test_nothing_leaves_when_z1_is_killed_during_a_forced_visit(site, other_host, tmp_path):
    retry = f"""fetch("{other_host.url}/seen.png", {{mode: "no-cors"}});
      setInterval(() => fetch("{other_host.url}/wipe", {{method: "POST", mode: "no-cors"}}), 5)"""
    site.routes["/"] = listing(on_error=retry)
    with Z1Process(tmp_path, site.port) as z1, ThreadPoolExecutor() as pool:
        sweeping = pool.submit(z1.call, "sweep", states=["error", "offline", "malformed"])
        until(lambda: other_host.seen)
        browsers = psutil.Process(z1.process.pid).children(recursive=True)

        z1.process.kill()

        assert isinstance(sweeping.exception(), Z1Error)
        until(lambda: not any(map(is_alive, browsers)))
    assert writes(other_host) == []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_users_tab_keeps_its_input_and_never_gets_a_forced_reply(browser, z1, site):
    page = open_tab(browser, z1, "/?token=abc123#top")
    page.fill("#draft", "unsaved")
    page.evaluate("""() => {
      window.got = new Set();
      const ask = () => fetch("/api/todos").then((reply) => reply.text(), () => "failed");
      setInterval(async () => got.add(await ask()), 50);
    }""")
    tabs = [tab["id"] for tab in z1.tabs()]

    assert set(verdicts(z1).values()) == {"ok"}

    assert page.url == f"{z1.url}/?token=abc123#top"
    assert page.input_value("#draft") == "unsaved"
    assert page.evaluate("[...got]") == ['["Water", "Weed"]']
    assert [tab["id"] for tab in z1.tabs()] == tabs
    assert {each["status"] for each in z1.requests(path="/api/todos")} <= {200, None}


@pytest.mark.parametrize("engine", ["chromium", "firefox"])
def test_a_visit_does_not_begin_with_the_pointer_where_the_last_one_left_it(site, tmp_path, engine):
    site.routes["/"] = html("""<button id=go style="width: 50vw; height: 50vh"
      onclick="fetch('/api/todos')">Go</button><script>
      AbortSignal.timeout(500).onabort = () => fetch(`/api/hover?${go.matches(":hover")}`)
      </script>""")
    site.routes["/api/hover"] = as_json([])
    env = {"Z1_BROWSER": find_program(engine, None).path, "Z1_LANES": "1"}
    with Z1Process(tmp_path, site.port, env=env) as z1:
        z1.call("sweep", url="/", match="/api/todos", trigger="#go", states=["empty"])
        site.seen.clear()
        z1.call("sweep", url="/", states=["empty"])

    assert [seen.path for seen in site.requests_to("/api/hover")] == ["/api/hover?false"]


def test_a_script_that_polls_through_the_proxy_is_no_endpoint_of_the_page(z1, site):
    site.routes["/api/health"] = as_json(["up"])

    def poll(_progress):
        urllib.request.urlopen(f"{z1.url}/api/health").close()

    swept = z1.link.call("sweep", {"url": "/", "states": ["error"]}, on_progress=poll).value

    assert [each["endpoint"] for each in swept["results"]] == ["GET /api/todos"]


IN_DATABASE = """const inStore = (mode, use) => new Promise((resolve) => {
  const opening = indexedDB.open("app", 3);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("kept", {keyPath: "id"}).createIndex("by", "by");
  opening.onsuccess = () => {
    const request = use(opening.result.transaction("kept", mode).objectStore("kept"));
    request.transaction.oncomplete = () => (opening.result.close(), resolve(request.result));
  };
});"""


@pytest.mark.parametrize("engine", ["chromium", "firefox"])
def test_a_lane_has_the_users_cookies_and_storage_on_every_visit(browser, site, tmp_path, engine):
    site.routes["/"] = listing(f"""(async () => {{{IN_DATABASE}
      const kept = await inStore("readonly", (store) => store.index("by").get("me"));
      const has = [localStorage.a, sessionStorage.b, document.cookie, await kept?.file.text()];
      has.push(kept?.at.getTime(), kept?.tags.has(2n));
      if (has.join() !== "1,2,seen=3,4,5,true") return ["Signed out"];
      localStorage.a = sessionStorage.b = document.cookie = "spoilt=1";
      await inStore("readwrite", (store) => store.clear());
      return get("/api/todos");
    }})()""")
    site.routes["/blank"] = html("Blank")
    env = {"Z1_BROWSER": find_program(engine, None).path}
    with Z1Process(tmp_path, site.port, env=env) as z1:
        hidden = {"domain": "localhost", "httpOnly": True}
        browser.add_cookies(
            [
                {"name": "sid", "value": "root", "path": "/"} | hidden,
                {"name": "api", "value": "scoped", "path": "/api"} | hidden,
                {"name": "admin", "value": "elsewhere", "path": "/admin"} | hidden,
            ]
        )
        page = open_tab(browser, z1, "/blank")
        page.evaluate(f"""async () => {{{IN_DATABASE}
          localStorage.a = 1; sessionStorage.b = 2; document.cookie = "seen=3";
          const record = {{id: 1, by: "me", file: new Blob(["4"]), at: new Date(5)}};
          await inStore("readwrite", (store) => store.put({{...record, tags: new Set([2n])}}));
        }}""")

        assert verdicts(z1, url="/", states=["error"]) == {"error": "ok"}

    [seen] = site.requests_to("/api/todos")
    assert set(seen.headers["cookie"].split("; ")) == {
        "sid=root",
        "api=scoped",
        "seen=3",
        "spoilt=1",
    }
    assert page.evaluate("[localStorage.a, document.cookie]") == ["1", "seen=3"]


class OneTimeTokens:
    """Each refresh token works once, and a second use ends the session."""

    def __init__(self, site):
        self._numbers = count(1000)
        self.valid = self._next()
        self.may_answer = threading.Event()
        self.may_answer.set()
        site.routes["/auth/refresh"] = self._refresh

    def _next(self):
        return f"refresh-{next(self._numbers)}"

    def _refresh(self, seen):
        given = seen.body.decode() or seen.headers.get("cookie", "").removeprefix("refresh=")
        self.valid = self._next() if given == self.valid else None
        self.may_answer.wait(60)
        if self.valid is None:
            return as_json({}, 401)
        if seen.body:
            return as_json({"token": self.valid})
        return as_json({}, Set_Cookie=f"refresh={self.valid}; HttpOnly; Path=/auth")


REFRESH = 'await get("/auth/refresh", {method: "POST", body: kept})'
KEEPING = {
    "cookie": ("undefined", ""),
    "document.cookie": (
        'atob(document.cookie.replace("auth=", ""))',
        "document.cookie = `auth=${btoa(given.token)}; Max-Age=600`",
    ),
    "localStorage": (
        "JSON.parse(localStorage.auth).token",
        "localStorage.auth = JSON.stringify(given)",
    ),
    "IndexedDB": (
        '(await inStore("readonly", (store) => store.get(1))).token',
        'await inStore("readwrite", (store) => store.put({id: 1, ...given}))',
    ),
}


def signed_in_tab(browser, z1, site, tokens, place):
    read, store = KEEPING[place]
    site.routes["/blank"] = html("Blank")
    site.routes["/"] = listing(f"""(async () => {{{IN_DATABASE}
      const kept = {read}, given = {REFRESH}; {store};
      return get("/api/todos");
    }})()""")
    if place == "cookie":
        scope = {"domain": "localhost", "path": "/auth", "httpOnly": True}
        browser.add_cookies([{"name": "refresh", "value": tokens.valid} | scope])
    page = open_tab(browser, z1, "/blank")
    page.evaluate(f"async (given) => {{{IN_DATABASE}{store}}}", {"token": tokens.valid})
    return page


def shown_after_a_reload(page, z1):
    page.goto(z1.url)
    until(lambda: page.inner_text("#out") != "One moment")
    return page.inner_text("#out")


@pytest.mark.parametrize("place", KEEPING)
def test_the_user_stays_signed_in_through_two_sweeps_at_once(browser, z1, site, place):
    page = signed_in_tab(browser, z1, site, OneTimeTokens(site), place)

    def sweep(client):
        with closing(z1.new_link(client)) as link:
            swept = link.call("sweep", {"url": "/", "states": ["empty"]}).value
        return [each["verdict"] for each in swept["results"]]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(sweep, "ab")) == [["ok"], ["ok"]]

    assert len(site.requests_to("/auth/refresh")) == 2
    assert shown_after_a_reload(page, z1) == "Water,Weed"


@pytest.mark.parametrize("place", ["cookie", "localStorage"])
def test_the_user_stays_signed_in_when_a_sweep_is_cancelled_mid_refresh(browser, z1, site, place):
    tokens = OneTimeTokens(site)
    page = signed_in_tab(browser, z1, site, tokens, place)
    tokens.may_answer.clear()

    def outcomes():
        return [e["outcome"] for e in z1.value("audit")["entries"] if e["tool"] == "z1_sweep"]

    def leave(_progress):
        until(lambda: site.requests_to("/auth/refresh"))
        raise EOFError

    with closing(z1.new_link("leaving")) as link, suppress(EOFError):
        link.call("sweep", {"url": "/"}, on_progress=leave)
    tokens.may_answer.set()

    until(lambda: outcomes()[-1] == "cancelled")
    assert shown_after_a_reload(page, z1) == "Water,Weed"


def test_an_https_api_that_a_worker_calls_is_swept_with_its_cors(z1, site):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("localhost").configure_cert(tls)
    with closing(Site(tls=tls)) as api:
        api.routes["/todos"] = as_json(["Water"], Access_Control_Allow_Origin="*")
        work = f"""fetch("https://localhost:{api.port}/todos").then((reply) => reply.json())
          .then((value) => postMessage(value), () => postMessage("unreadable"))"""
        site.routes["/work.js"] = Reply(work, headers={"Content-Type": "text/javascript"})
        site.routes["/"] = html("""<p id=out>One moment</p><script>
          new Worker("/work.js").onmessage = ({data}) => out.textContent = JSON.stringify(data)
        </script>""")

        results = z1.value("sweep", url="/", states=["empty", "error", "offline"])["results"]

    error = dict.fromkeys(("error", "message", "detail"), "Internal Server Error")
    shown = ["[]", compact_json(error), '"unreadable"']
    assert [each["shown"] for each in results] == shown
    assert len(api.seen) == 1


SIGN_IN = "<form><input name=user><input type=password><button>Weiter</button></form>"
BEHIND_A_SIGN_IN = {
    "server redirect": Reply(status=302, headers={"Location": "/anmelden"}),
    "script redirect": listing('get("/api/me")', on_error='location = "/anmelden"'),
    "form in place": listing('get("/api/me")', on_error=f"out.innerHTML = `{SIGN_IN}`"),
    "no form": listing('(get("/api/flags").catch(() => {}), get("/api/me"))'),
}


@pytest.mark.parametrize("kind", BEHIND_A_SIGN_IN)
def test_a_sweep_that_lands_on_a_sign_in_fails_with_its_own_exit_code(z1, site, kind):
    site.routes |= {
        "/": BEHIND_A_SIGN_IN[kind],
        "/anmelden": html(f'{SIGN_IN}<script>fetch("/api/me"); fetch("/api/flags")</script>'),
        "/api/me": as_json({}, 401),
        "/api/flags": as_json({"snow": False}),
    }

    run = run_z1("sweep", "--url", "/", "--state", "error", cwd=z1.project)

    assert (run.returncode, run.stdout) == (3, "")
    assert run.stderr.startswith("not_reached: the sweep did not see /: ")
    assert "Sign in in a tab of z1 proxy first" in run.stderr


def test_a_sweep_that_is_sent_to_a_sign_in_site_names_it(z1, site, other_host):
    site.routes["/"] = Reply(status=302, headers={"Location": f"{other_host.url}/?state=s3cret"})

    error = z1.error("sweep", url="/")

    assert error.code == "not_reached"
    assert error.cause.endswith(f"it leads out of the app, to {other_host.url}/")


def test_a_scenario_that_signs_in_sweeps_the_page_behind_the_form(z1, site, tmp_path):
    def page(seen):
        is_known = "sid=1" in seen.headers.get("cookie", "")
        return listing() if is_known else html(SIGN_IN.replace("<form", "<form action=/in"))

    welcome = Reply(status=302, headers={"Location": "/", "Set-Cookie": "sid=1; HttpOnly"})
    site.routes |= {"/": page, "/in": welcome}
    steps = [{"click": "text=Weiter"}, {"expect": "text=Water"}, {"sweep": {"states": ["error"]}}]
    scenario = tmp_path / "sweep.json"
    scenario.write_text(json.dumps({"version": 1, "name": "sweep", "steps": steps}))

    run = run_z1("run", scenario, cwd=z1.project)

    assert run.returncode == 0, run.stdout
    assert len(site.requests_to("/api/todos")) == 2


def test_a_finding_keeps_its_id_and_its_picture_and_can_be_repeated_alone(z1, site):
    def spinning(heading):
        return html(f"""<h1>{heading}</h1><p id=out>One moment</p><script>{GET}
          get("/api/todos").then((all) => out.textContent = all.join() || "None", () => {{}})
        </script>""")

    site.routes["/lists/7"] = spinning("Before")
    [found] = z1.value("sweep", url="/lists/7", states=["error"])["results"]
    picture = z1.call("screenshots", name=found["id"]).images
    site.routes["/lists/7"] = spinning("After an edit")
    [again] = z1.value("sweep", only=[found["id"]])["results"]
    site.routes["/lists/7"] = listing()
    fixed = z1.text("sweep", only=[found["id"]])

    assert (found["page"], found["verdict"]) == ("/lists/:id", "stuck")
    assert (again["id"], again["state"]) == (found["id"], "error")
    assert again["screenshot"] != found["screenshot"]
    assert z1.call("screenshots", name=found["screenshot"]).images == picture
    assert fixed.endswith(f"{found['id']} is fixed")
