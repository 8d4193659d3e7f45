"""Names a request whose path does not say what it is."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from z1py.core.builds.next_names import MANIFESTS, name_of_action, name_of_rsc
from z1py.core.rules.conditions import Request
from z1py.core.secrets.redaction import redact_text
from z1py.core.traffic.captures import Capture

ACTION = "Server Action"
MAX_OPERATIONS = 20
MAX_OPERATION_LENGTH = 300

_GRAPHQL_PARAMETER = re.compile(r"[?&](query|operationName|extensions|documentId)=")
_GRAPHQL_FIELD = re.compile(rb'"(query|operationName|variables|extensions)"')


def name_of(headers: Mapping[str, str], project: Path) -> str | None:
    if action := headers.get("next-action"):
        for manifest in MANIFESTS:
            with suppress(OSError):
                if name := name_of_action(action, (project / ".next" / manifest).read_bytes()):
                    return f"{ACTION} {name}"
        return f"{ACTION} {action[:8]}"
    return name_of_rsc(headers) if "rsc" in headers else None


def may_be_graphql(capture: Capture) -> bool:
    """Only a page's own call, whose body is never a stream, so it can be read first."""
    if not (capture.destination == "empty" or (capture.intercepted and not capture.cause)):
        return False
    if capture.method == "POST":
        return "json" in capture.request.header(b"content-type")
    return bool(_GRAPHQL_PARAMETER.search(capture.target))


def note_operations(capture: Capture, request: Request) -> None:
    is_worth_parsing = request.body is None or _GRAPHQL_FIELD.search(request.body)
    if is_worth_parsing and request.is_graphql:
        names = [*dict.fromkeys(request.graphql_names)][:MAX_OPERATIONS]
        capture.operations = tuple(redact_text(each[:MAX_OPERATION_LENGTH]) for each in names)
        capture.changed()


def action_in(name: str | None) -> str | None:
    return name.removeprefix(f"{ACTION} ") if name and name.startswith(ACTION) else None
