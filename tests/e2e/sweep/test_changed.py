"""A sweep of what has changed gives what a whole one would, on fewer pages."""

import json
import subprocess
import sys

import pytest

from tests.harness.apps import APPS, ESBUILD, app_copy, free_port
from tests.harness.chromium import open_tab
from tests.harness.site import Reply, as_json, html
from tests.harness.waiting import until
from tests.harness.z1_process import run_z1
from z1py.contract.timing import LOAD_SECONDS
from z1py.workspace.state import state_path

pytestmark = pytest.mark.timeout(300)
ASKED = {"scope": "app", "url": "/", "states": ["error"]}


def page_file(name, on_failure='() => say("No luck")'):
    return f"""import {{ read, say }} from "./shared";

export function {name}() {{
  say("One moment");
  read("{name}").then(say, {on_failure});
}}
"""


def main_file(*names):
    imports = "".join(f'import {{ {each} }} from "./{each}";\n' for each in names)
    return f"""{imports}
export function start() {{
  const pages = {{ {", ".join(names)} }};
  const links = Object.keys(pages).map((each) => `<a href="/${{each}}">${{each}}</a>`);
  document.querySelector("nav").innerHTML = links.join(" ");
  pages[location.pathname.slice(1)]?.();
}}
start();
"""


SHARED = """const BASE = "/api/";

export const say = (text) => {
  document.querySelector("output").textContent = text;
};

export async function read(name) {
  const reply = await fetch(BASE + name);
  return reply.ok ? reply.json() : Promise.reject(reply);
}
"""


@pytest.fixture
def write(z1, site):
    """Files of an app whose pages are all in one bundle."""

    def write(**files):
        for name, text in files.items():
            file = z1.project / (name if "." in name else f"{name}.js")
            file.unlink() if text is None else file.write_text(text)
        command = [ESBUILD, "main.js", "--bundle", "--sourcemap=inline"]
        bundle = subprocess.run(command, cwd=z1.project, capture_output=True, check=True).stdout
        site.routes["/bundle.js"] = Reply(bundle, headers={"Content-Type": "text/javascript"})

    for each in ("", "beds", "seeds", "tools"):
        site.routes[f"/{each}"] = html(
            '<nav></nav><output></output><script src="/bundle.js"></script>'
        )
        site.routes[f"/api/{each}"] = as_json(f"Old {each}")
    pages = {each: page_file(each) for each in ("beds", "seeds")}
    write(shared=SHARED, main=main_file(*pages), **pages)
    z1.call("sweep", **ASKED)
    return write


def gist(swept):
    results = [(e["id"], e["verdict"], e["fix_at"]) for e in swept["results"]]
    return swept["pages"], results, swept["problems"], swept["coverage"], swept["task"]


ALL = ["/", "/beds", "/seeds"]
EDITS = {
    "one page": ({"seeds": page_file("seeds", "() => {}")}, ["/seeds"], None),
    "shared code": (
        {"shared": SHARED.replace("Promise.reject(reply)", "new Promise(() => {})")},
        ALL[1:],
        None,
    ),
    "a constant": ({"shared": SHARED.replace("/api/", "api/")}, ALL, "outside its functions"),
    "a new page": (
        {"tools": page_file("tools", "() => {}"), "main": main_file("beds", "seeds", "tools")},
        [*ALL, "/tools"],
        None,
    ),
    "a deleted page": ({"seeds": None, "main": main_file("beds")}, ALL[:2], "the way to /seeds"),
    "the server": ({"server.py": "PORT = 1"}, ALL, "server.py is new"),
    "a doc": ({"README.md": "Hello"}, [], None),
}


@pytest.mark.parametrize("edit", EDITS)
def test_it_sweeps_what_an_edit_reaches_and_gives_what_a_whole_sweep_does(z1, write, edit):
    files, pages, why = EDITS[edit]
    write(**files)

    narrow = z1.value("sweep", changed=True, **ASKED)

    assert narrow["changes"]["pages"] == pages, narrow["changes"]
    assert (
        why in narrow["changes"]["whole_because"] if why else not narrow["changes"]["whole_because"]
    )
    assert all(each["is_carried"] != (each["page"] in pages) for each in narrow["results"])
    assert gist(narrow) == gist(z1.value("sweep", **ASKED))


def test_an_agent_hears_only_what_is_new_and_what_is_fixed(z1, write):
    replies = []
    for seeds in ("() => {}", "() => { }", '() => say("Sorry")'):
        write(seeds=page_file("seeds", seeds))
        replies.append(z1.text("sweep", changed=True, **ASKED))

    broken, still, mended = replies
    assert broken.startswith("1 new problem on the 1 page that your 1 changed file reaches")
    assert still.startswith("No new problems") and "Still open: [" in still and len(still) < 1000
    assert "Fixed: The page never stops loading" in mended


@pytest.mark.parametrize(
    "damage", [lambda text: text[:99], lambda text: text.replace('"version":1', '"version":9')]
)
def test_what_cannot_be_read_leads_to_a_whole_sweep(z1, write, damage):
    [saved] = state_path(z1.project).glob("swept-*.json")
    assert "Old beds" not in saved.read_text()
    saved.write_text(damage(saved.read_text()))

    changes = z1.value("sweep", changed=True, **ASKED)["changes"]

    assert changes["pages"] == ALL and "damaged, or of another version" in changes["whole_because"]


