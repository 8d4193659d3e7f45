"""A sweep of a page finds its actions by itself, and says which it could not send."""

import json

import pytest

from tests.harness.apps import APPS, npm_install
from tests.harness.chromium import open_tab
from tests.harness.mishaps import PLANTS, writes
from tests.harness.site import Reply, as_json, html
from tests.harness.z1_process import run_z1

SEND = """<output></output><script>
  const say = (text) => document.querySelector("output").textContent = text;
  const send = (path, method, body) =>
    (say("Un instant"), fetch(path, {method, body: JSON.stringify(body)})
    .then((reply) => reply.ok ? reply.json() : Promise.reject()).then(() => say("Fait"), () =>
      say("Raté")));
</script>"""
FORM = """<form id=order onsubmit="event.preventDefault();
  send('/api/orders', 'POST', Object.fromEntries(new FormData(this)))">
  <label>Courriel <input name=mail type=email required></label>
  <label>Code <input name=code pattern="[A-Z]{2}-[0-9]{3}" required></label>
  <label>Nombre <input name=count type=number min=100 max=200 step=7 required></label>
  <label>Jour <input name=day type=date max=2020-01-01 required></label>
  <label>Note <textarea name=note minlength=60 required></textarea></label>
  <label>Secret <input name=word type=password autocomplete=new-password required></label>
  <label>Taille <select name=size required><option value="">?<option>S<option>L</select></label>
  <label><input type=radio name=pay value=card required>Carte</label>
  <label><input type=radio name=pay value=cash>Espèces</label>
  <label><input type=checkbox name=terms required>D'accord</label>
  <button>Commander</button></form>"""


def swept(z1, site, body, **arguments):
    site.routes |= {"/": html(f"<h1>Jardin</h1>{body}{SEND}"), "/api/plants": as_json(PLANTS)}
    return z1.value("sweep", url="/", **{"scope": "page", "states": ["error"]} | arguments)


def ways(result):
    return [(each["endpoint"], *each["steps"], each["verdict"]) for each in result["results"]]


def test_a_form_in_a_dialog_behind_a_menu_is_filled_with_values_that_it_takes(z1, site):
    result = swept(
        z1,
        site,
        f"""<button onclick="menu.hidden = false">Plus</button>
        <div role=menu id=menu hidden><div role=menuitem onclick="d.showModal()">Nouveau</div></div>
        <dialog id=d>{FORM}</dialog>""",
    )

    steps = ('click "Plus"', 'click "Nouveau"', "fill form", 'click "Commander"')
    assert ways(result) == [("POST /api/orders", *steps, "ok")]
    assert (result["not_reached"], writes(site)) == ([], [])


def test_alike_rows_are_tried_once_and_a_confirmation_is_accepted(z1, site):
    row = """<li>{name} <button aria-label="Ôter {name}"
      onclick="confirm('Sûr ?') && send('/api/plants/{id}', 'DELETE')">x</button>
      <button onclick="send('/api/plants/{id}/archive', 'GET')">Archiver</button></li>"""

    result = swept(z1, site, f"<ul>{''.join(row.format(**each) for each in PLANTS)}</ul>")

    assert ways(result) == [
        ("DELETE /api/plants/:id", 'click "Ôter" and confirm', "ok"),
        ("GET /api/plants/:id/archive", 'click "Archiver"', "ok"),
    ]
    assert [seen.path for seen in site.seen if "/api/" in seen.path] == []


def test_what_could_not_be_sent_is_listed_with_the_reason(z1, site):
    result = swept(
        z1,
        site,
        """<button onclick="send('/api/plants', 'GET')">Lire</button>
          <button disabled>Exporter</button>
        <button onclick="send('/api/logout', 'POST')">Quitter</button>
        <form><label>Invité <input required oninput="this.setCustomValidity('non')"></label>
          <button>Inviter</button></form>
        <form><label>Photo <input type=file required></label><button>Envoyer</button></form>
        <form method=post action=/old><input name=a aria-label=A><button>Poster</button></form>""",
    )

    assert {each["control"]: each["reason"] for each in result["not_reached"]} == {
        'the button "Exporter"': "it is disabled",
        'the button "Quitter"': "it signs out",
        'the form "Inviter"': "its Invité field refused the value: non",
        'the form "Envoyer"': "it sent nothing",
        "POST /old": "its reply is shown as a page, whatever it is",
    }
    assert writes(site) == []


