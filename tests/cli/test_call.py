import json
import subprocess
import sys

import pytest

from tests.harness.z1_process import run_z1
from z1py.cli.main import COMMANDS

RULE = '{"match": "GET /api/users", "action": "delay", "params": {"ms": 3000}}'


def test_call_prints_the_short_text_or_the_typed_result(start_z1):
    project = start_z1().project

    injected = run_z1("call", "z1_inject", "-", cwd=project, input=f"\ufeff{RULE}\r\n")
    listed = run_z1("call", "rules", "--json", cwd=project)

    assert injected.stdout == "r1 [mcp] GET /api/users: delay 3000 ms, 300 s left, 0 hits\n"
    assert json.loads(listed.stdout)["rules"][0]["match"] == "GET /api/users"


def test_a_tool_error_exits_with_1_and_one_line(start_z1):
    project = start_z1().project

    for arguments, expected in [
        (["z1_injct", RULE], "Did you mean z1_inject?"),
        (["z1_inject", "{match: /api}"], "the arguments are not JSON"),
        (["z1_inject", "[]"], "not a JSON object"),
        (["z1_eval", '{"code": "1"}', "--tab", "t9"], "no_tab: there is no tab t9"),
    ]:
        result = run_z1("call", *arguments, cwd=project)

        assert (result.returncode, result.stdout) == (1, "")
        assert expected in result.stderr
        assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("command", [["status"], ["stop"], ["call", "z1_rules"]])
def test_with_no_proxy_a_command_says_how_to_start_one(tmp_path, command):
    result = run_z1(*command, cwd=tmp_path)

    assert result.returncode == 1
    assert result.stderr.startswith("proxy_down: ")
    assert "z1 proxy" in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(tmp_path, command):
    assert run_z1(command, "--help", cwd=tmp_path).stdout.startswith(f"Usage: z1 {command}")


def test_call_loads_nothing_heavy():
    code = "import sys, z1py.cli.main, z1py.cli.call, z1py.clients.link; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"aiohttp", "pydantic", "mcp", "rich", "PIL"} & set(loaded)
