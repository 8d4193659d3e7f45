"""The folders named at start. No session starts, and no listing reaches, outside them."""

import os
from collections.abc import Iterable
from pathlib import Path

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model

MAX_ENTRIES = 2000


class Entry(Model):
    name: str
    is_folder: bool


class Listing(Model):
    entries: list[Entry]
    left_out: int


class Folders:
    def __init__(self, folders: Iterable[str | Path]) -> None:
        paths = [_existing(Path(folder).expanduser()) for folder in folders]
        self.named = list(dict.fromkeys(paths)) or [Path.cwd().resolve()]

    def find(self, folder: str | Path | None) -> Path:
        """By its path, or by its last name where only one has that name."""
        if folder is None:
            return self.named[0]
        namesakes = [path for path in self.named if path.name == str(folder)]
        path = namesakes[0] if len(namesakes) == 1 else resolved(Path(folder))
        if path not in self.named:
            cause = f"{str(folder)[:200]!r} is not one of the folders named at start"
            raise Z1Error(Code.DENIED, cause, "Give its full path, and name it to `z1 chat`.")
        return path

    def listing(self, folder: str | Path | None, inside: str) -> Listing:
        root = self.find(folder)
        path = resolved(root / inside)
        if not path.is_relative_to(root):
            cause = f"{inside[:200]!r} leads outside the folder"
            raise Z1Error(Code.DENIED, cause, "Give a path inside it.")
        try:
            with os.scandir(path) as found:
                entries = [_entry(root, entry) for entry in found if entry.name != ".git"]
        except OSError as error:
            cause = f"cannot list {inside[:200]!r}: {error.strerror}"
            raise Z1Error(Code.NOT_FOUND, cause, "Give a folder's path.") from None
        entries.sort(key=lambda entry: (not entry.is_folder, entry.name.casefold()))
        return Listing(entries=entries[:MAX_ENTRIES], left_out=len(entries[MAX_ENTRIES:]))


def _entry(root: Path, entry: os.DirEntry[str]) -> Entry:
    leaves = entry.is_symlink() and not resolved(Path(entry)).is_relative_to(root)
    name = os.fsencode(entry.name).decode(errors="replace")
    return Entry(name=name, is_folder=not leaves and os.path.isdir(entry))  # noqa: PTH112 (never raises)


def resolved(path: Path) -> Path:
    if "\0" in str(path):
        raise Z1Error(Code.INVALID_ARGUMENT, "the path holds a NUL character", "Remove it.")
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (never raises)


def _existing(path: Path) -> Path:
    if not path.is_dir():
        raise Z1Error(Code.NOT_FOUND, f"{path} is not a folder", "Name the project's folder.")
    return path.resolve()
