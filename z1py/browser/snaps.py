"""A browser from a snap sees neither the hidden folders of the home nor the system's /tmp."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from z1py.system import is_running

_MAX_LINKS = 10
_MAX_SCRIPT_BYTES = 16_384
_STARTS_A_SNAP = re.compile(
    rb"^\s*exec\s+[\"']?(?:/snap/bin/|(?:/usr/bin/)?snap run )([\w-]+)", re.MULTILINE
)
_PROFILE = re.compile(r"z1-(\d{1,9})-\w+")


def snap_of(program: str) -> str | None:
    """A snap's command is a link to `snap`. Ubuntu's /usr/bin/firefox is a script that runs one."""
    path = Path(program)
    with suppress(OSError):
        for _ in range(_MAX_LINKS):
            if not path.is_symlink():
                break
            if path.readlink().name == "snap":
                return path.name.partition(".")[0]
            path = path.parent / path.readlink()
        with path.open("rb") as file:
            start = file.read(_MAX_SCRIPT_BYTES)
        if start.startswith(b"#!") and (found := _STARTS_A_SNAP.search(start)):
            return found[1].decode()
    return None


def new_profile_for(snap: str) -> Path:
    """In the folder that the snap may write to. Every Z1 shares it, so each names its own."""
    folder = Path.home() / "snap" / snap / "common"
    folder.mkdir(parents=True, exist_ok=True)
    for each in folder.iterdir():
        if (owner := _PROFILE.fullmatch(each.name)) and not is_running(int(owner[1])):
            shutil.rmtree(each, ignore_errors=True)  # After a power cut.
    return Path(tempfile.mkdtemp(prefix=f"z1-{os.getpid()}-", dir=folder))
