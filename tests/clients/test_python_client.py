import os
import subprocess
import sys

import pytest

from tests.harness.apps import ROOT
from z1py import Z1, Z1Error
from z1py.contract.catalogue import TOOLS
from z1py.contract.faults import When


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tool_has_its_method(tool):
    method = getattr(Z1, tool.removeprefix("z1_"))
    assert (f"z1_{method.__name__}", method.__doc__) == (tool, TOOLS[tool].__doc__)


def test_results_are_typed_and_failures_carry_their_code(start_z1, tmp_path):
    start_z1()
    with Z1.connect(tmp_path) as z1:
        rule = z1.inject(match="/a", action="hold", when=When(graphql="Users")).rule
        assert (rule.id, rule.when) == ("r1", {"graphql": "Users"})
        assert z1.status().url == z1.url
        assert z1.screenshots().screenshots == []
        with pytest.raises(Z1Error, match=r"invalid_argument.*did you mean 'match'"):
            z1.clear(macth="/a")
        with pytest.raises(TypeError, match="name each argument of z1_navigate: url"):
            z1.navigate("/")


@pytest.mark.slow
def test_mypy_checks_arguments_and_results_with_no_plugin(tmp_path):
    (tmp_path / "use.py").write_text(
        """from z1py import Z1
with Z1.start(3001) as z1:
    count: int = z1.query(selector="a").count
    z1.click(selecter="a")
    z1.inject(match="/a", action="explode")
    text: str = z1.observe().cursor
"""
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"]
    env = os.environ | {"MYPYPATH": str(ROOT)}
    output = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    lines = {line.split(":")[1] for line in output.splitlines() if ": error:" in line}
    assert lines == {"4", "5", "6"}, output
