"""What `mypy --platform win32` cannot see."""

import ast
import re

from tests.harness.apps import ROOT

SEAM = ROOT / "z1py" / "system"
# Each passes the type checker for Windows, and fails there.
POSIX_ONLY = re.compile(
    r"\b(?:uvloop|fcntl|termios|add_signal_handler|start_new_session|pass_fds|preexec_fn)\b|/bin/sh"
)


def parameters(path):
    return {
        node.name: [argument.arg for argument in node.args.args]
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.FunctionDef) and not re.match("_[a-z]", node.name)
    }


def test_only_the_posix_side_makes_posix_calls():
    users = [path for path in SEAM.parent.rglob("*.py") if POSIX_ONLY.search(path.read_text())]

    assert users == [SEAM / "posix.py"]


def test_both_sides_offer_the_same_functions():
    assert parameters(SEAM / "windows.py") == parameters(SEAM / "posix.py")
