"""Each protocol with its real client, and apps whose server renders their pages."""

import json
import urllib.request

import pytest

from tests.harness.apps import APPS, npm_install, running_app
from tests.harness.mishaps import writes
from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import APP_SCRIPT, scripted
from tests.harness.z1_process import run_z1

pytestmark = pytest.mark.timeout(400)
CALLS = {
    "jsonRpc": ("POST /api/rpc#beds.list", "POST /api/rpc#plants.list", "POST /api/rpc#plants.add"),
    "connect": [
        f"POST /api/garden.Garden/{each}" for each in ("ListBeds", "ListPlants", "AddPlant")
    ],
    "postgrest": ("GET /api/rest/v1/beds", "GET /api/rest/v1/plants", "POST /api/rest/v1/plants"),
    "socket": [f"WS /api/socket.io#{each}" for each in ("getBeds", "getPlants", "addPlant")],
    "sails": (
        "WS /api/gardens/:id/beds#GET",
        "WS /api/gardens/:id/plants#GET",
        "WS /api/plants#POST",
    ),
    "start": [
        f"{method} /api/_serverFn/:id#{name}"
        for method, name in (("GET", "getBeds"), ("GET", "getPlants"), ("POST", "addPlant"))
    ],
}


@pytest.fixture(scope="module")
def libraries():
    with running_app(APPS / "libraries") as z1:
        yield z1


@pytest.mark.parametrize("protocol", CALLS)
def test_each_call_is_judged_and_no_write_is_run(libraries, protocol):
    careful, careless, write = CALLS[protocol]
    arguments = {"scope": "page", "states": ["loading", "empty", "error"], "timeout_ms": 60_000}

    reply = libraries.call("sweep", url=f"/protocols#/{protocol}", **arguments)

    verdicts = {(e["endpoint"], e["state"]): e["verdict"] for e in reply.value["results"]}
    assert {key: each for key, each in verdicts.items() if each != "ok"} == {
        (careless, "error"): "stuck",
        (write, "error"): "false_success",
        (write, "empty"): "skipped",
    }, reply.text
    assert {endpoint for endpoint, _ in verdicts} == {careful, careless, write}
    with urllib.request.urlopen(f"http://localhost:{libraries.target_port}/api/ran") as ran:
        assert json.load(ran) == []


def test_a_socket_is_dropped_for_one_call_only_after_the_others_have_their_answers(libraries):
    swept = libraries.value(
        "sweep", url="/protocols#/socket", states=["offline"], timeout_ms=20_000
    )

    assert {each["endpoint"]: each["verdict"] for each in swept["results"]} == {
        "WS /api/socket.io#getBeds": "ok",
        "WS /api/socket.io#getPlants": "stuck",
    }


@pytest.mark.parametrize(
    ("server", "reason"), [("closes", "its socket has closed"), ("ignores", "it stays open")]
)
def test_a_call_with_no_answer_leaves_the_others_their_verdicts_and_places(
    libraries, server, reason
):
    swept = libraries.value(
        "sweep", url=f"/protocols?{server}#/socket", states=["error"], timeout_ms=8000
    )

    results = {each["endpoint"].partition("#")[2]: each for each in swept["results"]}
    assert {name: each["verdict"] for name, each in results.items()} == {
        "getBeds": "ok",
        "getPlants": "stuck",
        "getWeeds": "skipped",
    }
    assert reason in results["getWeeds"]["reason"]
    assert results["getPlants"]["fix_at"].startswith("src/pages/protocols.jsx:")


def test_a_get_on_a_socket_is_kept_back_if_its_address_writes(libraries):
    reply = libraries.call(
        "sweep", url="/protocols?weed#/sails", scope="page", states=["error"], timeout_ms=60_000
    )

    with urllib.request.urlopen(f"http://localhost:{libraries.target_port}/api/ran") as ran:
        assert json.load(ran) == []
    kept_back = [each["request"] for each in reply.value["kept_back"]]
    assert "WS /api/plants/destroy/:id#GET" in kept_back


