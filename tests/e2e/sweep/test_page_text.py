"""What a page shows, or has in its address, neither ends a sweep nor leaks from it."""

import json
from functools import partial

from tests.harness.chromium import open_tab
from tests.harness.site import Reply, as_json, html
from tests.harness.z1_process import run_z1

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.c2lnbmVkLWJ5LW5vYm9keQ"
HEX = "9f86d081884c7d659a2feaa0c55ad015"
UUID = "3f2b8c9d-1e3a-4b7c-9d21-5a6b7c8d9e0f"


def careless(call):
    return html(f"""<h1>Account</h1><p id=out>One moment</p><script>
      fetch({call}).then((reply) => reply.ok && reply.json())
        .then((all) => all && (out.textContent = all))</script>""")


def test_half_an_emoji_ends_no_sweep_and_stays_as_it_is_in_storage(browser, z1, site):
    site.routes["/api/notes"] = Reply('["Cut \\ud83d"]', 200, {"Content-Type": "application/json"})
    site.routes["/"] = html("""<h1>Notes</h1><p id=out></p><button id=save></button><script>
      save.textContent = "Save \\ud83d";
      const saved = () => out.textContent = "Saved ".padEnd(199, "x") + "😀";
      if (localStorage.packed === "\\udc00\\ud83d")
        save.onclick = () => fetch("/api/notes", {method: "POST"}).then(saved);
      fetch("/api/notes").then((reply) => reply.ok || Promise.reject(Error("No \\ud83d")));
      </script>""")
    open_tab(browser, z1).evaluate(r"() => { localStorage.packed = '\udc00\ud83d' }")

    swept = z1.value("sweep", scope="page", states=["error"])

    read, write = swept["results"]
    assert "No \ufffd" in json.dumps(read, ensure_ascii=False)
    assert (write["steps"], write["verdict"]) == (['click "Save \ufffd"'], "false_success")
    assert write["shown"].endswith("x")


def test_a_secret_in_a_path_is_in_nothing_that_a_sweep_writes(z1, site, tmp_path):
    pages = [f"/magic/{JWT}", f"/reset-password/{HEX}", f"/orders/{UUID}"]
    links = "".join(f'<p><a href="{each}">Open</a></p>' for each in [*pages[1:], f"/invite/{HEX}"])
    site.routes |= {
        "/": html(f"""{links}<button onclick="location = '{pages[0]}'">More</button>"""),
        f"/invite/{HEX}": Reply(status=302, headers={"Location": f"/reset-password/{HEX}"}),
    }
    for page in pages:
        site.routes |= {page: careless(f'"/api{page}"'), f"/api{page}": as_json(["Ada"])}
    run = partial(run_z1, cwd=z1.project)
    files = [f"--{name}={tmp_path / name}" for name in ("baseline", "junit", "sarif", "report")]
    app = ("--scope=app", "--url=/", "--state=error", "--json")

    sweep = run("sweep", *app, *files, "--update-baseline")
    found = {each["page"]: each["id"] for each in json.loads(sweep.stdout)["results"]}
    assert list(found) == ["/reset-password/:id", "/orders/:id", "/magic/:id"]
    secret, plain = found["/reset-password/:id"], found["/orders/:id"]
    exports = [
        run("export", kind, tmp_path / kind, "--finding", secret)
        for kind in ("playwright", "scenario")
    ]

    written = sweep.stdout + sweep.stderr + "".join(e.read_text() for e in tmp_path.iterdir())
    assert [each for each in (JWT, HEX) if each in written] == []
    assert 'goto("/reset-password/" + process.env.SECRET_URL)' in written
    assert all("/reset-password/${env:SECRET_URL}" in each.stderr for each in exports)
    assert run("run", tmp_path / "scenario", env={"SECRET_URL": HEX}).stdout.count("error: stuck")
    assert "Pass the whole address as `url`" in z1.error("sweep", only=[secret]).remedy
    assert z1.value("sweep", only=[secret], url=pages[1])["findings"] == 1
    assert z1.value("sweep", only=[plain])["findings"] == 1
    assert UUID in run("export", "playwright", "-", "--finding", plain).stdout
