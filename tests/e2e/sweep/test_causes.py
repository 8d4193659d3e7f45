"""What is one cause, what is none, and what a baseline remembers of a state that was right."""

import json

import pytest

from tests.harness.apps import APPS
from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import links_to, script_reply, scripted, socket_server
from tests.harness.z1_process import run_z1

HTML = {"Content-Type": "text/html"}
SIGN_IN = "<input aria-label=Name><input type=password aria-label=Password>"


def problems(z1, *states, url="/"):
    swept = z1.value("sweep", url=url, scope="page", states=list(states) or None)
    return [(e["severity"], e["fix_at"], len(e["findings"])) for e in swept["problems"]]


def test_requests_that_are_awaited_together_are_one_problem(z1, serve):
    serve("""const out = part();
out.textContent = "One moment";
Promise.all([
  fetch("/api/beds").then((reply) => reply.json()),
  fetch("/api/seeds").then((reply) => reply.json()),
]).then(show(out), () => {});""")

    assert problems(z1, "offline") == [("major", "own.js:4", 2)]


def test_what_one_catch_would_mend_is_one_problem(z1, serve):
    serve("""(async () => {
  const reply = await fetch("/api/beds");
  const all = await reply.json();
  part().textContent = all.join() || "None";
})();""")

    assert problems(z1, "error", "offline", "malformed") == [("major", "own.js:4", 3)]


def test_a_read_that_shows_neither_its_wait_nor_its_failure_is_titled_by_the_failure(
    z1, site, serve
):
    site.routes["/api/beds"] = as_json(["North bed", "South bed", "West bed"])
    script = """const add = (name) => part().textContent = name;
get("/api/beds").then((names) => names.forEach(add), () => {});"""
    serve(script, "".join(f"<p>Water on day {day}</p>" for day in "ABCDEFGHIJKLMNOP"))

    swept = z1.value("sweep", url="/", states=["loading", "error"])

    [problem] = swept["problems"]
    assert [each["severity"] for each in swept["results"]] == ["minor", "minor"]
    assert problem["title"] == "Nothing tells the user when the request for beds fails"


def test_broken_replies_that_axios_passes_on_are_one_problem_at_its_client(z1, site, serve):
    library = APPS / "vite-react19" / "node_modules" / "axios" / "dist" / "axios.min.js"
    site.routes["/node_modules/axios.js"] = script_reply(library.read_text(encoding="utf-8"))
    script = """const client = axios.create({baseURL: "/api"});
const [one, other] = [part(), part()];
client.get("beds").then(({data}) => show(one)(data), () => one.textContent = "No luck");
client.get("seeds").then(({data}) => show(other)(data), () => other.textContent = "No luck");"""
    serve(script, "<script src=/node_modules/axios.js></script>")

    assert problems(z1, "error", "malformed") == [("minor", "own.js:1", 2)]


@pytest.mark.parametrize(
    ("url", "fields", "path", "severities"),
    [
        ("/login", SIGN_IN, "tokens", []),
        ("/", f"{SIGN_IN}<input type=password aria-label=Again>", "users", ["minor"]),
        ("/", "<input aria-label=Name value=Ada><input aria-label=Town>", "me/save", []),
        ("/", "<input aria-label=Name><input aria-label=Town>", "me/save", ["critical"]),
        ("/", "<input aria-label=Name>", "beds/edit/7/name", []),
        ("/", "<input aria-label=Name>", "beds/edit/7/add-note", ["critical"]),
        ("/", "<input aria-label=Name>", "change-request/7/notes", ["critical"]),
        ("/", "<input aria-label=Name>", "orders/edit/7/payments", ["critical"]),
        ("/", "<input aria-label=Name value=Ada><input aria-label=Town>", "orders", ["critical"]),
    ],
)
def test_sending_a_form_twice_counts_by_what_it_would_make(
    z1, site, serve, url, fields, path, severities
):
    script = f"""document.forms[0].onsubmit = ({{target}}) => {{
      const body = JSON.stringify([...target.elements].map((each) => each.value));
      get("/api/{path}", {{method: "POST", body}}).then(() => part().textContent = "Done");
      return false;
    }};"""
    serve(script, f"<form>{fields}<button>Go</button></form>")
    site.routes[url] = site.routes["/"]

    assert [each[0] for each in problems(z1, "repeat", url=url)] == severities


