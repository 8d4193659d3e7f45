"""The pages of frameworks whose router's table is a folder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from z1py.core.rules.matching import Pattern
from z1py.sweep.safety.page_code import writes_while_rendering

# The framework's config file, the folders that it reads, and which files in them are pages.
_ROUTERS = (
    ("next.config.*", ("app", "src/app"), "**/page.[jtm]*"),
    ("next.config.*", ("pages", "src/pages"), "**/[!_]*.[jt]s*"),
    ("svelte.config.*", ("src/routes",), "**/+page.svelte"),
)
_NOT_IN_THE_PATH = re.compile(r"\(.*\)|index|\[\[.*\]\]")
_THE_REST = ":id/**"  # One segment or more, as in `[...path]`.
_NO_PAGE = re.compile(r"api|404|500|_.*|@\w+|\(\.+\).*|.*\.(test|spec|d)")


def file_routes(project: Path) -> list[str]:
    routes = {route for route, _ in _pages_in(project)}
    return sorted("/" + "/".join(each) for each in routes if _THE_REST not in each)


def pages_that_write(project: Path) -> dict[Pattern, str]:
    """With the file that says so. No proxy can keep back what a server does within itself."""
    found = {}
    for route, page in _pages_in(project):
        for file in page.parent.glob("+page*.[jt]s") if page.suffix == ".svelte" else [page]:
            with suppress(OSError):
                if writes_while_rendering(file.read_text(encoding="utf-8", errors="replace")):
                    pattern = Pattern.parse("/" + "/".join(route), exact=True)
                    found[pattern] = file.relative_to(project).as_posix()
    return found


def _pages_in(project: Path) -> Iterator[tuple[tuple[str, ...], Path]]:
    for config, folders, pages in _ROUTERS:
        is_used = any(project.glob(config)) or (project / f".{config.partition('.')[0]}").is_dir()
        for folder in folders if is_used else ():
            for file in (project / folder).glob(pages):
                parts = file.relative_to(project / folder).with_suffix("").parts
                parts = parts[:-1] if "page" in pages else parts
                if not any(map(_NO_PAGE.fullmatch, parts)):
                    kept = (each for each in parts if not _NOT_IN_THE_PATH.fullmatch(each))
                    yield tuple(map(_segment_for, kept)), file


def _segment_for(folder: str) -> str:
    return _THE_REST if folder.startswith("[...") else ":id" if "[" in folder else folder