def test_tabs_and_selects_race_and_analytics_are_no_finding(z1, site):
    site.routes |= {"/api/a": as_json(["Fougère"]), "/api/b": as_json(["Mousse"])}
    result = swept(
        z1,
        site,
        """<div role=tablist><button role=tab onclick="tab('a')">Un</button>
        <button role=tab onclick="tab('b')">Deux</button></div><p id=out></p>
        <select aria-label=Tri onchange="sort(this.value)"><option>-<option>a<option>b</select>
          <p id=out2></p>
        <script>
          const read = (name) => fetch(`/api/${name}`).then((r) => r.json()).then((all) =>
            all.join() || "Rien").catch(() => "Raté");
          async function tab(name) {
            fetch("/track", {method: "POST", body: JSON.stringify({event: name})}).catch(() => {});
            out.textContent = "Un instant";
            out.textContent = await read(name);
          }
          async function sort(name) {
            out2.textContent = "Un instant";
            const text = await read(name);
            if (name === document.querySelector("select").value) out2.textContent = text;
          }
        </script>""",
        states=["error", "repeat", "reordered"],
    )

    found = {(each["steps"][0], each["verdict"]) for each in result["results"] if each["rank"]}
    assert found == {('click "Un"', "stale"), ('click "Deux"', "stale")}
    assert ("GET /api/a", 'choose in "Tri"', 'choose in "Tri" again', "ok") in ways(result)
    assert ("POST /track", 'click "Un"', "ok") in ways(result)


def test_a_made_up_reply_that_the_page_rejects_gives_no_false_alarm(z1, site):
    result = swept(
        z1,
        site,
        """<button onclick="save((reply, body) => body.receipt.number)">Un</button>
        <button onclick="store((reply) => reply.status === 200)">Deux</button>
        <script>
          const post = (path, isGood) => (say("Un instant"), fetch(path, {method: "POST"})
            .then(async (reply) => isGood(reply, await reply.json()) ? "Fait" : "Raté")
              .catch(() => "Raté").then(say));
          const save = (isGood) => post("/api/one", isGood);
          const store = (isGood) => post("/api/two", isGood);
        </script>""",
    )

    assert [each["verdict"] for each in result["results"]] == ["unsure", "ok"]
    assert result["results"][0]["reason"].endswith("pass --allow-write 'POST /api/one'")


def test_with_allow_writes_the_real_reply_is_used_and_the_write_is_sent_once(z1, site):
    site.routes["/api/orders"] = as_json({"id": 1})

    result = swept(z1, site, FORM, allow_writes=True)

    assert [each["verdict"] for each in result["results"]] == ["ok"]
    assert writes(site) == ["POST /api/orders"]


def test_given_steps_are_taken_and_their_password_is_kept_nowhere(z1, site, tmp_path):
    site.routes["/"] = (
        html(f"""<form onsubmit="event.preventDefault(); send('/api/keys', 'POST', [n.value]);
          reset()">
      <input id=n><input id=p type=password autocomplete=new-password><button>Go</button></form>
        {SEND}""")
    )
    steps = [
        {"navigate": "/"},
        {"fill": {"fields": {"#n": "Laptop", "#p": "hunter2!"}}},
        {"click": "text=Go"},
        {"expect": "text=Fait"},
    ]
    (tmp_path / "steps.json").write_text(json.dumps({"version": 1, "steps": steps}))

    run = run_z1(
        "sweep", "--steps", tmp_path / "steps.json", "--state", "error", "--json", cwd=z1.project
    )

    [result] = json.loads(run.stdout)["results"]
    assert (result["verdict"], result["steps"]) == ("lost_input", ["fill #n, #p", "click text=Go"])
    assert "hunter2" not in run.stdout + json.dumps(z1.value("audit"))
    assert "Pass the same `steps`" in z1.error("sweep", only=[result["id"]]).remedy
    assert f"{result['id']} is not fixed" in z1.text("sweep", only=[result["id"]], steps=steps)