def test_the_second_page_of_a_list_does_not_get_the_edited_first(z1, site, serve):
    site.routes["/api/notes"] = lambda seen: as_json(
        [{"id": 2, "title": "Second note"} if "p=2" in seen.path else {"id": 1, "title": "A note"}]
    )
    serve("""const ids = new Set(), add = ([{id, title}]) => {
  if (ids.has(id)) throw Error("the same key twice");
  ids.add(id);
  part().textContent = title.slice(0, 20);
};
get("/api/notes?p=1").then(add).then(() => get("/api/notes?p=2")).then(add);""")

    [result] = z1.value("sweep", url="/", states=["long"])["results"]

    assert result["verdict"] == "ok"


def test_a_page_that_reads_without_end_is_a_problem_and_spares_its_server(z1, site, serve):
    serve("""const out = part();
const load = () =>
  get("/api/beds").then(show(out)).then(load);
load();""")

    swept = z1.value("sweep", url="/")

    assert [(e["state"], e["verdict"]) for e in swept["results"]] == [("healthy", "storm")]
    assert swept["problems"][0]["fix_at"] == "own.js:3"
    assert sum(each.path == "/api/beds" for each in site.seen) == 120


def test_a_baseline_notices_that_an_ended_session_no_longer_leads_to_signing_in(z1, site, serve):
    script = """const out = part();
get("/api/beds").then(show(out), () => { out.textContent = "No luck"; %s });"""
    command = ("sweep", "--url=/", "--state=unauthorized", "--baseline=b.json")
    serve(script % 'location = "/login"')
    run_z1(*command, "--update-baseline", cwd=z1.project)

    same = run_z1(*command, cwd=z1.project)
    serve(script % "")
    changed = run_z1(*command, cwd=z1.project)

    assert (same.returncode, changed.returncode) == (0, 1)
    assert "GET /api/beds on / (the page no longer leads to signing in" in changed.stdout


@pytest.mark.parametrize(("sign_in", "exit_code"), [("/admin/login", 0), ("/login", 3)])
def test_an_area_with_its_own_sign_in_is_a_gap_and_no_lost_session(
    z1, site, serve, sign_in, exit_code
):
    serve('careful("/api/beds")', links_to("/admin/users"))
    site.routes["/admin/users"] = Reply("", status=302, headers={"Location": sign_in})
    site.routes["/login"] = site.routes["/admin/login"] = html(f"<form>{SIGN_IN}</form>")
    (z1.project / "in.yaml").write_text(
        "version: 1\nname: In\nsteps:\n  - navigate: /login\n  - navigate: /\n"
    )

    flags = ("--scope=app", "--url=/", "--state=error", "--setup=in.yaml", "--json")
    run = run_z1("sweep", *flags, cwd=z1.project)

    assert run.returncode == exit_code, run.stderr
    assert "/admin/users" in [each["page"] for each in json.loads(run.stdout)["not_reached"]]


def test_a_retry_that_reloads_through_a_service_worker_is_followed(z1, site, serve):
    worker = "onfetch = (event) => event.respondWith(fetch(event.request))"
    site.routes["/worker.js"] = script_reply(worker)
    script = """navigator.serviceWorker.register("/worker.js");
const out = part(), retry = '<b>No luck</b> <button onclick="location.reload()">Reload</button>';
more.onclick = () => get("/api/beds").then(show(out), () => out.innerHTML = retry);"""
    site.routes["/client"] = script_reply("")
    serve(script, "<script type=module src=/client></script><button id=more>More</button>")

    swept = z1.value("sweep", url="/", trigger="#more", states=["recovered"], max_seconds=50)

    assert [(each["verdict"], each["reason"]) for each in swept["results"]] == [("ok", None)]


