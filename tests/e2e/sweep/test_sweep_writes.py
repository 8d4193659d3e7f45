"""Only what is known to be a read leaves a sweep. The rest is kept back, and listed."""

import json
import shlex

import pytest

from tests.harness.chromium import open_tab
from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import APP_SCRIPT, links_to, scripted, socket_server
from tests.harness.z1_process import run_z1

LIST = 'careful("/api/plants");'


@pytest.fixture(autouse=True)
def garden(site):
    site.routes |= APP_SCRIPT | {"/api/plants": as_json(["Fern", "Moss"])}


def swept(z1, **arguments):
    return z1.value("sweep", **{"url": "/", "states": ["error"]} | arguments)


def changes(site):
    """Each page here changes data below /do alone."""
    return [f"{seen.method} {seen.path}" for seen in site.seen if seen.path.startswith("/do/")]


def kept_back(result):
    return {each["request"] for each in result["kept_back"]}


def test_nothing_that_a_page_writes_as_it_loads_is_sent(z1, site):
    with socket_server() as (port, heard):
        site.routes["/api/search"] = as_json(["Fig"])
        site.routes["/"] = scripted(f"""
          const post = (url, value, headers) =>
            fetch(url, {{method: "POST", body: JSON.stringify(value), headers}});
          post("/do/invitations/accept", {{}}).then(() => {{ {LIST} }});
          post("/do/graphql", {{query: "mutation Redeem {{ redeem }}"}});
          post("/do/search", {{}}, {{"X-HTTP-Method-Override": "DELETE"}});
          post("/do/filters", {{name: "Open", query: '{{"tall":true}}'}});
          post("/api/search", {{q: "f"}});
          fetch("/do/graphql?query=mutation Wipe %7B wipe %7D");
          fetch("/do/cart/clear");
          fetch("/do/items/7/delete.js");
          navigator.sendBeacon("/do/visits");
          new Image().src = "/do/x.php?del=7";
          part().append(Object.assign(document.createElement("script"),
            {{src: "/do/notes?text=a&callback=f"}}));
          const socket = new WebSocket("ws://127.0.0.1:{port}/room");
          socket.onopen = () => ['{{"type":"subscribe"}}', '{{"type":"say"}}'].forEach(
            (each) => socket.send(each));""")

        result = swept(z1)

    assert (changes(site), set(heard)) == ([], {'{"type":"subscribe"}'})
    assert {(each["endpoint"], each["verdict"]) for each in result["results"]} == {
        ("GET /api/plants", "ok"),
        ("POST /api/search", "ok"),
    }
    assert kept_back(result) == {
        *("POST /do/invitations/accept", "POST /do/graphql#Redeem", "POST /do/search"),
        *("POST /do/filters", "GET /do/graphql#Wipe", "GET /do/cart/clear", "POST /do/visits"),
        *("GET /do/x.php?del=", "GET /do/notes?callback=&text=", "WS /room#say"),
        "GET /do/items/:id/delete.js",
    }
    assert [each["request"] for each in result["sent"]] == [
        "POST /api/search",
        "WS /room#subscribe",
    ]
    assert result["unfinished"] is None


def test_no_link_button_or_form_changes_data_by_get(z1, site):
    body = """<p><a href="/do/x.php?p=7">Delete</a>
      <a href="/do/y/8" onclick="return confirm('Sure?')">Compost</a>
      <a href="/do/z/9" class=asks>Mulch</a> <a href="/do/w/9" class=opens>Prune</a>
      <a href="/do/v/9"><i class="fa fa-trash"></i></a>
      <a href="/do/items/5/kompostoi">Kompostoi</a>
      <a href="/plants/7">Fern</a></p><dialog>Sure?</dialog>
      <button onclick="fetch('/do/u.php?p=7')">Entfernen</button>
      <button onclick="confirm('Sure?') && (location = '/do/t/7')">Weed</button>
      <form action=/do/guestbook><input name=text aria-label=Text><button>Go</button></form>
      <form action=/found><input type=search name=text aria-label=Word>
        <button>Go on</button></form>"""
    guards = """document.addEventListener("click", (event) => {
      if (event.target.matches(".asks") && !confirm("Sure?")) event.preventDefault();
      if (event.target.matches(".opens"))
        event.preventDefault(), document.querySelector("dialog").show();
    });"""
    site.routes |= {"/": scripted(guards + LIST, body), "/plants/7": html("Fern")}
    site.routes["/found"] = html("Found")

    result = swept(z1, scope="app")

    assert changes(site) == []
    assert result["pages"] == ["/", "/plants/:id", "/found"]
    assert kept_back(result) == {
        *("GET /do/x.php?p=", "GET /do/y/:id", "GET /do/z/:id", "GET /do/w/:id", "GET /do/v/:id"),
        *("GET /do/items/:id/kompostoi", "GET /do/u.php?p=", "GET /do/t/:id"),
        "GET /do/guestbook?text=",
    }