def test_a_ref_adds_the_files_that_differ_from_it(z1, site, write):
    git = ("git", "-c", "user.name=Z", "-c", "user.email=z@example.com")
    for words in ("init", "add .", "commit -m first"):
        subprocess.run([*git, *words.split()], cwd=z1.project, check=True, capture_output=True)
    write(beds=page_file("beds", "() => {}"))
    flags = ("sweep", "--url=/", "--state=error", "--json", "--target", site.port)

    runs = [
        run_z1(*flags, *e, cwd=z1.project)
        for e in (["--changed"], ["--changed"], ["--changed", "HEAD"])
    ]
    unknown = run_z1(*flags, "--changed", "nowhere", cwd=z1.project)

    assert [json.loads(each.stdout)["changes"]["pages"] for each in runs] == [
        ["/beds"],
        [],
        ["/beds"],
    ]
    assert [each.returncode for each in runs] == [1, 1, 1]
    assert unknown.returncode == 3 and "git knows no 'nowhere'" in unknown.stderr


def test_in_a_new_app_the_command_alone_starts_the_dev_server():
    with app_copy(APPS.parents[1] / "examples" / "team") as project:
        env = {"API_PORT": str(free_port()), "APP_PORT": str(free_port())}
        run = run_z1("sweep", "--state=error", "GET /api/orders", cwd=project, env=env)

    assert run.stdout.startswith("1 problem"), run.stderr


def test_a_sign_in_in_the_users_tab_is_saved_as_a_setup_without_its_password(browser, z1, site):
    def home(seen):
        is_known = "sid=ada" in seen.headers.get("cookie", "")
        script = (
            "<p id=out>One moment<script>fetch('/api/me').then((e) => e.text())"
            ".then((e) => out.textContent = e)</script>"
        )
        return html(script) if is_known else html(form)

    def sign_in(seen):
        cookie = (
            {"Set-Cookie": "sid=ada; Path=/"} if seen.body == b"user=ada&word=Hunter-22" else {}
        )
        return Reply(status=303, headers={"Location": "/"} | cookie)

    form = "<form method=post action=/in><input name=user><input name=word type=password><button>Go"
    site.routes |= {"/": home, "/in": sign_in, "/api/me": Reply("Ada Lovelace")}
    page = open_tab(browser, z1)
    page.fill("[name=user]", "ada")
    page.fill("[name=word]", "Hunter-22")
    until(lambda: run_z1("export", "setup", "in.yaml", cwd=z1.project).returncode == 0)

    run = run_z1(
        "sweep",
        "--setup=in.yaml",
        "--state=loading",
        cwd=z1.project,
        env={"SECRET_PASSWORD": "Hunter-22"},
    )

    assert "Hunter" not in (z1.project / "in.yaml").read_text()
    assert run.returncode == 0 and "GET /api/me" in run.stdout, run.stderr


SIGNING_IN = """import { read, say } from "./shared";

export function start() {
  read("beds").then(say, () => say("%s"));
  opens.hidden = "token" in localStorage;
  opens.onclick = () => box.showModal();
  document.forms[0].onsubmit = () => {
    fetch("/api/tokens", {method: "POST"}).then(() => box.close(localStorage.token = 1));
    return false;
  };
}
start();
"""


def test_of_a_public_page_it_again_sweeps_only_the_sign_in_when_signed_out(z1, site, write):
    form = "<form><input aria-label=Password type=password><button>Go</button></form>"
    body = f"<button id=opens>Sign in</button><dialog id=box>{form}</dialog><output></output>"
    site.routes["/"] = html(f'{body}<script src="/bundle.js"></script>')
    site.routes["/api/tokens"] = as_json({})
    steps = "[navigate: /, click: text=Sign in, click: text=Go, wait: {request: POST /api/tokens}]"
    (z1.project / "in.yaml").write_text(f"version: 1\nname: In\nsteps: {steps}\n")
    flags = ("--scope=app", "--url=/", "--state=error", "--setup=in.yaml", "--json")
    write(main=SIGNING_IN % "No luck")
    whole = json.loads(run_z1("sweep", *flags, cwd=z1.project).stdout)

    write(main=SIGNING_IN % "Sorry")
    again = json.loads(run_z1("sweep", *flags, "--changed", cwd=z1.project).stdout)

    assert again["changes"]["whole_because"] is None
    assert again["changes"]["pages"] == ["/", "/?signed-out"]
    assert gist(again) == gist(whole)


COLD_SERVER = """import sys, time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
ready = time.time() + %d
class Compiling(SimpleHTTPRequestHandler):
    def do_GET(self):
        time.sleep(max(0, ready - time.time()))
        super().do_GET()
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Compiling).serve_forever()
"""


def test_a_dev_server_that_z1_starts_may_take_long_to_compile_its_first_page(tmp_path):
    script = "fetch('beds.json').then((e) => e.text()).then((e) => out.textContent = e)"
    (tmp_path / "index.html").write_text(f"<p id=out>One moment<script>{script}</script>")
    (tmp_path / "beds.json").write_text('["Ferns"]')
    (tmp_path / "serve.py").write_text(COLD_SERVER % (LOAD_SECONDS + 10))

    spawn = f"--spawn={sys.executable} serve.py {{port}}"
    run = run_z1("sweep", spawn, "--state=loading", cwd=tmp_path)

    assert run.stdout.startswith("No problems in 1 state"), run.stdout + run.stderr
