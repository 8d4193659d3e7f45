"""One load serves many states and controls, and no shortcut changes a verdict."""

import gzip
import json
from collections import Counter
from itertools import islice, product
from threading import Event

import pytest

from tests.harness.apps import APPS
from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import APP_SCRIPT, links_to, script_reply, scripted
from tests.harness.z1_process import run_z1

ROUTER = """const main = document.querySelector("main");
  (onpopstate = () => {
    main.replaceChildren();
    if (location.pathname === "/") render(main.appendChild(document.createElement("p")));
  })();"""
FAILURES = ("error", "offline", "malformed", "forbidden", "limited", "unauthorized")


@pytest.fixture(autouse=True)
def api(site):
    site.routes |= APP_SCRIPT | {"/api/news": as_json(["Frost"]), "/api/beds": as_json(["North"])}


def routed(z1, site, render):
    site.routes["/"] = scripted(f"{render};{ROUTER}", "<h1>Garden</h1><main></main>")
    swept = z1.value("sweep", url="/")
    return {e["state"]: e["verdict"] for e in swept["results"] if e["verdict"] != "ok"}, swept[
        "loads"
    ]


@pytest.mark.parametrize(
    ("read", "verdicts", "loads"),
    [("careful", {}, 3), ("careless", dict.fromkeys(FAILURES, "stuck"), 4)],
)
def test_with_a_router_all_states_share_a_load_and_a_problem_is_confirmed_once(
    z1, site, read, verdicts, loads
):
    assert routed(z1, site, f'const render = (out) => {read}("/api/news", out)') == (
        verdicts,
        loads,
    )


def test_states_share_a_load_where_the_router_loads_its_other_pages_lazily(z1, site):
    router = """const main = document.querySelector("main");
      (onpopstate = async () => {
        const isHome = location.pathname === "/";
        if (!isHome) await import("/elsewhere.js");
        if (isHome !== (location.pathname === "/") || (isHome && main.firstChild)) return;
        main.replaceChildren();
        if (isHome) careful("/api/news", main.appendChild(document.createElement("p")));
      })();"""
    site.routes["/elsewhere.js"] = script_reply('import "/deeper.js"')
    site.routes["/deeper.js"] = script_reply('import "/deepest.js"')
    site.routes["/deepest.js"] = script_reply("")
    site.routes["/"] = scripted(router, "<h1>Garden</h1><main></main>")

    swept = z1.value("sweep", url="/")

    assert ({each["verdict"] for each in swept["results"]}, swept["loads"]) == ({"ok"}, 3)


def test_the_message_of_one_failure_does_not_excuse_the_next(z1, site):
    render = """const banner = part();
      const render = (out) => (out.textContent = "One moment", fetch("/api/news").then((reply) =>
        reply.ok ? reply.json().then(show(out)) : (banner.textContent = "No luck", out.remove()))
        .catch(() => {}))"""

    assert routed(z1, site, render)[0] == {"offline": "stuck", "malformed": "stuck"}


def test_a_failure_that_the_app_remembers_is_not_taken_for_its_empty_page(z1, site):
    render = """let failed = false;
      const render = (out) => (out.textContent = "One moment", get("/api/news")
        .catch(() => (failed = true, [])).then((all) => show(out)(failed ? ["No luck"] : all)))"""

    assert routed(z1, site, render)[0] == {}


def test_a_message_that_a_store_has_kept_does_not_excuse_the_next_failure(z1, site):
    render = """let error = "", all = [];
      const draw = (out) => out.textContent = error || all.join() || "None";
      const render = (out) => (draw(out), out.textContent = "One moment", get("/api/news")
        .then((got) => (all = got, error = ""), (reply) => { if (reply.status) error = "No luck" })
        .then(() => draw(out)))"""

    assert routed(z1, site, render)[0] == {"offline": "silent", "malformed": "silent"}


def test_a_message_that_is_never_cleared_does_not_excuse_the_next_failure(z1, site):
    render = """let error = "", all = [];
      const render = (out) => (out.textContent = "One moment", get("/api/news")
        .then((got) => all = got, (reply) => { if (reply.status) error = "No luck" })
        .then(() => out.textContent = error || all.join() || "None"))"""

    assert routed(z1, site, render)[0] == {"offline": "silent", "malformed": "silent"}


