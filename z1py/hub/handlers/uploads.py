"""Reads the files for an upload. A page can send them anywhere, so only some may be read."""

import base64
import mimetypes
import os
from pathlib import Path

from z1py.contract.errors import Code, Z1Error
from z1py.contract.input import Upload
from z1py.contract.text import one_line
from z1py.core.sample_files import sample_file

MAX_UPLOAD_BYTES = 10_000_000  # For all the files of one call.


def read_uploads(project: Path, value: str) -> list[Upload]:
    """`value` is one path, or several with commas between them."""
    if sample := sample_file(value):
        return [_upload(*sample)]
    names = [value] if os.path.lexists(project / value) else value.split(",")
    paths = {name: _allowed_path(project, name) for name in map(str.strip, names)}
    try:
        size = sum(path.stat().st_size for path in paths.values())
        if size > MAX_UPLOAD_BYTES:
            cause = f"the upload has {size:,} bytes, and the limit is {MAX_UPLOAD_BYTES:,}"
            raise Z1Error(Code.LIMIT, cause, "Use a smaller file.")
        return [_upload(Path(name).name, path.read_bytes()) for name, path in paths.items()]
    except OSError as error:
        cause = f"cannot read {one_line(value)}: {error.strerror}"
        raise Z1Error(Code.INVALID_FILE, cause, "Check its permissions.") from None


def _allowed_path(project: Path, name: str) -> Path:
    shown = repr(one_line(name))
    path = Path(os.path.realpath(project / name.replace("\0", "\ufffd")))
    if not path.is_relative_to(project):
        raise Z1Error(Code.DENIED, f"{shown} is outside the project", "Copy it into the project.")
    if any(part.startswith(".") for part in path.relative_to(project).parts):
        cause = f"{shown} is a dotfile, or lies in a dot folder"
        raise Z1Error(Code.DENIED, cause, "Those may hold secrets; upload another file.")
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        remedy = "Give a path from the project's folder."
        raise Z1Error(Code.NOT_FOUND, f"there is no file {shown} in {project}", remedy)
    return path


def _upload(name: str, raw: bytes) -> Upload:
    content = base64.b64encode(raw).decode()
    return Upload(name=name, type=mimetypes.guess_type(name)[0] or "", base64=content)
