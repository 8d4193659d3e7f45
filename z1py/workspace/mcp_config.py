"""The `z1` entry in a project's `.mcp.json`. It holds no secret: dev servers serve that file."""

import json
import os
import stat
import sys
from pathlib import Path
from typing import Any

from z1py.contract.errors import Code, Z1Error
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.git_exclude import exclude_from_git
from z1py.workspace.json_edit import set_member
from z1py.workspace.state import STATE_VARIABLE, state_root

FILE_NAME = ".mcp.json"
SERVERS = "mcpServers"
BOM = "\ufeff"


class _Unusable(Exception):
    """Says what is wrong with the file, as the rest of a sentence that begins with its name."""


def server_entry(project: Path) -> dict[str, Any]:
    # -P keeps modules in the agent's working folder from shadowing Z1's imports.
    arguments = ["-P", "-m", "z1py", "mcp", "--project", str(project.resolve())]
    entry: dict[str, Any] = {"command": sys.executable, "args": arguments}
    # MCP clients start servers with a trimmed environment.
    if os.environ.get(STATE_VARIABLE) or os.environ.get("XDG_STATE_HOME"):
        entry["env"] = {STATE_VARIABLE: str(state_root())}
    return entry


def register_server(project: Path) -> str | None:
    """Merges the entry in. Returns a line on what changed, or None if nothing did."""
    path = project.resolve() / FILE_NAME
    entry = server_entry(project)
    try:
        return _register(path, entry)
    except _Unusable as error:
        problem = str(error)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})"
    except UnicodeDecodeError:
        problem = "is not UTF-8 text"
    except UnicodeEncodeError:
        problem = "cannot hold a path that is not valid text in this locale"
    except OSError as error:
        problem = f"cannot be updated ({error.strerror})"
    raise Z1Error(
        Code.INVALID_FILE,
        f"{path} {problem}, so it was left as it is",
        f'Fix it and restart Z1, or paste this into "{SERVERS}": "z1": {json.dumps(entry)}',
    )


def _register(path: Path, entry: dict[str, Any]) -> str | None:
    real = Path(os.path.realpath(path))  # Replacing a symlink would cut it.
    try:
        mode = stat.S_IMODE(real.stat().st_mode)
    except FileNotFoundError:
        write_atomically(real, set_member("{}\n", (SERVERS, "z1"), entry).encode(), None)
        note = ", and kept it out of git" if exclude_from_git(path) else ""
        return f"Created {FILE_NAME} with the z1 server{note}."

    text = real.read_bytes().decode()
    if not text.removeprefix(BOM).strip():
        text = "{}\n"
    current = _current_entry(text)
    merged = _merge(current, entry)
    if merged == current:
        return None
    # A rename would get past the file's own permissions.
    if not (mode & stat.S_IWUSR and os.access(real, os.W_OK)):
        raise _Unusable("is read-only")
    write_atomically(real, set_member(text, (SERVERS, "z1"), merged).encode(), mode)
    return f"{'Updated the z1 server in' if current else 'Added the z1 server to'} {FILE_NAME}."


def _current_entry(text: str) -> dict[str, Any]:
    document = json.loads(text.removeprefix(BOM))
    if not isinstance(document, dict):
        raise _Unusable("does not hold a JSON object")
    entry = _object_at(_object_at(document, SERVERS), "z1")
    if "url" in entry:
        raise _Unusable('already has a remote server named "z1"')
    return entry


def _merge(current: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    # A state folder left by an earlier run would hide this proxy from the server.
    own = {key: value for key, value in _object_at(current, "env").items() if key != STATE_VARIABLE}
    merged = current | entry
    if "env" in merged:
        merged["env"] = own | entry.get("env", {})
    return merged


def _object_at(parent: dict[str, Any], key: str) -> dict[str, Any]:
    member = parent.get(key, {})
    if not isinstance(member, dict):
        raise _Unusable(f'has something other than an object under "{key}"')
    return member
