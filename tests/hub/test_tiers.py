import json

import pytest

from tests.harness.z1_process import run_z1

SCRIPT_MOCKS = [
    {"match": "/src/main.jsx", "action": "respond", "params": {"body": "alert(1)"}},
    {"match": "/", "action": "respond", "params": {"headers": {"Content-Type": "text/html"}}},
]


def test_read_allows_looking_and_nothing_else(start_z1):
    z1 = start_z1("--allow", "read")

    assert z1.text("rules") == "no rules"
    for tool, arguments in [
        ("inject", {"match": "/", "action": "drop"}),
        ("click", {"selector": "a"}),
        ("navigate", {"url": "/"}),
        ("eval", {"code": "1"}),
    ]:
        assert z1.error(tool, **arguments).code == "denied"


def test_write_cannot_run_code_in_the_page_by_any_route(start_z1, fetch):
    z1 = start_z1("--allow", "write")

    assert "--allow execute" in z1.error("eval", code="1").remedy
    for mock in SCRIPT_MOCKS:
        assert z1.error("inject", **mock).code == "denied"
    z1.call("inject", match="/loader", action="respond", params={"body": "alert(1)"})
    assert fetch(z1, "/loader").result() == (200, b"alert(1)")
    assert fetch(z1, "/loader", headers={"Sec-Fetch-Dest": "script"}).result()[0] == 404


@pytest.mark.parametrize("mock", SCRIPT_MOCKS)
def test_execute_may_mock_a_script_or_a_page(start_z1, mock):
    assert start_z1().value("inject", **mock)["rule"]["action"] == "respond"


def test_every_attempt_is_audited_without_its_secrets(start_z1):
    z1 = start_z1("--allow", "write")
    z1.call("inject", match="/a", action="respond", params={"body": {"password": "hunter2"}})
    z1.error("eval", code="login({token: 'hunter2'})")
    z1.error("no_such_tool")

    exported = run_z1("export", "audit", "audit.json", cwd=z1.project)

    assert exported.returncode == 0, exported.stderr
    text = (z1.project / "audit.json").read_text()
    trail = json.loads(text)
    assert trail["version"] == 1
    assert [(e["tool"], e["tier"], e["outcome"]) for e in trail["entries"][:3]] == [
        ("z1_inject", "write", "ok"),
        ("z1_eval", "execute", "denied"),
        ("no_such_tool", None, "failed"),
    ]
    assert "hunter2" not in text


def test_buffer_sizes_are_settings(start_z1, fetch):
    z1 = start_z1(env={"Z1_REQUEST_BUFFER": "10", "Z1_AUDIT_BUFFER": "10"})
    for _ in range(12):
        fetch(z1, "/api").result()
        z1.call("rules")

    assert len(z1.requests()) == 10
    assert len(z1.value("audit")["entries"]) == 10