def test_a_page_is_rendered_once_however_often_it_is_visited(z1, site):
    inline = 'fetch("/api/plants").then((reply) => reply.json()).then(show(part()), () => {})'
    site.routes["/"] = scripted(inline, links_to("/#/beds", "/away") + "<button>Go</button>")
    site.routes["/away"] = Reply(status=302, headers={"Location": "/"})

    result = swept(z1, scope="app", states=["empty", "error"])

    assert (len(site.requests_to("/")), result["results"][0]["source"]) == (1, "/:1")


def test_the_flag_that_is_offered_sends_that_write_once_and_no_other(z1, site):
    order = """get("/do/orders", {method: "POST"}).then(({id}) => {
      fetch(`/do/orders/${id}/payments`, {method: "POST"}); careful("/api/plants") })"""
    site.routes |= dict.fromkeys(("/", "/again"), scripted(order, links_to("/again")))
    site.routes["/do/orders"] = as_json({"id": 7})
    flag = shlex.split(swept(z1)["kept_back"][0]["allow"])

    run = run_z1(
        "sweep", "--scope=app", "--url=/", "--state=error", "--json", *flag, cwd=z1.project
    )

    assert (run.returncode, changes(site)) == (0, ["POST /do/orders"]), run.stderr
    [sent] = json.loads(run.stdout)["sent"]
    assert (sent["request"], sent["kind"], sent["count"]) == ("POST /do/orders", "write", 1)


def test_a_page_that_needs_a_kept_back_reply_is_not_judged_until_the_project_lists_it(z1, site):
    report = 'get("/api/report", {method: "POST"}).then(({rows}) => show(part())(rows))'
    site.routes |= {"/": scripted(LIST, links_to("/report")), "/report": scripted(report)}
    site.routes["/api/report"] = as_json({"rows": ["Fig"]})
    settings = z1.project / "z1.toml"

    before = run_z1("sweep", "--scope=app", "--url=/", "--state=error", cwd=z1.project)
    settings.write_text('[sweep]\nscope = "app"\nread = ["POST /api/report"]\n')
    try:
        after = swept(z1)
    finally:
        settings.unlink()

    assert before.returncode == 3, before.stdout
    assert "If it changes nothing, pass --read 'POST /api/report'." in before.stdout
    assert [each["endpoint"] for each in after["results"]] == [
        "GET /api/plants",
        "POST /api/report",
    ]
    assert len(site.requests_to("/api/report")) == 1


def test_a_page_that_asks_for_its_data_over_a_socket_is_not_passed_without_it(z1, site):
    with socket_server() as (port, heard):
        script = f"""get("/api/flags").catch(() => {{}});
          const socket = new WebSocket("ws://127.0.0.1:{port}/live");
          socket.onopen = () => socket.send('{{"id":1,"method":"beds"}}');"""
        site.routes |= {"/": scripted(script, "<h1>Beds</h1>"), "/api/flags": as_json({})}

        error = z1.error("sweep", url="/", scope="app", states=["error"])
        assert heard == []
        listed = swept(z1, reads=["WS /live#beds"])

    assert error.remedy == "If it changes nothing, pass --read 'WS /live#beds'."
    assert (listed["unfinished"], set(heard)) == (None, {'{"id":1,"method":"beds"}'})


def test_a_run_that_starts_from_a_storage_state_loads_no_page_itself(browser, z1, site, tmp_path):
    site.routes["/blank"] = html("Blank")
    site.routes["/"] = scripted(
        f'fetch("/do/visits", {{method: "POST"}}); localStorage.a && {LIST}'
    )
    open_tab(browser, z1, "/blank").evaluate("localStorage.a = 1")
    browser.storage_state(path=tmp_path / "state.json")

    run = run_z1(
        "sweep", "--state=error", "--storage-state", tmp_path / "state.json", cwd=z1.project
    )

    assert (run.returncode, changes(site)) == (0, []), run.stderr
    assert "GET /api/plants" in run.stdout
