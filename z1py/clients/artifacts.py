"""Files that a run leaves for people to look at."""

import re
from pathlib import Path

from z1py.contract.errors import Code, Z1Error


def file_name(text: str) -> str:
    """Valid on every system, and in CI's artifact uploads."""
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[-60:] or "unnamed"


def write_file(path: Path, content: bytes) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        cause = f"cannot write {path}: {error.strerror}"
        raise Z1Error(Code.INVALID_FILE, cause, "Name a place that you can write to.") from None
    return path
