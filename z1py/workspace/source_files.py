"""The project's source, for places that a page has named. A page may name any file."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

MAX_BYTES = 2 * 1024 * 1024
_CODE = frozenset(
    """.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .html .htm .jinja .jinja2 .j2 .erb
    .twig .hbs .ejs .njk .heex .cshtml""".split()  # noqa: SIM905
)
_NOT_SOURCE = ("node_modules", "dist", "build", "venv", "site-packages", "__pycache__", "vendor")
_NOT_THE_APP = re.compile(r"(^|[/._-])(tests?|spec|e2e|mocks?|stories|server)[/._-]")
_LONGEST_WRITTEN_LINE = 500


def split_place(place: str) -> tuple[str, int]:
    """A file and its line, which is 0 if there is none."""
    file, _, line = place.rpartition(":")
    return (file, int(line)) if file and line.isdecimal() else (place, 0)


def repository_of(project: Path) -> Path:
    project = project.resolve()
    return next((each for each in (project, *project.parents) if (each / ".git").exists()), project)


def walk(project: Path) -> Iterator[Path]:
    """Less what is installed or built."""
    for folder, folders, files in os.walk(project):
        folders[:] = sorted(e for e in folders if e[0] != "." and e not in _NOT_SOURCE)
        yield from (Path(folder, each) for each in sorted(files))


def text_of(path: Path) -> str:
    """Nothing, if it is too large to be written by hand or cannot be read."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_BYTES:
            return path.read_text("utf-8-sig", "replace")
    return ""


class SourceFiles:
    """It reads each file once, so make one for each sweep."""

    def __init__(self, project: Path) -> None:
        self._project = project.resolve()
        self._lines: dict[str, list[str]] = {}
        self._mentioned: dict[str, bool] = {}

    def resolved(self, place: str) -> str:
        file, line = split_place(place)
        return f"{self.named(file)}:{line}" if line else place

    def named(self, file: str) -> str:
        """A dev server names files from its own root, which may be a folder of the project."""
        ending = f"/{file.lstrip('/')}"
        found = [] if self.lines(file) else [e for e in self.names if f"/{e}".endswith(ending)]
        return found[0] if len(found) == 1 else file

    def lines(self, file: str) -> list[str]:
        """None of a file that is no code of this repository."""
        if file not in self._lines:
            self._lines[file] = []
            with suppress(OSError, ValueError):
                path = (self._project / file).resolve()
                is_ours = path.suffix in _CODE and path.is_relative_to(repository_of(self._project))
                if is_ours and (text := text_of(path)):
                    self._lines[file] = text.split("\n")
        return self._lines[file]

    def best_match(self, pattern: str, *hints: Collection[str]) -> str | None:
        """As a place, in the file that has most of the first hints, or else of the next ones.

        Tests and mocks have none.
        """
        found = []
        for file in (each for each in self.names if not _NOT_THE_APP.search(each)):
            if number := self.line_with(pattern, file):
                content = "\n".join(self.lines(file))
                scores = [-sum(each in content for each in texts) for texts in hints]
                found.append((scores, f"{file}:{number}"))
        return min(found)[1] if found else None

    def line_with(self, pattern: str, file: str) -> int | None:
        sought, lines = re.compile(pattern), enumerate(self.lines(file), 1)
        hits = (at for at, e in lines if len(e) < _LONGEST_WRITTEN_LINE and sought.search(e))
        return next(hits, None)

    def mention(self, pattern: str) -> bool:
        """Whether any file has it."""
        if pattern not in self._mentioned:
            texts = ("\n".join(self.lines(file)) for file in self.names)
            self._mentioned[pattern] = any(map(re.compile(pattern).search, texts))
        return self._mentioned[pattern]

    @cached_property
    def names(self) -> list[str]:
        code = (each for each in walk(self._project) if each.suffix in _CODE)
        return [each.relative_to(self._project).as_posix() for each in code]
