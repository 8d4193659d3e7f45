"""Which pages some changed files reach. Where that cannot be known, they reach all."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from z1py.sweep.changes.saved import SavedSweep
from z1py.sweep.explore.file_routes import file_routes
from z1py.workspace.snapshots import Snapshot
from z1py.workspace.source_files import SourceFiles

_NOT_RUN = re.compile(
    r"(\.\./)*((docs?|\.github|\.vscode|\.idea|z1-results)/.*|[^/]*\.(md|txt|sarif)|LICEN[CS]E.*"
    r"|\.(git\w+|editorconfig|prettier\w*|mcp\.json)|z1\.toml)"
    r"|(.*/)?(README.*|(__tests__|tests?|e2e|cypress)/.*|[^/]*\.(test|spec|stories|cy|d)\.\w+)"
)
_REQUIRES = re.compile(r"(.*/)?(requirements|constraints).*")
_OUTPUT_OF_Z1 = re.compile(rb'^\{\s*"version": \d,\s*"findings"|Z1 sweep</title>|name="z1 sweep"')
_OF_THE_BROWSER_ALONE = re.compile(r"""^\s*(//.*\s*)*["']use client""")
_SERVER_RENDERED = ("next.config.*", "svelte.config.*", "nuxt.config.*", "react-router.config.*")
_COMPONENTS = (".vue", ".svelte", ".jsx", ".tsx")


@dataclass(frozen=True)
class Reach:
    files: list[str]
    pages: set[str]
    whole_because: str | None = None
    has_a_new_page: bool = False  # It needs no link, and so no page that has changed.


def reach_of(project: Path, saved: SavedSweep, now: Snapshot, also: list[str]) -> Reach:
    """`also` count as changed, whatever the snapshots say."""
    before = saved.files
    differ = (e for e in before.keys() | now.keys() if _content(before, e) != _content(now, e))
    runs = {file for page in saved.pages for file in page.files or ()}
    files = sorted(e for e in {*differ, *also} if not _is_an_output(project / e))
    weighed = [e for e in files if e in runs or not _NOT_RUN.fullmatch(e) or _REQUIRES.fullmatch(e)]
    for file in weighed:
        if why := _why_unknown(file, project, saved, now, weighed, is_run=file in runs):
            return Reach(files, set(), why)
    pages = (p for p in saved.pages if weighed and (p.files is None or set(p.files) & {*weighed}))
    is_new = any(each not in before for each in weighed)
    return Reach(files, {each.pattern for each in pages}, has_a_new_page=is_new)


def _why_unknown(
    file: str, project: Path, saved: SavedSweep, now: Snapshot, changed: list[str], *, is_run: bool
) -> str | None:
    old, new, source = saved.files.get(file), now.get(file), SourceFiles(project)
    if old is None and new:  # Only a file that has changed can have begun to import it.
        name = PurePosixPath(file)
        stem = name.parent.name if name.stem == "index" else name.stem
        imported = re.compile(rf"""(from|import\()\s*["'][^"']*/{re.escape(stem)}(\.\w+)?["']""")
        lines = (line for other in changed if other != file for line in source.lines(other))
        is_a_page = name.stem in ("page", "+page") and bool(file_routes(project))
        is_known = is_a_page or (bool(source.lines(file)) and any(map(imported.search, lines)))
        return None if is_known else f"{file} is new, and no changed file imports it"
    if not is_run:
        return f"{file} may shape any page: no page runs a function of it"
    if old and new and old.top_level != new.top_level:
        return f"{file} has changed outside its functions"
    if _may_run_on_the_server(file, project, source):
        return f"the server may run {file} for any page"
    return None


def _may_run_on_the_server(file: str, project: Path, source: SourceFiles) -> bool:
    if not any(any(project.glob(each)) for each in _SERVER_RENDERED):
        return False
    if any(project.glob("next.config.*")) and any(
        (project / e).is_dir() for e in ("app", "src/app")
    ):
        return not _OF_THE_BROWSER_ALONE.match("\n".join(source.lines(file)[:9]))
    return not file.endswith(_COMPONENTS)


def _content(snapshot: Snapshot, file: str) -> str | None:
    return snapshot[file].content if file in snapshot else None


def _is_an_output(path: Path) -> bool:
    """A baseline or a report, under any name."""
    try:
        with path.open("rb") as file:
            return bool(_OUTPUT_OF_Z1.search(file.read(1000)))
    except OSError:
        return False
