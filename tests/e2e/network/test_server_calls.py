"""The requests that the app's server makes, on real frameworks."""

import json
import os
import shlex
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.harness.apps import APPS, app_copy, running_app
from tests.harness.site import Site, as_json
from tests.harness.waiting import free_port, is_listening, until
from tests.harness.z1_process import Z1Process
from z1py.workspace.state import state_path

EXPRESS = (APPS / "rendering", APPS / "rendering-express")
FRAMEWORKS = {
    "express": EXPRESS,
    "sveltekit": (APPS / "rendering", APPS / "rendering-sveltekit"),
    "react-router": (APPS / "rendering", APPS / "rendering-react-router"),
    "nuxt": (APPS / "nuxt",),
    "next": (APPS / "next", APPS / "rendering-next"),
}


@pytest.fixture(scope="module")
def shared_api():
    with closing(Site()) as api:
        yield api


@pytest.fixture
def api(shared_api):
    shared_api.routes |= {"/todos": as_json(["Water", "Weed"]), "/owner": as_json(["Ada"])}
    shared_api.seen.clear()
    return shared_api


@pytest.fixture(scope="module")
def running(request, shared_api):
    with running_app(*FRAMEWORKS[request.param], env={"API": shared_api.url}) as z1:
        yield z1


@pytest.fixture
def app(running, api):
    running.reset()
    return running


def on(*frameworks):
    return pytest.mark.parametrize("running", frameworks, indirect=True)


def marked_line(project, mark):
    """The place of the line that ends in this comment."""
    for folder, folders, files in os.walk(project):
        folders[:] = [each for each in folders if each[0] != "." and each != "node_modules"]
        for file in (project / folder / name for name in files):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                if line.endswith(f"// {mark}"):
                    return f"{file.relative_to(project).as_posix()}:{number}"
    return None


def get(z1, path, body=None):
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(z1.url + path, data, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=120) as reply:
        return reply.read().decode()


def server_calls(z1):
    return [each for each in z1.requests() if each["side"] == "server"]


def verdicts(z1, url, *states):
    results = z1.value("sweep", url=url, states=list(states), timeout_ms=60_000)["results"]
    assert {each["side"] for each in results} == {"server"}  # A framework's own files are no API.
    return {each["state"]: each for each in results}


@on(*FRAMEWORKS)
def test_a_call_is_listed_with_its_line_and_its_page_and_obeys_rules(app, api):
    assert "Water" in get(app, "/")

    [call] = until(lambda: [each for each in server_calls(app) if each["status"]])
    [page] = app.requests(id=call["cause"])
    assert (call["path"], call["origin"], page["path"]) == ("/todos", api.url, "/")
    assert call["source"] == marked_line(app.project, "sends")
    assert not [name for seen in api.seen for name in seen.headers if "z1" in name.lower()]

    mock = {"match": "/todos", "action": "respond", "params": {"body": ["Mock"]}}
    app.call("inject", **mock, when={"side": "browser"})
    assert "Water" in get(app, "/")
    app.call("inject", **mock, when={"side": "server"})
    assert "Mock" in get(app, "/")
    assert len(api.seen) == 2


@on(*FRAMEWORKS)
def test_a_default_error_page_is_a_crash_and_the_apps_own_is_not(app, api):
    bare = verdicts(app, "/", "error", "loading", "empty")
    guarded = verdicts(app, "/guarded", "error")

    assert {state: each["verdict"] for state, each in bare.items()} == {
        "error": "crashed",
        "loading": "silent",
        "empty": "ok",
    }
    assert bare["error"]["source"] == (
        marked_line(app.project, "throws") or marked_line(app.project, "sends")
    )
    assert (guarded["error"]["verdict"], guarded["error"]["shown"]) == ("ok", "No luck")
    assert len(api.seen) == 2


@on("next")
def test_a_forced_reply_stays_out_of_the_caches_and_an_action_has_its_name(app, api):
    app.call("inject", match="/todos", action="respond", params={"body": ["Mock"]})
    assert "Mock and Mock" in get(app, "/cached")
    app.call("clear")
    assert "Water,Weed and Water,Weed" in get(app, "/cached")

    app.call("navigate", url="/cached")
    until(lambda: app.eval("Object.keys(document.forms[0]).length > 1"))  # It has hydrated.
    app.call("click", selector="text=Add")
    [write] = until(lambda: [each for each in server_calls(app) if each["method"] == "POST"])
    assert app.requests(id=write["cause"])[0]["name"] == "Server Action addTodo"


@on("next")
def test_a_reload_does_not_wait_out_a_stream_that_a_rule_holds(app):
    get(app, "/guarded")
    assert verdicts(app, "/guarded", "loading")["loading"]["shown"] == "One moment"
    app.call("navigate", url="/guarded")
    app.call("inject", match="/todos", action="hold")

    assert "/todos held by rule" in app.text("reload")
    assert "One moment" in app.text("snapshot")
    app.call("release")
    app.call("wait", selector="text=Water")


