"""Next.js with its own defaults, on pages that are replayed and must still come to life."""

from contextlib import closing

import pytest

from tests.harness.apps import APPS, running_app, save
from tests.harness.exported import outcomes_of
from tests.harness.site import Site
from tests.harness.z1_process import run_z1


@pytest.fixture(scope="module")
def api():
    with closing(Site()) as api:
        yield api


@pytest.fixture(scope="module")
def z1(api):
    with running_app(APPS / "next", APPS / "sweep-next", env={"API": api.url}) as z1:
        yield z1


def results(z1, url, **arguments):
    return z1.value("sweep", url=url, states=["error"], timeout_ms=60_000, **arguments)["results"]


def test_a_page_that_fetches_in_an_effect_is_swept(z1):
    [result] = results(z1, "/effect")

    assert (result["endpoint"], result["verdict"]) == ("GET /todos.json", "stuck")


def test_a_server_action_is_swept_and_not_run(z1, api):
    more, result = results(z1, "/notes", scope="page")

    assert (more["endpoint"], more["steps"]) == ("GET /notes", ['click "More"'])
    assert (result["endpoint"], result["verdict"]) == ("POST /notes#addNote", "crashed")
    assert result["steps"] == ['click "More"', "fill form", 'click "Add"']
    assert result["fix_at"] == "app/notes/page.jsx:13"
    run = run_z1("export", "playwright", "-", "--finding", result["id"], cwd=z1.project)
    specs = {"action.spec.ts": run.stdout}
    assert outcomes_of(specs) == {"action.spec.ts": "fails"}
    boundary = '"use client";\nexport default () => <p>No luck</p>;'
    save(z1.project / "app/notes/error.jsx", boundary)
    assert outcomes_of(specs) == {"action.spec.ts": "passes"}
    assert api.seen == []


def test_a_page_that_does_not_compile_is_a_finding_at_its_line(z1):
    save(
        z1.project / "app/effect/page.jsx", "export default function Effect() {\n  return <p>;\n}\n"
    )

    [result] = results(z1, "/effect")

    assert (result["state"], result["verdict"]) == ("healthy", "crashed")
    assert result["source"].startswith("app/effect/page.jsx:")