def test_an_unsaved_mark_on_the_item_makes_a_rollback_needless(browser, z1, site):
    site.routes["/api/plants"] = as_json(PLANTS)
    site.routes["/"] = (
        html("""<ul><li>Fern</li></ul><form><input name=n aria-label=Nom><button>Ajouter</button>
          </form><p role=alert></p>
      <script>document.forms[0].onsubmit = async (event) => {
        event.preventDefault();
        const {n} = event.target, row = document.createElement("li");
        row.textContent = n.value;
        document.querySelector("ul").append(row);
        const body = JSON.stringify({name: n.value});
        const sending = fetch("/api/plants", {method: "POST", body});
        n.value = "";
        if ((await sending).ok) return;
        if (location.search) row.insertAdjacentHTML("beforeend", " <em>pas envoyé</em>");
        else document.querySelector("p").textContent = "Raté";
      }</script>""")
    )
    open_tab(browser, z1)

    def verdict(url):
        return z1.value("sweep", url=url, scope="page", states=["error"])["results"][0]["verdict"]

    assert (verdict("/"), verdict("/?marks")) == ("no_rollback", "ok")


def test_a_filter_beside_a_button_is_typed_in_and_a_late_alert_is_a_message(z1, site):
    result = swept(
        z1,
        site,
        """<div><input aria-label=Filtre oninput="send('/api/plants?q=' + value, 'GET')">
        <button onclick="save()">Noter</button></div>
        <script>
          const post = () => fetch("/api/notes", {method: "PUT"})
            .then((reply) => reply.ok || Promise.reject());
          const pause = () => new Promise((resolve) => setTimeout(resolve, 3000));
          const save = () => post().catch(() => pause().then(post)).catch(() => alert("Raté"));
        </script>""",
    )

    assert ways(result) == [
        ("GET /api/plants", 'type in "Filtre"', "ok"),
        ("PUT /api/notes", "fill form", 'click "Noter"', "ok"),
    ]


def test_a_second_write_counts_though_nothing_announces_it(z1, site):
    body = """<button onclick="signer.postMessage(0)">Commander</button><script>
      const code = "onmessage = () => setTimeout(postMessage, 300, 0)";
      const signer = new Worker(URL.createObjectURL(new Blob([code])));
      signer.onmessage = () => send("/api/orders", "POST", {plant: "Sauge"});</script>"""

    result = swept(z1, site, body, scope="load", trigger="button", states=["repeat"])

    assert [each["verdict"] for each in result["results"]] == ["duplicate"]


DEBOUNCES = {
    "lodash": ("rendering", "lodash/lodash.min.js", "q.oninput = _.debounce(search, 900)"),
    "rxjs": (
        "libraries",
        "rxjs/dist/bundles/rxjs.umd.min.js",
        "rxjs.fromEvent(q, 'input').pipe(rxjs.debounceTime(900)).subscribe(search)",
    ),
}


@pytest.mark.parametrize("library", DEBOUNCES)
def test_a_search_is_swept_behind_a_debounce_that_reads_the_clock(z1, site, library):
    app, file, wiring = DEBOUNCES[library]
    npm_install(APPS / app)
    code = (APPS / app / "node_modules" / file).read_bytes()
    site.routes["/library.js"] = Reply(code, 200, {"Content-Type": "text/javascript"})

    result = swept(
        z1,
        site,
        f"""<input id=q aria-label=Chercher><script src=/library.js></script><script>
        const search = () => send("/api/plants?q=" + q.value, "GET");
        {wiring};
        (function tick() {{ setTimeout(tick, 1000 - Date.now() % 1000) }})()</script>""",
    )

    assert ways(result) == [("GET /api/plants", 'type in "Chercher"', "ok")]