@pytest.mark.parametrize(
    ("page", "state", "verdict"),
    [
        ("Chat", "cut", "stuck"),
        ("Completions", "cut", "stuck"),
        ("Llama", "cut", "stuck"),
        ("Resend", "offline", "duplicate"),
        ("Retry", "recovered", "no_recovery"),
        ("Live", "disconnected", "silent"),
    ],
)
def test_a_hardship_is_found_in_a_real_library_and_not_once_it_is_fixed(
    libraries, page, state, verdict
):
    arguments = {"scope": "page", "states": [state], "timeout_ms": 60_000}

    replies = [
        libraries.call("sweep", url=f"/hardships{e}#/{page}", **arguments) for e in ("", "?fixed")
    ]

    verdicts = ([each["verdict"] for each in reply.value["results"]] for reply in replies)
    found = [[each for each in some if each != "skipped"] for some in verdicts]
    assert found == [[verdict], ["ok"]], [each.text for each in replies]


@pytest.mark.parametrize("url", ["/trpc-write", "/trpc-write?streamed"])
def test_trpcs_client_takes_the_made_up_success_so_that_a_false_one_is_found(libraries, url):
    swept = libraries.value("sweep", url=url, scope="page", states=["error"], timeout_ms=60_000)

    assert [each["verdict"] for each in swept["results"]] == ["false_success"]
    assert [each for each in swept["coverage"] if each["status"] == "gap"] == []


TEMPLATES = {
    "index.html": """<h1>Contacts</h1>
<script src="/static/htmx.js"></script>
<main id="part">
  <a href="/contacts/new" hx-get="/contacts/new" hx-target="#part" hx-push-url="true">New</a>
</main>
<form method="post" action="/notes">
  <input name="text" aria-label="Note"> <button>Keep the note</button>
</form>
<p id="count">Counting…</p>
<script>
  fetch("/count").then((e) => e.ok && e.text()).then((e) => e && (count.textContent = e));
</script>""",
    "new.html": """<h2>A new contact</h2>
<form hx-post="/contacts" hx-target="#part">
  <input name="name" aria-label="Name"> <button>Create</button>
</form>""",
}


def test_fragments_and_posted_forms_are_judged_at_their_templates(z1, site):
    npm_install(APPS / "libraries")
    htmx = (APPS / "libraries/node_modules/htmx.org/dist/htmx.js").read_bytes()
    (z1.project / "templates").mkdir()
    for name, text in TEMPLATES.items():
        (z1.project / "templates" / name).write_text(text, encoding="utf-8")
    site.routes |= {
        "/": html(TEMPLATES["index.html"]),
        "/static/htmx.js": Reply(htmx, headers={"Content-Type": "text/javascript"}),
        "/contacts/new": Reply(TEMPLATES["new.html"], headers={"Content-Type": "text/html"}),
        "/count": Reply("Two contacts", headers={"Content-Type": "text/plain"}),
    }

    reply = z1.call("sweep", scope="app", url="/", states=["error", "repeat"])

    found = (each for each in reply.value["results"] if each["rank"])
    assert {(each["endpoint"], each["verdict"], each["fix_at"]) for each in found} == {
        ("GET /count", "stuck", "templates/index.html:11"),
        ("POST /contacts", "lost_input", "templates/new.html:2"),
        ("POST /notes", "duplicate", "templates/index.html:6"),
    }, reply.text
    assert (reply.value["pages"], writes(site)) == (["/"], [])


def test_turbos_visits_are_pages_and_its_frames_are_replies(z1, site):
    npm_install(APPS / "libraries")
    turbo = APPS / "libraries/node_modules/@hotwired/turbo/dist/turbo.es2017-umd.js"
    head = "<script src=/turbo.js></script>"
    body = """<nav><a href=/>Home</a> <a href=/help>Help</a></nav>
        <form method=post action=/notes><input name=a aria-label=Note><button>Keep</button></form>
        <turbo-frame id=count src=/count></turbo-frame>"""
    count = "<turbo-frame id=count>Two notes</turbo-frame>"
    site.routes |= {
        "/": html(body, head),
        "/help": html("<h1>Help</h1>", head),
        "/turbo.js": Reply(turbo.read_bytes(), headers={"Content-Type": "text/javascript"}),
        "/count": Reply(count, headers={"Content-Type": "text/html"}),
    }

    reply = z1.call("sweep", scope="page", url="/", states=["error", "repeat"])

    verdicts = {(e["endpoint"], e["state"]): e["verdict"] for e in reply.value["results"]}
    assert {key: each for key, each in verdicts.items() if each != "skipped"} == {
        ("GET /count", "error"): "crashed",
        ("POST /notes", "repeat"): "ok",
    }, reply.text
    assert writes(site) == []


