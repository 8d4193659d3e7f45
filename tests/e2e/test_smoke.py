"""The main story, on the demo app."""

import json
import subprocess

from tests.harness.apps import TEAM, running_app, save
from tests.harness.chromium import open_tab
from tests.harness.mcp_client import mcp_agent
from tests.harness.waiting import is_listening, until


def test_an_agent_delays_a_request_and_finds_the_skeleton(browser):
    with running_app(TEAM) as z1, mcp_agent(z1.project) as agent:
        page = open_tab(browser, z1)
        page.get_by_text("Ada Lovelace").wait_for()
        page.locator("z1-panel button").first.wait_for()
        cursor = z1.value("observe")["cursor"]

        agent.text("z1_inject", match="GET /api/users", action="delay", params={"ms": 3000})
        effects = agent.text("z1_click", selector="#refresh")
        skeleton = agent.text("z1_eval", code="document.querySelector('.skeleton') !== null")

        assert "/api/users delayed by rule r1" in effects
        assert json.loads(skeleton) is True
        [request] = until(lambda: z1.requests(path="/api/users", since=cursor, status=200))
        assert until(lambda: z1.requests(id=request["id"])[0]["duration_ms"]) >= 2990
        assert "rule r1 (UserList, src/UserList.jsx:" in agent.text("z1_observe", since=cursor)
        assert agent.text("z1_clear").startswith("cleared 1 rule")
        assert agent.text("z1_rules") == "no rules"
        unchanged = subprocess.run(["diff", "-r", TEAM / "src", z1.project / "src"], check=False)
        assert unchanged.returncode == 0

        agent.text("z1_fill", selector="#name", value="Katherine")
        form = z1.project / "src" / "UserForm.jsx"
        save(form, form.read_text().replace("Terms", "House rules"))

        page.get_by_text("House rules").wait_for()
        assert page.input_value("#name") == "Katherine"
    assert not is_listening(z1.target_port)