def test_a_bar_that_shows_a_figure_is_no_spinner(z1, site, serve):
    bar = "<div role=progressbar aria-valuenow=40 style='width: 40%; height: 9px'></div>"
    serve('get("/api/beds").catch(() => part().textContent = "No luck")', bar)

    assert problems(z1, "healthy", "error") == []


def test_what_htmx_does_not_tell_is_one_problem_in_a_template_that_names_the_route(
    z1, site, serve_with_htmx
):
    template = "<h1>Garden</h1>\n<p hx-get=\"{% url 'bed_list' %}\" hx-trigger=load></p>"
    (z1.project / "page.html").write_text(template)
    lists = ("beds", "seeds")
    site.routes |= {f"/{each}/list": Reply(f"<b>Old {each}</b>", headers=HTML) for each in lists}
    parts = "".join(f"<p hx-get=/{each}/list hx-trigger=load></p>" for each in lists)
    serve_with_htmx(parts)

    assert problems(z1, "error") == [("major", "page.html:2", 2)]


def test_what_a_page_cancels_and_does_not_catch_is_no_crash(z1, serve):
    serve("""const out = part();
get("/api/beds").then(show(out), () => {
  out.textContent = "No luck";
  fetch("/api/seeds", {signal: AbortSignal.abort()});
});""")

    assert problems(z1, "error") == []


def test_pages_whose_record_is_named_in_a_body_are_one(z1, site, serve):
    script = """const variables = {name: location.pathname.split("/")[2]}, out = part();
const body = JSON.stringify({query: "query Bed($name: ID) { bed(name: $name) }", variables});
if (variables.name) get("/graphql", {method: "POST", body}).catch(() => out.append("No luck"));"""
    beds = [f"/beds/{each}" for each in ("north", "south", "east", "west")]
    serve(script, links_to(*beds))
    site.routes |= dict.fromkeys(beds, site.routes["/"])
    site.routes["/graphql"] = as_json({"data": {"bed": "Ferns"}})

    swept = z1.value("sweep", url="/", scope="app", states=["error"])

    assert swept["pages"] == ["/", "/beds/north"]


def test_an_operation_that_a_library_sends_is_mended_where_its_document_is_used(z1, site, serve):
    documents = "export const ALL_BEDS = gql`\n  query Beds { beds }\n`;"
    (z1.project / "documents.ts").write_text(documents)
    (z1.project / "settings.ts").write_text('export const path = "/graphql";')
    (z1.project / "beds.ts").write_text(
        'import { ALL_BEDS } from "./documents";\nthis.data.query<Beds>(ALL_BEDS).subscribe(show);'
    )
    site.routes["/graphql"] = as_json({"data": {"beds": ["Ferns"]}})
    site.routes["/node_modules/client.js"] = script_reply(
        """const out = part(), body = JSON.stringify({query: "query Beds { beds }"});
        fetch("/graphql", {method: "POST", body}).then((reply) => reply.json())
          .then(({data}) => show(out)(data.beds), () => {});"""
    )
    site.routes["/"] = scripted(body="<h1>Garden</h1>", after="/node_modules/client.js")

    assert problems(z1, "offline") == [("major", "beds.ts:2", 1)]


@pytest.mark.parametrize(("greeting", "sockets"), [('{"type":"hot"}', 0), ('{"type":"rain"}', 1)])
def test_the_socket_of_webpacks_dev_server_is_none_of_the_apps(z1, serve, greeting, sockets):
    with socket_server(greeting) as (port, _):
        serve(f'new WebSocket("ws://localhost:{port}/ws").onmessage = () => careful("/api/beds")')

        swept = z1.value("sweep", url="/", states=["error", "disconnected"])

    assert sum(each["name"].startswith("WS") for each in swept["coverage"]) == sockets


def test_a_minified_bundle_is_no_place_to_fix(z1, site, serve):
    (z1.project / "beds.html").write_text('<h1>Garden</h1>\n<p data-from="/api/beds"></p>')
    read = 'const p=part();p.append("Wait");fetch("/api/beds").then(r=>r.ok&&p.append("Ferns"))'
    bundle = f"/*{'x' * 3000}*/{read}"
    site.routes["/main-x1.js"] = script_reply(bundle)
    serve("", "<script src=/main-x1.js defer></script>")

    assert problems(z1, "error") == [("major", "beds.html:2", 1)]