@on("express")
@pytest.mark.parametrize("client", ["fetch", "axios"])
def test_every_action_works_on_a_servers_call(app, api, client):
    api.routes["/item"] = lambda seen: as_json({"got": seen.body.decode()})

    def under(action, timeout=None, **params):
        app.call("clear")
        app.call("inject", match="POST /item", action=action, params=params)
        body = {"client": client, "path": "/item", "timeout": timeout}
        return json.loads(get(app, "/call", {k: v for k, v in body.items() if v}))

    url, real = f"{api.url}/item", '{"got": "sent"}'
    assert under("respond", status=418, body="tea") == [418, "tea", url]
    assert under("drop")[0] == 503
    assert under("fail") == "failed"
    assert under("hold", timeout=200) == "timeout"
    assert api.seen == []
    assert under("patch", merge={"more": 1}) == [200, '{"got":"sent","more":1}', url]
    assert under("delay", ms=1) == under("throttle", kbps=100) == [200, real, url]
    assert under("fail", after_bytes=3) == "failed"
    assert len(api.seen) == 4


@on("express")
def test_the_app_does_not_see_the_mark_and_an_error_is_shown_with_its_line(app):
    assert "z1" not in get(app, "/headers").lower()

    app.call("inject", match="/todos", action="respond", params={"body": {}})
    app.call("navigate", url="/")
    note = until(lambda: app.requests(status=500)[0]["note"])
    assert note == "the server threw TypeError: todos.map is not a function (server.js:6)"


@on("express")
def test_a_page_whose_navigation_was_held_is_still_known_for_changes(app, api):
    app.value("sweep", scope="app", url="/", states=["loading"], max_pages=1)

    [saved] = state_path(app.project).glob("swept-*.json")
    assert json.loads(saved.read_bytes())["pages"][0]["files"] is not None


@on("express")
def test_a_sweep_keeps_the_servers_writes_back_and_reports_a_wait_once(app, api):
    results = app.value("sweep", url="/saving", states=["loading", "empty", "error"])["results"]

    assert [seen.body for seen in api.seen if seen.method == "PUT"] == []
    assert [e["verdict"] for e in results if e["state"] == "loading"] == ["skipped", "silent"]


@on("express")
def test_a_wait_is_the_same_finding_in_any_order_of_calls_and_in_shards(app):
    def ids(**shard):
        results = app.value("sweep", url="/racing", states=["loading"], **shard)["results"]
        return [each["id"] for each in results if each["verdict"] == "silent"]

    [found] = ids()
    get(app, "/swap")

    assert ids() == [found]
    assert [each for at in range(2) for each in ids(shard=f"{at + 1}/2")] == [found]


@on("express")
def test_what_a_forced_failure_makes_the_server_send_after_the_sweep_is_kept_back(app, api):
    api.routes["/logout"] = as_json({})
    verdicts(app, "/parting", "error")

    assert set(json.loads(get(app, "/go-on"))) == {"rejected"}
    assert [seen.path for seen in api.seen] == ["/todos"]


@contextmanager
def express_by_hand(project, port, **env):
    env = os.environ | env | {"APP_PORT": str(port)}
    with subprocess.Popen(["node", "server.js"], cwd=project, env=env) as server:
        try:
            until(lambda: is_listening(port))
            yield
        finally:
            server.terminate()


def test_a_server_that_the_user_starts_takes_one_line_and_outlives_z1(api):
    port = free_port()
    with app_copy(*EXPRESS) as project, Z1Process(project, port) as z1:
        with express_by_hand(project, port, API=api.url):
            assert "z1" not in get(z1, "/headers").lower()
            [assignment] = shlex.split(z1.value("status")["preload"])
        name, _, options = assignment.partition("=")

        with express_by_hand(project, port, API=api.url, **{name: options}):
            until(lambda: z1.value("status")["preload"] is None)
            z1.call("inject", match="/todos", action="hold")
            with ThreadPoolExecutor() as pool:
                pool.submit(get, z1, "/")
                until(lambda: server_calls(z1))
                assert api.seen == []
                z1.process.kill()
            until(lambda: api.seen)


def test_one_flag_turns_the_preload_off_and_the_users_options_stay(api):
    env = {"API": api.url, "NODE_OPTIONS": "--max-http-header-size=1000"}
    for flags, listed in ((["--no-preload"], 0), ([], 1)):
        with running_app(*EXPRESS, flags=flags, env=env) as z1:
            z1.call("inject", match="/todos", action="respond", params={"body": ["Mock"]})
            assert ("Mock" in get(z1, "/"), len(server_calls(z1))) == (bool(listed), listed)
            with pytest.raises(OSError, match="431"):
                get(z1, "/" + "x" * 2000)
