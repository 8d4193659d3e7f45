"""Loaders and actions of frameworks that render on the server, with their real clients."""

from contextlib import closing

import pytest

from tests.harness.apps import APPS, running_app, save
from tests.harness.site import Site

pytestmark = pytest.mark.timeout(400)
RENDERING = APPS / "rendering"
BOUNDARY = """
export function ErrorBoundary({ error }) {
  return <p>No luck: {error.message}</p>;
}
"""


def verdicts_in(swept):
    return {(e["endpoint"], e["state"]): e["verdict"] for e in swept["results"]}


def test_react_routers_loaders_and_each_intent_of_an_action_are_judged():
    overlays = APPS / "rendering-react-router", APPS / "sweep-react-router"
    asked = {"scope": "app", "url": "/", "states": ["empty", "error"], "timeout_ms": 60_000}
    with closing(Site()) as api, running_app(RENDERING, *overlays, env={"API": api.url}) as z1:
        z1.call("navigate", url="/beds/7")  # Vite bundles its packages, and reloads.
        bare = z1.value("sweep", **asked)
        route = z1.project / "app/bed.jsx"
        save(route, route.read_text() + BOUNDARY)
        z1.call("navigate", url="/beds/7")
        guarded = z1.value("sweep", **asked)

        assert api.seen == []
    loader, actions = "GET /beds/:id.data", [f"POST /beds/:id.data#{e}" for e in ("water", "weed")]
    failing = [(each, "error") for each in (loader, *actions)]
    found = {key for key, each in verdicts_in(bare).items() if each == "crashed"}
    assert found == {(loader, "empty"), *failing}
    [for_failures] = (each for each in bare["problems"] if len(each["findings"]) == len(failing))
    assert for_failures["fix_at"] == "app/root.jsx:3"
    shown = {(e["endpoint"], e["state"]): e["shown"] for e in guarded["results"]}
    assert [verdicts_in(guarded)[each] for each in failing] == ["ok"] * len(failing)
    assert all("Unexpected Server Error" in shown[each] for each in failing)


@pytest.fixture(scope="module")
def sveltekit():
    with running_app(RENDERING, APPS / "rendering-sveltekit", APPS / "sweep-sveltekit") as z1:
        z1.call("navigate", url="/garden/bed")
        yield z1


def test_one_load_serves_several_states_of_a_sveltekit_page(sveltekit):
    asked = {"url": "/garden/seeds", "timeout_ms": 60_000}

    two = sveltekit.value("sweep", states=["loading", "error"], **asked)
    four = sveltekit.value("sweep", states=["loading", "error", "offline", "malformed"], **asked)

    assert [each["verdict"] for each in four["results"]] == ["ok"] * 4
    assert four["loads"] == two["loads"]


def test_sveltekits_data_is_emptied_in_its_own_format(sveltekit):
    asked = {"trigger": "text=The north bed", "states": ["empty", "long"], "timeout_ms": 60_000}

    swept = sveltekit.value("sweep", url="/garden", **asked)

    data = "GET /garden/bed/__data.json"
    assert verdicts_in(swept) == {(data, "empty"): "garbled", (data, "long"): "ok"}
    assert swept["results"][1]["shown"].endswith("since 1970")


LEAVING = """<script>import { goto } from "$app/navigation"; let { data } = $props();</script>
<button onclick={() => goto("/garden/bed")}>Cancel</button>
<p><button onclick={() => goto("/garden/bed?new")}>Start sowing</button></p>
<h2><button onclick={() => goto("?side=north")}>North</button></h2>
<p>{data.side}</p>"""
LOAD = 'export const load = ({ url }) => ({ side: `Beds of the ${url.searchParams.get("side")}` });'
LAYOUT = "<script>let { children } = $props();</script>\n{@render children()}"


def test_what_sveltekits_router_reads_is_no_write_and_its_faults_are_the_layouts(tmp_path):
    (routes := tmp_path / "src/routes/leaving").mkdir(parents=True)
    (routes / "+page.svelte").write_text(LEAVING)
    (routes / "+page.server.js").write_text(LOAD)
    (routes.parent / "+layout.svelte").write_text(LAYOUT)
    overlays = APPS / "rendering-sveltekit", APPS / "sweep-sveltekit", tmp_path
    asked = {"scope": "page", "states": ["loading", "error"], "timeout_ms": 60_000}
    with running_app(RENDERING, *overlays) as z1:
        z1.call("navigate", url="/garden/bed")
        swept = z1.value("sweep", url="/leaving", **asked)

    assert swept["kept_back"] == []
    assert [(e["fix_at"], e["severity"]) for e in swept["problems"]] == [
        ("src/routes/+layout.svelte:2", "major"),
        ("src/routes/+layout.svelte:2", "minor"),
    ]


def test_the_paths_of_an_inner_table_lie_under_its_route():
    with running_app(APPS / "vite5-react18", APPS / "sweep-nested-routes") as z1:
        swept = z1.value("sweep", scope="app", url="/garden", states=["healthy"], timeout_ms=60_000)

    assert swept["pages"] == ["/garden", "/garden/shed"]
