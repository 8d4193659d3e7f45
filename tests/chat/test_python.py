import subprocess
import sys

import pytest

from tests.harness.apps import APPS, ROOT
from tests.harness.chat import empty_environment


@pytest.mark.slow
def test_the_python_class(tmp_path, model):
    """In a process of its own, because the CLI inherits the environment of whoever starts it."""
    program = APPS / "chat-python" / "program.py"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'work'}", program],
        cwd=ROOT,
        env=empty_environment(tmp_path, model.url),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
