import subprocess
import sys

import pytest

from tests.harness.z1_process import run_z1


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path):
    hidden = "import sys; sys.modules['claude_agent_sdk'] = None"
    program = f"{hidden}; from z1py.cli.main import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", program, "chat"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode and "pip install '.[chat]'" in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing"], "missing is not a folder"),
        (["--allow-origin", "*"], "Give one exact origin"),
        (["--permission-mode", "bypassPermissions"], "Start with --allow-bypass"),
    ],
)
def test_a_bad_argument_is_one_line_of_cause_and_remedy(tmp_path, arguments, said):
    run = run_z1("chat", "--port", 0, *arguments, cwd=tmp_path)
    assert run.returncode and said in run.stderr and run.stderr.count("\n") == 1
