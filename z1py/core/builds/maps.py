"""Finds source maps and evaluated modules in what dev servers send."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

_MAP_COMMENT = "//# sourceMappingURL="
_IGNORE_LISTS = ("ignoreList", "x_google_ignoreList")
_EVAL_CALL = re.compile(r'\beval\((?:__webpack_require__\.ts\()?(?=")')


def split_off_map(code: str) -> tuple[str, str | None]:
    """The code without its map comment, and the URL in that comment."""
    before, comment, after = code.rpartition(f"\n{_MAP_COMMENT}")
    url = after.split(maxsplit=1)[:1]
    return (before, url[0]) if comment and url else (code, None)


def with_project_files(source_map: str, script_path: str, name: Callable[[str], str]) -> str:
    """The map, with `name` applied to each of its sources, and one list of ignored ones."""

    def rename(section: dict[str, Any]) -> None:
        root = section.pop("sourceRoot", None) or ""
        sources = (posixpath.join(root, source or "") for source in section.get("sources", ()))
        section["sources"] = [name(_resolved(source, script_path)) for source in sources]
        # Vite fills in the older field, and may leave the standard one empty beside it.
        ignored = (section.pop(field, None) or () for field in _IGNORE_LISTS)
        section["ignoreList"] = sorted(set().union(*ignored))
        # Most of a bundle's map is the text of its libraries, in which no line is ever named.
        texts = zip(section["sources"], section.get("sourcesContent") or (), strict=False)
        section["sourcesContent"] = [None if "node_modules" in e else text for e, text in texts]
        for inner in section.get("sections", ()):
            rename(inner["map"])

    parsed = json.loads(source_map)
    rename(parsed)
    return json.dumps(parsed)


def evaluated_module(bundle: str, url: str) -> str | None:
    """The code that webpack's `eval` devtools run under this URL."""
    named_at = bundle.find(f"sourceURL={url}\\n")
    call = _EVAL_CALL.search(bundle, bundle.rfind("\n", 0, named_at) + 1, max(named_at, 0))
    if call is None:
        return None
    return str(json.JSONDecoder(strict=False).raw_decode(bundle, call.end())[0])


def _resolved(source: str, script_path: str) -> str:
    if ":/" in source or source.startswith(("/", "[")):
        return source
    return posixpath.join(posixpath.dirname(unquote(script_path)), source)
