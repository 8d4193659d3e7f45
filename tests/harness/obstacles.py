"""Small pages that are hard to reach or to judge."""

from tests.harness.apps import APPS
from tests.harness.site import Reply, as_json, html

PLANTS = [{"id": number, "name": f"Plant {number}"} for number in range(1, 19)]


class _Routes(dict):
    """Any other path is a page, or under /api a list."""

    def get(self, path, _=None):
        page = html(
            '<h1>Plants</h1><main></main><output></output><script src="/pages.js"></script>'
        )
        return super().get(path, _api if path.startswith("/api/") else page)


def _api(seen):
    return as_json(PLANTS if seen.method == "GET" else {"id": 19, "order": {"ticket": "t-19"}})


def _me(seen):
    return as_json({"name": "Gardener"}) if "Authorization" in seen.headers else as_json({}, 401)


def obstacles():
    """The routes of a `Site`."""
    script = (APPS / "obstacles" / "pages.js").read_text(encoding="utf-8")
    own = {
        "/pages.js": Reply(script, headers={"Content-Type": "text/javascript"}),
        "/api/me": _me,
        "/api/story": as_json({"text": "It began with one fern."}),
        "/api/comments": as_json([]),
        "/api/search": as_json(PLANTS[:1]),
        "/api/counted": as_json(PLANTS, X_Total_Count=str(len(PLANTS))),
    }
    return _Routes(own)


def faults_in(swept):
    """As "request state verdict", with the states that Z1 is unsure of."""
    faulty = (each for each in swept["results"] if each["verdict"] not in ("ok", "skipped"))
    return {f"{each['endpoint']} {each['state']} {each['verdict']}" for each in faulty}
