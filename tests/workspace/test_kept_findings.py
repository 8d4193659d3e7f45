import json

import pytest

from z1py.clients.playwright.findings import spec_of_finding
from z1py.workspace.kept_findings import keep_findings, kept_findings
from z1py.workspace.state import state_folder

CLICK = {
    "step": {"click": {"selector": "text=Save"}},
    "label": "click text=Save",
    "is_optional": False,
}


def version_1(state, **fields):
    result = {
        "id": state,
        "page": "/",
        "url": "/",
        "endpoint": "GET /api/beds",
        "state": state,
        "verdict": "stuck",
        "remedy": "End the loading state.",
    }
    proof = {"expects": "news", "text": "", "waits": False, "unlike": ["loading"]}
    known = {"app": "http://localhost:3000", "way": [CLICK], "was_explored": False, "proof": proof}
    return {"result": result} | known | fields


@pytest.mark.parametrize(
    ("stored", "forced_by"),
    [
        (version_1("error"), "status: 500"),
        (version_1("error", is_graphql=True), '"errors"'),
        (version_1("malformed"), "status: 200"),
        (version_1("unauthorized"), "status: 401"),
        (version_1("offline"), "route.abort()"),
    ],
)
def test_a_finding_of_version_1_keeps_its_steps_and_can_be_exported(tmp_path, stored, forced_by):
    old = state_folder(tmp_path) / "findings-1.json"
    old.write_text(content := json.dumps({"version": 1, "findings": [stored]}), encoding="utf-8")

    [kept] = kept_findings(tmp_path).values()
    newer = kept.model_copy(update={"result": kept.result.model_copy(update={"id": "newer"})})
    keep_findings(tmp_path, [newer])

    assert list(kept_findings(tmp_path).values()) == [kept, newer]
    assert old.read_text(encoding="utf-8") == content
    assert forced_by in spec_of_finding(kept)
    assert 'getByText("Save")' in spec_of_finding(kept)