def test_a_read_that_shows_neither_its_wait_nor_its_failure_is_one_problem(z1, serve):
    serve('const out = part();\nget("/api/beds").then(show(out), () => {});')

    [problem] = z1.value("sweep", url="/", states=["loading", "error"])["problems"]

    assert (problem["severity"], len(problem["findings"])) == ("major", 2)
    assert "message" in problem["remedy"]
    assert "spinner" in problem["remedy"]


def test_a_buttons_ripple_is_no_sign_of_a_wait(z1, serve):
    style = "<style>.ink-ripple { display: inline-block; padding: 4px; background: red }</style>"
    script = """water.onclick = () => {
  water.insertAdjacentHTML("beforeend", "<span class=ink-ripple></span>");
  get("/api/beds/1", {method: "PUT"}).then(() => part().append("Done"));
};"""
    serve(script, f"{style}<button id=water>Water</button>")

    assert problems(z1, "loading") == [("minor", "own.js:3", 1)]


def test_of_the_files_that_name_a_request_the_place_is_the_one_that_shows_its_data(z1, site, serve):
    (z1.project / "adding.jsx").write_text('useList("/api/beds");\n<h1>Garden</h1>')
    (z1.project / "listing.jsx").write_text('\nuseList("/api/beds");\n<p class="row-of beds wide">')
    site.routes["/node_modules/client.js"] = script_reply(
        """fetch("/api/beds").then((reply) => reply.ok && reply.json().then((all) =>
          document.body.insertAdjacentHTML("beforeend", `<p class="row-of beds wide">${all}`)))"""
    )
    serve("", "<script src=/node_modules/client.js></script>")

    assert problems(z1, "error") == [("major", "listing.jsx:2", 1)]


def test_what_a_page_reads_again_after_an_upload_is_not_judged_again(z1, serve):
    script = """const out = part();
careful("/api/beds", out);
add.onclick = () => get("/api/upload", {method: "POST"}).then(() => careless("/api/beds", out));"""
    serve(script, "<button id=add>Add</button>")

    swept = z1.value("sweep", url="/", scope="page", states=["error"])

    assert [each["endpoint"] for each in swept["results"]] == ["GET /api/beds", "POST /api/upload"]


@pytest.mark.parametrize(
    ("path", "start"),
    [
        ("/static/fetcher@1.4.1.js", ""),
        ("/static/fetcher-2.0.10.js", ""),
        ("/static/fetcher@2/index.js", ""),
        ("/static/jquery-3.7.js", ""),
        ("/static/fetcher.js", 'if (typeof define === "function" && define.amd) define([]);\n'),
    ],
)
def test_a_copy_of_a_library_is_no_place_to_fix(z1, site, serve, path, start):
    (z1.project / "pots.html").write_text('<h1>Garden</h1>\n<p data-from="/api/pots"></p>')
    site.routes["/api/pots"] = as_json(["Clay pot"])
    read = 'fetch("/api/pots")\n.then((each) => each.json())\n.then(show(part())).catch(() => {});'
    site.routes[path] = script_reply(start + read)
    serve("", f"<script src={path} defer></script>")

    assert problems(z1, "error") == [("major", "pots.html:2", 1)]


def test_a_rejection_that_gives_no_reason_is_no_crash(z1, serve):
    serve("""const out = part();
get("/api/beds").then(show(out), () => {
  out.textContent = "No luck";
  Promise.reject();
});""")

    assert problems(z1, "offline") == []


def test_statuses_that_the_shared_client_leaves_out_are_one_problem_there(z1, site, serve):
    client = """async function call(path) {
  const reply = await fetch(path);
  if (reply.status >= 500) part().textContent = "No luck";
  return reply.ok ? reply.json() : [];
}"""
    (z1.project / "client.js").write_text(client)
    site.routes["/client.js"] = script_reply(client)
    script = """const [one, other] = [part(), part()];
call("/api/beds").then((all) => one.append(...all));
call("/api/seeds").then((all) => other.append(...all));"""
    serve(script, "<script src=/client.js></script>")

    assert problems(z1, "error", "forbidden", "limited") == [("major", "client.js:3", 4)]