@pytest.mark.parametrize(("tells_htmx", "verdict"), [(False, "garbled"), (True, "ok")])
def test_a_session_ends_for_a_fragment_as_its_server_has_it(z1, site, tells_htmx, verdict):
    def part(seen):
        if "sid=ada" in seen.headers.get("cookie", ""):
            return Reply("<p>Ada Lovelace</p>", headers={"Content-Type": "text/html"})
        told = {"HX-Redirect": "/login"} if tells_htmx else {"Location": "/login"}
        return Reply("", 200 if tells_htmx else 302, told | {"Set-Cookie": "sid=guest; Path=/"})

    npm_install(APPS / "libraries")
    htmx = (APPS / "libraries/node_modules/htmx.org/dist/htmx.js").read_bytes()
    page = "<script src=/htmx.js></script><button hx-get=/part hx-target=#p>Who</button><div id=p>"
    site.routes |= {
        "/": html(page, Set_Cookie="sid=ada; Path=/; HttpOnly"),
        "/htmx.js": Reply(htmx, headers={"Content-Type": "text/javascript"}),
        "/part": part,
        "/login": html(
            "<form><input name=user><input type=password><button>Sign in</button></form>"
        ),
    }
    z1.call("navigate", url="/")

    [result] = z1.value("sweep", trigger="text=Who", states=["unauthorized"])["results"]

    assert result["verdict"] == verdict
    assert z1.eval("await (await fetch('/part')).text()") == "<p>Ada Lovelace</p>"


def test_with_a_setup_the_pages_for_signing_in_and_up_are_swept_signed_out(z1, site):
    def page(action, links=""):
        sending = (
            f"fetch('/api/{action}', {{method: 'POST'}}).then((e) => e.ok && (location = '/'))"
        )
        fields = (
            "<input aria-label=Name><input type=password aria-label=Password><button>Go</button>"
        )
        form = html(f'<form onsubmit="event.preventDefault(); {sending}">{fields}</form>{links}')
        form.headers["Set-Cookie"] = "sid=anonymous; Path=/"
        home = Reply(status=302, headers={"Location": "/"})
        return lambda seen: home if "sid=ada" in seen.headers.get("cookie", "") else form

    site.routes |= {
        "/login": page("login", '<a href="/signup">Join</a>'),
        "/signup": page("users"),
        "/api/login": Reply("{}", headers={"Set-Cookie": "sid=ada; Path=/; HttpOnly"}),
    }
    steps = [{"navigate": "/login"}, {"click": "text=Go"}, {"expect": "text=Home"}]
    (z1.project / "in.json").write_text(json.dumps({"version": 1, "name": "in", "steps": steps}))

    run = run_z1(
        "sweep", "--scope=app", "--setup=in.json", "--state=error", "--json", cwd=z1.project
    )

    assert run.returncode == 1, run.stderr
    results = json.loads(run.stdout)["results"]
    assert {(e["page"], e["verdict"]) for e in results} == {
        ("/login", "silent"),
        ("/signup", "silent"),
    }
    assert writes(site) == ["POST /api/login"]


@pytest.mark.parametrize(
    ("data", "is_read"),
    [
        ("/beds/__data.json?x-sveltekit-invalidated=01", True),
        ("/beds.data?_routes=7", True),
        ("/beds/__data.json?x-sveltekit-invalidated=01&id=7", False),
        ("/seeds/__data.json?x-sveltekit-invalidated=01", False),
    ],
)
def test_a_form_may_read_its_own_pages_data_again_before_it_writes(z1, site, data, is_read):
    script = f"""save.onclick = () => fetch("{data}")
      .then(() => get("/api/beds", {{method: "POST"}}))
      .catch(() => part().textContent = "No luck")"""
    site.routes |= APP_SCRIPT | {data.partition("?")[0]: as_json({})}
    site.routes["/beds"] = scripted(script, "<h1>Garden</h1><button id=save>Save</button>")

    swept = z1.value("sweep", url="/beds", scope="page", states=["loading"])

    assert any(each.path.startswith(data.partition("?")[0]) for each in site.seen) == is_read
    assert any(each["endpoint"] == "POST /api/beds" for each in swept["results"]) == is_read
