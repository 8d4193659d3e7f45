import pytest

from tests.harness.apps import APPS
from tests.harness.site import as_json
from tests.harness.small_pages import APP_SCRIPT, script_reply, scripted


@pytest.fixture
def serve(z1, site):
    """Puts up a first page with this script, which is also the project's `own.js`."""
    site.routes |= APP_SCRIPT | {f"/api/{e}": as_json([f"Old {e}"]) for e in ("beds", "seeds")}

    def serve(script, body=""):
        (z1.project / "own.js").write_text(script)
        site.routes["/own.js"] = script_reply(script)
        site.routes["/"] = scripted(body=f"<h1>Garden</h1>{body}", after="/own.js")

    return serve


@pytest.fixture
def serve_with_htmx(site, serve):
    library = APPS / "libraries/node_modules/htmx.org/dist/htmx.min.js"
    site.routes["/node_modules/htmx.js"] = script_reply(library.read_text(encoding="utf-8"))
    as_in_htmx_2 = "<script>htmx.config.noSwap.push('4xx', '5xx')</script>"
    tags = f"<script src=/node_modules/htmx.js></script>{as_in_htmx_2}"
    return lambda body, script="": serve(script, body + tags)