REACT_18 = """const {createElement: h, useState, useEffect} = React;
function Trouble({error}) {
  return h("div", null, h("b", null, "No luck"), h("pre", null, error.message));
}
class Boundary extends React.Component {
  state = {};
  static getDerivedStateFromError = (error) => ({error});
  render = () => this.state.error ? h(Trouble, this.state) : this.props.children;
}
function List({read}) {
  const [got, setGot] = useState(["One moment"]);
  useEffect(() => void read().then(setGot, %s), []);
  if (got instanceof Error) throw got;
  return h("p", null, got.map(String).join());
}
const beds = () => get("/api/beds");
const seeds = () => get("/api/seeds");
const lists = [beds, seeds].map((read) => h(Boundary, {key: read.name}, h(List, {read})));
ReactDOM.createRoot(root).render(lists);"""


@pytest.mark.parametrize(
    ("on_failure", "place"),
    [("() => setGot(Error('{\"code\": 7}'))", "own.js:2"), ("() => setGot({})", "own.js:14")],
)
def test_what_a_boundary_shows_for_two_requests_is_one_problem(z1, site, serve, on_failure, place):
    """React 18 has no lines for elements, unless a compiler writes them in."""
    tags = "<div id=root></div>"
    for name in ("react", "react-dom"):
        file = APPS / f"vite-react18/node_modules/{name}/umd/{name}.development.js"
        site.routes[f"/node_modules/{name}.js"] = script_reply(file.read_text(encoding="utf-8"))
        tags += f"<script src=/node_modules/{name}.js></script>"
    serve(REACT_18 % on_failure, tags)

    assert problems(z1, "error") == [("minor", place, 2)]


def test_a_sign_in_that_a_public_page_opens_as_a_dialog_is_swept(z1, site, serve):
    script = """if (localStorage.token) careful("/api/beds");
else opens.hidden = false;
opens.onclick = () => box.showModal();
document.forms[0].onsubmit = () => {
  get("/api/tokens", {method: "POST"}).then(() => box.close(localStorage.token = 1), () => {});
  return false;
};"""
    form = f"<dialog id=box><form>{SIGN_IN}<button>Go</button></form></dialog>"
    serve(script, f"<button id=opens hidden>Sign in</button>{form}")
    site.routes["/api/tokens"] = as_json({})
    steps = "[navigate: /, click: text=Sign in, click: text=Go, wait: {request: POST /api/tokens}]"
    (z1.project / "in.yaml").write_text(f"version: 1\nname: In\nsteps: {steps}\n")

    flags = ("--scope=app", "--url=/", "--state=error", "--setup=in.yaml", "--json")
    run = run_z1("sweep", *flags, cwd=z1.project)

    assert run.returncode == 1, run.stdout + run.stderr
    results = json.loads(run.stdout)["results"]
    assert [(each["page"], each["endpoint"], each["verdict"]) for each in results] == [
        ("/", "GET /api/beds", "ok"),
        ("/?signed-out", "POST /api/tokens", "silent"),
    ]
    assert sum(each.method == "POST" for each in site.seen) == 1  # That of the set-up.


def test_slips_behind_one_message_are_each_mended_on_their_own_line(z1, serve):
    serve("""const out = part();
const read = (url) => get(url).catch(() => void (out.textContent = "No luck"));
read("/api/beds").then((all) => part().append(all.join()));
read("/api/seeds").then((all) => part().append(all.join()));""")

    assert problems(z1, "error") == [("minor", "own.js:3", 1), ("minor", "own.js:4", 1)]


def test_what_the_next_page_loads_after_a_write_is_no_gap(z1, site, serve):
    script = """const open = () => location.pathname === "/seeds" && careful("/api/seeds");
open();
add.hidden = location.pathname !== "/";
add.onclick = () => get("/api/seeds", {method: "POST"}).then(() => {
  history.pushState(null, "", "/seeds");
  open();
}, () => part().append("No luck"));"""
    serve(script, f"{links_to('/seeds')}<button id=add>Add</button>")
    site.routes["/seeds"] = site.routes["/"]

    swept = z1.value("sweep", url="/", scope="app", states=["error"])

    reads = {e["page"]: e["status"] for e in swept["coverage"] if e["name"] == "GET /api/seeds"}
    assert reads == {"/": "same", "/seeds": "judged"}


