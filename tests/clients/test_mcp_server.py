import json
import subprocess

import pytest
from mcp import MCPError

from tests.harness.mcp_client import mcp_agent
from tests.harness.z1_process import Z1
from z1py.clients.mcp_server import INSTRUCTIONS
from z1py.contract.access import Tier
from z1py.contract.catalogue import TOOLS
from z1py.workspace.agents.mcp_config import register_server


def test_tools_are_listed_while_the_proxy_is_down_and_fit_the_budget(tmp_path):
    register_server(tmp_path)

    with mcp_agent(tmp_path) as agent:
        tools = agent.tools()
        assert agent.error("z1_rules").startswith("proxy_down: ")

    listed = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
    assert [tool.name for tool in tools] == list(TOOLS)
    assert len(json.dumps({"tools": listed}, separators=(",", ":"))) <= 15_000
    assert len(INSTRUCTIONS) <= 4096
    assert "$ref" not in json.dumps(listed)
    for tool in tools:
        assert tool.annotations.read_only_hint is (TOOLS[tool.name].tier == Tier.READ)
        assert tool.input_schema["properties"].keys() == TOOLS[tool.name].model_fields.keys() - {
            "save_evidence",
            "api_schema",
            "signed_out",
        }


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_reply_is_short_text_and_an_error_names_the_nearest_argument(start_z1, mode):
    with mcp_agent(start_z1().project, mode=mode) as agent:
        result = agent.result("z1_inject", match="/api", action="hold", times=None)

        assert result.content[0].text == "r1 [mcp] /api: hold, 300 s left, 0 hits"
        assert result.structured_content is None
        assert "did you mean 'method'" in agent.error("z1_observe", methd="GET")
        assert "is not a tool" in agent.error("stop")


def test_a_client_off_the_allowlist_is_told_why_and_audited(start_z1):
    z1 = start_z1()

    with mcp_agent(z1.project, name="some-other-agent") as agent:
        assert "--allow-client" in agent.error("z1_rules")

    entry = z1.value("audit")["entries"][0]
    assert (entry["client"], entry["outcome"]) == ("some-other-agent", "denied")


def test_a_client_off_the_allowlist_is_refused_at_the_handshake(start_z1):
    project = start_z1().project

    with (
        pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="allowlist"), flatten_subgroups=True),
        mcp_agent(project, name="some-other-agent", mode="legacy"),
    ):
        pass


def test_allow_client_adds_a_name(start_z1):
    with mcp_agent(start_z1("--allow-client", "My Agent").project, "my-agent", "legacy") as agent:
        assert agent.text("z1_rules") == "no rules"


def replies_to_a_client_with_no_name(project):
    """To a call without a handshake, then to a handshake and a call. The SDK's client has one."""
    call = {"name": "z1_rules", "arguments": {}}
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    handshake = {"protocolVersion": "2025-06-18", "capabilities": {}}
    for requests in (
        [("tools/call", call | {"_meta": meta})],
        [("initialize", handshake), ("tools/call", call)],
    ):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([Z1, "mcp"], cwd=project, **pipes) as server:
            for number, (method, params) in enumerate(requests):
                request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                if "error" in (reply := json.loads(server.stdout.readline())):
                    break
        yield (
            reply["error"]["message"] if "error" in reply else reply["result"]["content"][0]["text"]
        )


def test_a_client_with_no_name_is_told_so_and_admitted_like_any_unknown_one(start_z1):
    z1 = start_z1()
    for reply in replies_to_a_client_with_no_name(z1.project):
        assert "gave no name in `clientInfo`" in reply
        assert "--allow-client unnamed" in reply
    z1.stop()

    z1 = start_z1("--allow-client", "unnamed")

    assert list(replies_to_a_client_with_no_name(z1.project)) == ["no rules"] * 2
