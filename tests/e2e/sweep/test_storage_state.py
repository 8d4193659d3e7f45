"""IndexedDB, from a file that Playwright has written into a run's own tab."""

import json

import yaml

from tests.harness.site import html
from tests.harness.z1_process import run_z1

DATABASE = """<h1>Home</h1><script>
const done = (asked) => new Promise((resolve) => asked.onsuccess = () => resolve(asked.result));
async function store() {
  const opening = indexedDB.open("firebaseLocalStorageDb");
  opening.onupgradeneeded = () => opening.result.createObjectStore("users");
  return (await done(opening)).transaction("users", "readwrite").objectStore("users");
}
async function signIn() {
  const roles = ["admin"];
  const user = { uid: "ada", photoURL: undefined, phone: null, roles, again: roles, score: NaN,
    since: new Date(5), key: new Uint8Array([1, 2]), teams: new Map([[7n, new Set([/a/i])]]) };
  await done((await store()).put(user, new Date(9)));
}
async function describe(key) {
  const user = await done((await store()).get(key));
  const [[team, [pattern]]] = user.teams ?? [[0, []]];
  const facts = ["photoURL" in user, user.roles === user.again, user.since?.getTime(), team];
  return [user.uid, user.phone, user.score, user.key, pattern, ...facts].map(String).join(" ");
}
</script>"""
# As earlier versions of Playwright write a record.
FIELDS = {"uid": "bo", "photoURL": {"v": "undefined"}, "roles": {"a": [], "id": 2}}
EARLIER = {"o": [{"k": k, "v": v} for k, v in (FIELDS | {"again": {"ref": 2}}).items()], "id": 1}


def test_records_that_are_not_plain_json_arrive_as_they_were(browser, site, tmp_path):
    site.routes["/"] = html(DATABASE)
    tab = browser.new_page()
    tab.goto(site.url)
    tab.evaluate("signIn()")
    state = browser.storage_state(indexed_db=True)
    records = state["origins"][0]["indexedDB"][0]["stores"][0]["records"]
    records += [{"key": 1, "valueEncoded": EARLIER}, {"key": 2, "valueEncoded": {"new": 1}}]
    (tmp_path / "state.json").write_text(json.dumps(state))
    wanted = {
        "new Date(9)": "ada null NaN 1,2 /a/i true true 5 7",
        "1": f"bo {'undefined ' * 4}true true undefined 0",
    }
    checks = [{"expect": {"eval": f"describe({k})", "equals": v}} for k, v in wanted.items()]
    steps = [{"navigate": "/"}, *checks]
    (tmp_path / "a.yaml").write_text(yaml.dump({"version": 1, "steps": steps}))

    run = run_z1("run", "a.yaml", "--storage-state=state.json", "--target", site.port, cwd=tmp_path)

    assert run.returncode == 0, run.stdout + run.stderr
    assert "records of firebaseLocalStorageDb that Z1 cannot read" in run.stdout + run.stderr
