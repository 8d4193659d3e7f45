"""The state of a repository's files, to tell later which have changed, and how."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2s
from pathlib import Path

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.text import one_line
from z1py.workspace.source_files import repository_of, walk

MAX_READ_BYTES = 4 * 1024 * 1024
_FUNCTION = re.compile(
    r"(export |default |async |abstract )*(function\b|class\b|interface\b|type\b|@\w"
    r"|(const|let) [\w$]+(:[^=]+)? = (async )?(function\b|[\w$]+ =>|<|\((?!\(|async|function)"
    r"|(React\.)?(memo|forwardRef|observer)\b))"
)
_GOES_ON = re.compile(r"\s|$|[})\]>]|//|/\*|<")
_IMPORT = re.compile(r"""import\s+[^"']""")  # One with no name is there for what it does.
_SHARED_PART = re.compile(
    r"<style(?![^>]*\b(scoped|module)\b).*?</style>|<script\b[^>]*\bmodule\b.*?</script>|:global.*",
    re.DOTALL,
)


class FileState(Model):
    stamp: tuple[int, int]  # Its size, and when it was written.
    content: str
    top_level: str  # All but the functions of a script. Other files may use that without a call.


Snapshot = dict[str, FileState]  # By the path from the project's folder.


def take_snapshot(project: Path, earlier: Snapshot) -> Snapshot:
    """Of the whole repository, since a server beside the project shapes the replies."""
    project, snapshot = project.resolve(), {}
    for path in _files_of(project):
        with suppress(OSError):
            status, name = path.stat(), Path(os.path.relpath(path, project)).as_posix()
            stamp, known = (status.st_size, status.st_mtime_ns), earlier.get(name)
            if path.is_file():
                snapshot[name] = known if known and known.stamp == stamp else _state_of(path, stamp)
    return snapshot


def changed_since(project: Path, ref: str) -> list[str]:
    root = repository_of(project)
    found = _git(root, "diff", "--name-only", "--no-renames", "-z", "--end-of-options", ref, "--")
    if found is None:
        cause = f"git knows no {one_line(ref, 80)!r} in {root}"
        raise Z1Error(
            Code.INVALID_ARGUMENT, cause, "Fetch it, or leave it out to go on from the last sweep."
        )
    return [Path(os.path.relpath(root / each, project.resolve())).as_posix() for each in found]


def _files_of(project: Path) -> Iterator[Path]:
    root = repository_of(project)
    listed = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or []
    own = [root / each for each in listed if "node_modules/" not in each]
    yield from own
    if not any(each.is_relative_to(project) for each in own):  # Git does not know the project.
        yield from walk(project)
    yield from project.glob(".env*")


def _git(folder: Path, *arguments: str) -> list[str] | None:
    with suppress(OSError, ValueError, subprocess.CalledProcessError):
        command = ["git", "-c", "core.fsmonitor=false", *arguments]
        run = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return [os.fsdecode(each) for each in run.stdout.split(b"\0") if each]
    return None


def _state_of(path: Path, stamp: tuple[int, int]) -> FileState:
    content = path.read_bytes() if stamp[0] <= MAX_READ_BYTES else repr(stamp).encode()
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if path.suffix in (".vue", ".svelte", ".html"):
        scoped = text.replace("<style", "<style scoped") if path.suffix == ".svelte" else text
        shared = "".join(each[0] for each in _SHARED_PART.finditer(scoped))
    else:
        shared = _top_level_of(text) if re.fullmatch(r"\.[cm]?[jt]sx?", path.suffix) else text
    hashes = (blake2s(each.encode(), digest_size=8).hexdigest() for each in (text, shared))
    return FileState(stamp=stamp, content=next(hashes), top_level=next(hashes))


def _top_level_of(script: str) -> str:
    """By indentation: a statement of the top level begins in the first column."""
    kept, is_kept = [], True
    for line in script.split("\n"):
        if not _GOES_ON.match(line):
            is_kept = not (_FUNCTION.match(line) or _IMPORT.match(line))
        kept += [line.strip()] * (is_kept and not line.lstrip().startswith("//"))
    return "\n".join(filter(None, kept))