def test_a_count_that_stays_at_zero_is_not_taken_for_the_flags_beside_it(z1, site):
    flags = [f"/api/flag-{each}" for each in "abcdefghijkl"]
    site.routes |= dict.fromkeys(flags, as_json({"on": True})) | {"/api/unread": as_json({"n": 42})}
    script = f"""{json.dumps(flags)}.forEach((url) => get(url).catch(() => {{}}));
      get("/api/unread").then(({{n}}) => unread.textContent = n, () => {{}})"""
    site.routes["/"] = scripted(script, "<h1>Garden</h1><b id=unread>0</b>")

    results = z1.value("sweep", url="/", states=["error"])["results"]

    assert [(e["endpoint"], e["verdict"]) for e in results if e["rank"]] == [
        ("GET /api/unread", "silent")
    ]


def test_a_fault_that_only_a_second_try_has_is_not_reported(z1, site):
    render = """let tries = 0;
      const render = (out) => (tries++ ? careless : careful)("/api/news", out)"""

    assert routed(z1, site, render)[0] == {}


def test_controls_that_leave_no_trace_share_a_load(z1, site):
    idle = "".join(f"<button>{name}</button>" for name in ("Dig", "Rake", "Hoe"))
    body = f"""<button onclick="d.showModal()">Help</button><dialog id=d>Ask</dialog>{idle}
      <button onclick="careful('/api/beds')">Beds</button>"""
    site.routes["/"] = scripted("", body)

    swept = z1.value("sweep", url="/", scope="page", states=["empty"])

    assert [(e["steps"], e["verdict"]) for e in swept["results"]] == [(['click "Beds"'], "ok")]
    assert swept["loads"] == 3  # The page, its five controls, and the one state.


def test_sixty_requests_take_few_loads_and_the_odd_ones_are_found(z1, site):
    names = ["/api/" + "".join(each) for each in islice(product("abcd", repeat=3), 60)]
    site.routes |= {each: as_json([f"Seeds {each[5:]}"]) for each in names}
    odd = {names[17]: "careless", names[41]: "careless"} | dict.fromkeys(names[50:], "unshown")
    calls = "\n".join(f'{odd.get(each, "careful")}("{each}");' for each in names)
    site.routes["/"] = scripted(f"const unshown = (url) => get(url).catch(() => {{}});\n{calls}")

    swept = z1.value("sweep", url="/", states=["error", "offline"])

    found = {(e["endpoint"][4:], e["verdict"]) for e in swept["results"] if e["verdict"] != "ok"}
    assert found == {(names[17], "stuck"), (names[41], "stuck")}
    assert Counter(each["endpoint"][4:] for each in swept["results"]) == dict.fromkeys(names, 2)
    assert swept["loads"] < 40


def test_a_sweep_that_is_cut_short_has_judged_every_load_and_says_how_far_it_is(z1, site):
    released = Event()
    pages = ["/", "/ferns", "/mosses"]
    for page in pages:
        site.routes[f"/api{page}x"] = as_json(["Frost"])
        body = f"{links_to(*pages)}<button onclick=\"careful('/api/slow')\">More</button>"
        site.routes[page] = scripted(f'careless("/api{page}x")', body)
    site.routes["/api/slow"] = lambda _: released.wait(60) and html("")
    limits = ("--max-seconds=15", "--timeout-ms=60000")

    run = run_z1(
        "sweep", "--scope=app", "--url=/", "--state=error", "--json", *limits, cwd=z1.project
    )
    released.set()

    swept = json.loads(run.stdout)
    assert [(e["page"], e["verdict"]) for e in swept["results"]] == [(e, "stuck") for e in pages]
    untried = {(e["page"], e["control"]) for e in swept["not_reached"]}
    assert untried == {(each, 'the button "More"') for each in pages}
    assert "\n10 s, " in f"\n{run.stderr}"


def test_a_refusal_of_a_made_up_token_is_no_lost_sign_in(z1, site):
    site.routes["/api/me"] = as_json({}, status=401)
    script = """const enter = () => get("/api/entries", {method: "POST"}).then(() =>
      get("/api/me", {headers: {authorization: "Bearer x"}}))
        .catch(() => part().textContent = "No")"""
    site.routes["/"] = scripted(script, "<button onclick=enter()>Enter</button>")

    swept = z1.value("sweep", url="/", scope="page", states=["loading"])

    assert swept["unfinished"] is None
    assert [each["endpoint"] for each in swept["results"]] == ["POST /api/entries"]


