"""Where Z1 keeps a project's private files: outside it, because dev servers serve all of it."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from z1py.contract.errors import Code, Z1Error
from z1py.workspace.atomic_file import write_atomically

STATE_VARIABLE = "Z1_STATE_DIR"
SAVED_SWEEP = "swept-{}.json"  # One for each set of settings.
PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
STORED_CREDENTIAL = re.compile(rb"1:([\w-]{43})\s*")  # Format version, then the credential.


def state_root(environ: Mapping[str, str] = os.environ) -> Path:
    chosen = environ.get(STATE_VARIABLE) or os.environ.get(STATE_VARIABLE)
    return Path(chosen or platformdirs.user_state_dir("z1")).expanduser().absolute()


def state_path(project: Path, environ: Mapping[str, str] = os.environ) -> Path:
    """Where the project's state folder is or would be. Creates nothing."""
    project = project.resolve()
    label = re.sub(r"[^A-Za-z0-9]+", "-", project.name)[:32].strip("-") or "project"
    return state_root(environ) / f"{label}-{hashlib.sha256(bytes(project)).hexdigest()[:16]}"


def state_folder(project: Path) -> Path:
    folder = state_path(project)
    with explaining_state_errors(folder):
        folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        folder.chmod(PRIVATE_FOLDER)
    return folder


def page_credential(project: Path) -> str:
    """The same on every run, so that open pages and their relayed streams survive a restart."""
    path = state_folder(project) / "page-credential"
    with explaining_state_errors(path):
        if path.exists() and (stored := STORED_CREDENTIAL.fullmatch(path.read_bytes())):
            return stored[1].decode()
        credential = secrets.token_urlsafe(32)
        write_atomically(path, f"1:{credential}\n".encode(), PRIVATE_FILE)
    return credential


@contextmanager
def explaining_state_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Z1Error(
            Code.INVALID_FILE,
            f"cannot use {path}: {error.strerror}",
            f"Set {STATE_VARIABLE} to a folder that you can write to.",
        ) from None
