"""The findings of a project's latest sweeps, so that one can be repeated or exported later."""

import json
import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from z1py.contract.errors import Code, Z1Error
from z1py.contract.findings import FixedReply, KeptFinding, Proof
from z1py.contract.model import Model
from z1py.contract.sweep_results import worst_first
from z1py.contract.text import one_line
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.state import PRIVATE_FILE, PRIVATE_FOLDER, state_path

log = logging.getLogger(__name__)

MAX_FINDINGS = 2000
_NAME = "findings-2.json"  # Another version has another file, so that none overwrites another's.
_VERSION_1 = "findings-1.json"
# Version 1 does not hold the forced reply. These are the ones that it has forced.
_REPLIES_OF_1 = {
    "error": (500, '{"error":"Internal Server Error"}'),
    "malformed": (200, '{"data": [{"id": 1, "name": "'),
    "unauthorized": (401, '{"error":"Unauthorized"}'),
}
_GRAPHQL_ERROR_OF_1 = (200, '{"data":null,"errors":[{"message":"Internal Server Error"}]}')


class _File(Model):
    version: Literal[2] = 2
    findings: list[KeptFinding]


def kept_findings(project: Path, environ: Mapping[str, str] = os.environ) -> dict[str, KeptFinding]:
    """By id, oldest first. A sweep finds them again, so an unreadable file counts as none."""
    folder = state_path(project, environ)
    try:
        if (folder / _NAME).exists():
            findings = _File.model_validate_json((folder / _NAME).read_bytes()).findings
        else:
            findings = list(
                map(_from_1, json.loads((folder / _VERSION_1).read_bytes())["findings"])
            )
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError) as error:
        log.debug("no kept findings: %s", error)
        return {}
    return {each.result.id: each for each in findings}


def _from_1(stored: dict[str, Any]) -> KeptFinding:
    fields = {"moves" if name == "way" else name: value for name, value in dict(stored).items()}
    fields.pop("success", None)
    kept = KeptFinding.model_validate(fields | {"proof": _proof_from_1(stored)})
    reply = _REPLIES_OF_1.get(kept.result.state)
    if kept.is_graphql and kept.result.state == "error":
        reply = _GRAPHQL_ERROR_OF_1
    kept.reply = FixedReply(status=reply[0], body=reply[1]) if reply else None
    return kept


def _proof_from_1(stored: dict[str, Any]) -> Proof:
    proof, result = stored["proof"], stored["result"]
    renamed = {
        "news": "waiting_sign" if result["state"] == "loading" else "message",
        "text_gone": "never_shown" if result["verdict"] == "garbled" else "gone",
    }
    expects = renamed.get(proof["expects"], proof["expects"])
    element = re.match(r"[\w.#-]*", result.get("shown") or "")
    selector = element[0] if element and expects == "gone" else ""
    return Proof.model_validate(
        {"expects": expects, "text": proof.get("text", ""), "selector": selector}
    )


def findings_named(project: Path, given: str) -> list[KeptFinding]:
    """The one of that id, or all of that problem, worst first."""
    kept, wanted = kept_findings(project), given.strip("[] ").lower()
    results = [e.result for e in kept.values() if wanted in (e.result.id, e.result.problem)]
    return [kept[each.id] for each in worst_first(results)]


def find_findings(project: Path | None, given: str) -> list[KeptFinding]:
    """Without a project, in that of the working folder or of one above it."""
    for folder in [project] if project else (Path.cwd(), *Path.cwd().parents):
        if kept := findings_named(folder, given):
            return kept
    cause = f"no sweep of this project on this machine has found {one_line(given, 40)}"
    raise Z1Error(Code.NOT_FOUND, cause, "Run z1 sweep here, and give an id that it prints.")


def keep_findings(
    project: Path,
    findings: Iterable[KeptFinding],
    environ: Mapping[str, str] = os.environ,
    *,
    are_whole: bool = False,
) -> None:
    """If their problems `are_whole`, older findings no longer belong to those."""
    if not (new := {each.result.id: each for each in findings}):
        return
    old = [each for key, each in kept_findings(project, environ).items() if key not in new]
    problems = {each.result.problem for each in new.values() if are_whole}
    for each in old:
        each.result.problem = None if each.result.problem in problems else each.result.problem
    content = _File(findings=[*old, *new.values()][-MAX_FINDINGS:]).model_dump_json()
    folder = state_path(project, environ)
    try:
        folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        write_atomically(folder / _NAME, content.encode(), PRIVATE_FILE)
    except OSError as error:  # The sweep's result is worth having without this.
        log.warning("findings could not be kept in %s: %s", folder, error.strerror)