def test_saved_evidence_holds_no_secret_and_is_judged_again(z1, site, tmp_path):
    site.routes["/api/news"] = as_json({"items": ["Frost"], "access_token": "hush-one"})
    script = """get("/api/news?api_key=hush-two")
        .then((all) => show(part())([...all.items, all.access_token]));
      const save = () => get("/api/beds", {method: "POST", body: JSON.stringify({pin: p.value})})
        .then(() => part().textContent = "Saved", () => {})"""
    body = "<input id=p type=password autocomplete=new-password><button onclick=save()>Go</button>"
    site.routes["/"] = scripted(script, body)
    steps = json.dumps([{"fill": {"selector": "#p", "value": "hush-three"}}, {"click": "text=Go"}])
    file = tmp_path / "new" / "evidence.gz"

    swept = run_z1(
        "sweep",
        "--url=/",
        "--steps",
        steps,
        "--state=error",
        "--save-evidence",
        file,
        cwd=z1.project,
    )
    judged = run_z1("judge", file, cwd=tmp_path)

    assert (swept.returncode, judged.returncode) == (1, 1), swept.stderr + judged.stderr
    assert "error: silent  nothing says that it failed" in judged.stdout
    assert b"Frost" in (saved := gzip.decompress(file.read_bytes())) and b"hush" not in saved


def test_a_read_that_the_page_repeats_when_it_is_online_again_needs_no_router(z1, site):
    script = """const out = part(); (ononline = () => careless("/api/news", out))()"""
    site.routes["/"] = scripted(script, "<h1>Garden</h1>")

    swept = z1.value("sweep", url="/")

    assert {e["state"] for e in swept["results"] if e["verdict"] == "stuck"} == set(FAILURES)
    assert swept["loads"] == 4


def serve_the_project(z1, site, script):
    (z1.project / "news.js").write_text(script)
    site.routes["/news.js"] = Reply(script, headers={"Content-Type": "text/javascript"})
    return scripted(body="<h1>Garden</h1>", after="/news.js")


NEWS = """const out = part();
out.textContent = "One moment";
get("/api/news").then(show(out), ({status}) => { if (%s) out.textContent = "No luck" });"""


@pytest.mark.parametrize(
    ("is_told", "stuck", "loads"),
    [
        ("true", set(), 7),
        ("status !== 403", {"forbidden"}, 9),
        ("!(status < 500)", {"forbidden", "limited", "unauthorized"}, 10),
    ],
)
def test_a_status_gets_a_load_of_its_own_only_if_the_code_can_tell_it_from_a_500(
    z1, site, is_told, stuck, loads
):
    site.routes["/"] = serve_the_project(z1, site, NEWS % is_told)

    swept = z1.value("sweep", url="/", scope="page")

    verdicts = {each["state"]: each["verdict"] for each in swept["results"]}
    assert verdicts == dict.fromkeys(("loading", "empty", *FAILURES), "ok") | dict.fromkeys(
        stuck, "stuck"
    )
    assert swept["loads"] == loads


def test_no_status_is_left_out_for_a_script_that_the_project_lacks(z1, site):
    site.routes["/"] = serve_the_project(z1, site, NEWS % "status !== 403")
    (z1.project / "news.js").rename(z1.project / "other.js").write_text("")

    results = z1.value("sweep", url="/", scope="page")["results"]

    assert [each["state"] for each in results if each["rank"]] == ["forbidden"]


def test_the_kinds_of_failure_of_a_shared_read_are_judged_on_its_first_page(z1, site):
    page = serve_the_project(z1, site, NEWS % "true")
    page.body = links_to("/", "/beds") + page.body
    site.routes |= {"/": page, "/beds": page}

    swept = z1.value("sweep", url="/", scope="app")

    later = [each["state"] for each in swept["results"] if each["page"] == "/beds"]
    [entry] = (e for e in swept["coverage"] if (e["page"], e["kind"]) == ("/beds", "request"))
    assert later == ["loading", "empty", "error"]
    assert entry["reason"] == "its other kinds of failure are judged on /"