def test_scripts_that_fail_to_load_are_one_problem(z1, site, serve):
    site.routes |= {f"/{e}.js": script_reply(f'export default "The {e}"') for e in ("map", "chart")}
    script = """const add = (module) => part().textContent = module.default;
map.onclick = () => import("/map.js").then(add);
chart.onclick = () => import("/chart.js").then(add);"""
    serve(script, "<button id=map>Map</button><button id=chart>Chart</button>")

    [problem] = z1.value("sweep", url="/", scope="page", states=["offline"])["problems"]

    assert len(problem["findings"]) == 2
    assert "once for the whole app" in problem["remedy"]


@pytest.mark.parametrize(
    ("check", "places"),
    [("", ["own.js:1"]), ("if (!reply.ok) return {};", ["own.js:6", "own.js:7"])],
)
def test_an_error_that_is_taken_for_data_is_placed_at_its_fetch(z1, serve, check, places):
    serve(f"""const read = async (name) => {{ const reply = await fetch(`/api/${{name}}`);
  {check}
  return reply.json();
}};
const told = () => void (part().textContent = "No luck");
read("beds").catch(told).then((all) => all && part().append(all.join()));
read("seeds").catch(told).then((all) => all && part().append(all.join()));""")

    assert sorted(each[1] for each in problems(z1, "error", "offline")) == places


def test_a_form_is_placed_in_the_template_that_has_its_buttons_classes(z1, site):
    form = (
        '<form method=post action=/beds><input name=bed>\n<button class="%s">Submit</button></form>'
    )
    for name in ("add", "wide"):
        (z1.project / f"{name}.html").write_text(form % f"button {name}")
    site.routes["/"] = html("<h1>Garden</h1>" + form % "button wide")

    assert problems(z1, "repeat") == [("critical", "wide.html:2", 1)]


@pytest.mark.parametrize(
    ("status", "setup", "exit_code"),
    [(403, ["--setup=in.yaml"], 0), (403, [], 3), (401, ["--setup=in.yaml"], 3)],
)
def test_a_page_for_another_role_is_a_gap_and_no_lost_session(
    z1, site, serve, status, setup, exit_code
):
    serve('careful("/api/beds")', links_to("/users"))
    site.routes["/users"] = Reply("<h1>Not for you</h1>", status=status, headers=HTML)
    site.routes["/login"] = html(f"<form>{SIGN_IN}</form>")
    steps = "  - navigate: /login\n  - navigate: /\n"
    (z1.project / "in.yaml").write_text(f"version: 1\nname: In\nsteps:\n{steps}")

    flags = ("--scope=app", "--url=/", "--state=error", "--json")
    run = run_z1("sweep", *flags, *setup, cwd=z1.project)

    assert run.returncode == exit_code, run.stderr
    assert "/users" in [each["page"] for each in json.loads(run.stdout)["not_reached"]]


def test_an_axios_that_the_page_does_not_send_by_is_not_blamed(z1, serve):
    (z1.project / "scraper.js").write_text('import axios from "axios";')
    serve("""const out = part();
fetch("/api/beds").then((reply) => reply.ok ? reply.json().catch(() => []) : ["No luck"])
  .then(show(out));""")

    assert problems(z1, "error", "malformed") == [("major", "own.js:2", 1)]


def test_the_writes_of_a_file_that_show_no_wait_are_one_problem(z1, serve):
    script = """drop.onclick = () => get("/api/beds/1", {method: "DELETE"});
water.onclick = () => get("/api/seeds/1", {method: "PUT"});"""
    serve(script, "<button id=drop>Drop</button><button id=water>Water</button>")

    swept = z1.value("sweep", url="/", scope="page", states=["loading"])

    assert [len(each["findings"]) for each in swept["problems"]] == [2]
