"""Small pages that have one fault each at /NAME, and none at /NAME?fixed."""

from urllib.parse import parse_qs, urlsplit

from tests.harness.apps import APPS
from tests.harness.site import Reply, as_json, html

PLANTS = [{"id": 1, "name": "Fern"}, {"id": 2, "name": "Fig"}, {"id": 3, "name": "Moss"}]
REFUSALS = ("error", "offline", "forbidden", "limited", "unauthorized")
FAILURES = (*REFUSALS, "malformed")
VERDICTS = {
    "/false-success": dict.fromkeys(REFUSALS, "false_success"),
    "/lost-input": dict.fromkeys(REFUSALS, "lost_input"),
    "/double-submit": {"repeat": "duplicate"},
    "/no-rollback": dict.fromkeys(REFUSALS, "no_rollback"),
    "/overwrite": dict.fromkeys(FAILURES, "overwrites"),
    "/storm": dict.fromkeys(FAILURES, "storm"),
    "/garbled": dict.fromkeys(FAILURES, "garbled"),
    "/signs-out": dict.fromkeys(("error", "offline", "malformed", "limited"), "signs_out"),
    "/race": {"reordered": "stale"},
    "/post-read": dict.fromkeys(FAILURES, "stuck"),
    "/behind-a-tab": dict.fromkeys(FAILURES, "stuck"),
    "/blank": dict.fromkeys(FAILURES, "blank"),
    "/crashed": dict.fromkeys(FAILURES, "crashed"),
    "/takedown": dict.fromkeys(FAILURES, "crashed"),
    "/silent": dict.fromkeys(FAILURES, "silent"),
    "/frozen": {"empty": "frozen"},
}


def mishaps(*, all_fixed=False):
    """The routes of a `Site`."""

    def plants(seen):
        word = parse_qs(urlsplit(seen.path).query).get("q", [""])[0].lower()
        return as_json([plant for plant in PLANTS if word in plant["name"].lower()])

    script = (APPS / "mishaps" / "pages.js").read_text(encoding="utf-8")
    script = script.replace('location.search.includes("fixed")', "true") if all_fixed else script
    page = html('<h1>Plants</h1><main></main><script src="/pages.js"></script>')
    return dict.fromkeys(["/", "/optional", *VERDICTS], page) | {
        "/pages.js": Reply(script, headers={"Content-Type": "text/javascript"}),
        "/api/plants": plants,
        "/api/plants/search": as_json({"hits": PLANTS}),
        "/api/me": as_json({"name": "Gardener", "roles": ["member"]}),
        "/api/settings": as_json({"title": "My garden", "beds": ["north", "south"]}),
        "/api/flags": as_json({"snow": False}),
    }


def findings_by_page(swept):
    """With the states that Z1 is unsure of, so that those fail a test too."""
    found = {}
    for each in swept["results"]:
        if each["verdict"] not in ("ok", "skipped"):
            found.setdefault(each["page"], {})[each["state"]] = each["verdict"]
    return found


def writes(site):
    sent = (seen for seen in site.seen if seen.method not in ("GET", "HEAD", "OPTIONS"))
    return [f"{seen.method} {seen.path}" for seen in sent]
