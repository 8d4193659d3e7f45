"""Replaces a file so that readers, and a crash, find either the old content or the new."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int | None) -> None:
    """A `mode` of None leaves the permissions to the umask."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")

    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666 if mode is None else mode)

    try:
        with open(draft, "xb", opener=create) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)  # The umask may have taken bits away.
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