def test_htmx_reads_again_on_the_same_load_once_the_failures_dialog_is_closed(z1, site):
    library = APPS / "libraries/node_modules/htmx.org/dist/htmx.min.js"
    site.routes["/htmx.js"] = Reply(
        library.read_text(encoding="utf-8"), headers={"Content-Type": "text/javascript"}
    )
    site.routes["/beds"] = html("<b>North</b>")
    site.routes["/"] = html("""<h1>Garden</h1><p hx-get=/beds hx-trigger=load>One moment</p>
      <dialog id=alarm>No luck</dialog><script src=/htmx.js></script><script>
      htmx.config.noSwap.push("4xx", "5xx");
      for (const type of ["htmx:error", "htmx:response:error"])
        document.addEventListener(type, () => alarm.showModal());</script>""")

    swept = z1.value("sweep", url="/", states=["error", "offline", "forbidden", "limited"])

    assert ([each["verdict"] for each in swept["results"]], swept["loads"]) == (["ok"] * 4, 3)


def test_a_refresh_that_the_page_never_shows_gets_only_its_wait_and_a_failure(z1, site):
    script = """careful("/api/news");
      tip.onclick = () => (part().append("Water early"), get("/api/news").catch(() => {}))"""
    site.routes["/"] = scripted(script, "<h1>Garden</h1><button id=tip>Tip</button>")

    results = z1.value("sweep", url="/", scope="page")["results"]

    of_the_click = [each for each in results if each["steps"] == ['click "Tip"']]
    assert {e["state"]: e["verdict"] for e in of_the_click} == {"loading": "ok", "error": "ok"}


def test_failures_that_differ_only_in_the_servers_words_are_confirmed_once(z1, site):
    script = """save.onclick = () => fetch("/api/beds", {method: "POST", body: field.value})
      .then((reply) => reply.json()).then((said) => out.textContent = said.message ?? "Done");
      save.addEventListener("click", () => { out.textContent = "One moment"; field.value = "" })"""
    body = "<div><input aria-label=Name id=field><button id=save>Save</button></div><p id=out></p>"
    site.routes["/"] = scripted(
        script + f";const render = () => {{}};{ROUTER}", f"<main></main>{body}"
    )

    def swept(*states):
        return z1.value("sweep", url="/", scope="page", states=list(states))

    one, three = swept("error"), swept("error", "forbidden", "unauthorized")

    assert [each["verdict"] for each in three["results"]] == ["lost_input"] * 3
    assert three["loads"] == one["loads"]


def test_with_no_router_the_states_of_a_menus_item_share_a_load(z1, site):
    script = """more.onclick = () => drop.hidden = false;
      drop.onclick = () => {
        drop.hidden = true;
        out.textContent = "One moment";
        get("/api/beds/1", {method: "DELETE"}).then(() => "Done", () => "No luck").then((said) => {
          out.textContent = said;
          setTimeout(() => out.textContent = "", 3000);
        });
      }"""
    body = "<button id=more>More</button><button id=drop hidden>Drop</button><p id=out></p>"
    site.routes["/"] = scripted(script, body)

    def swept(*states):
        return z1.value("sweep", url="/", scope="page", states=["loading", *states])

    one, three = swept("error"), swept("error", "offline", "forbidden")

    assert [each["verdict"] for each in three["results"]] == ["ok"] * 4
    assert three["loads"] == one["loads"]


@pytest.mark.parametrize(
    ("path", "is_a_file"), [("/locales/en.json", True), ("/posts.json", False)]
)
def test_a_static_file_gets_only_the_states_that_its_server_can_give(z1, site, path, is_a_file):
    site.routes[path] = as_json(["Frost"], Last_Modified="Mon, 01 Jun 2026 08:00:00 GMT")
    site.routes["/"] = scripted(f'careful("{path}")')

    results = z1.value("sweep", url="/")["results"]

    failures = {e["state"] for e in results if e["verdict"] == "ok"}.intersection(FAILURES)
    assert failures == ({"error", "offline"} if is_a_file else set(FAILURES))


def test_a_message_that_a_closed_dialog_has_kept_does_not_excuse_the_next_failure(z1, site):
    script = """let error = "";
      more.onclick = () => (out.textContent = error, box.showModal());
      drop.onclick = async () => {
        out.textContent = "One moment";
        await get("/api/beds/1", {method: "DELETE"}).then(
          () => box.close(), (reply) => { if (reply.status) error = "No luck" });
        out.textContent = error;
      }"""
    dialog = "<dialog id=box><button id=drop>Drop</button><p id=out></p></dialog>"
    site.routes["/"] = scripted(script, f"<h1>Garden</h1><button id=more>More</button>{dialog}")

    swept = z1.value("sweep", url="/", scope="page", states=["loading", "error", "offline"])

    assert [each["verdict"] for each in swept["results"]] == ["ok", "ok", "silent"]
