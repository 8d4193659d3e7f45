import pytest

from tests.harness.site import Reply, as_json
from tests.harness.small_pages import APP_SCRIPT, scripted


@pytest.fixture
def serve(z1, site):
    """Puts up a first page with this script, which is also the project's `own.js`."""
    site.routes |= APP_SCRIPT | {f"/api/{e}": as_json([f"Old {e}"]) for e in ("beds", "seeds")}

    def serve(script, body=""):
        (z1.project / "own.js").write_text(script)
        site.routes["/own.js"] = Reply(script, headers={"Content-Type": "text/javascript"})
        site.routes["/"] = scripted(body=f"<h1>Garden</h1>{body}", after="/own.js")

    return serve
