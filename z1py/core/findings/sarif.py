"""Problems as SARIF 2.1.0, which code hosts show on the lines of a pull request."""

from importlib.metadata import version
from posixpath import join, normpath
from typing import Any
from urllib.parse import quote

from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem, StateResult
from z1py.contract.sweep_text import reach_of
from z1py.core.findings.baseline import Standing

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"

Json = dict[str, Any]


def sarif_log(swept: Swept, standing: Standing, folder: str, anchor: str) -> Json:
    """`folder` leads from the repository's root to the project. A host drops a result with no
    place, so one that has no source line is put at the top of the file `anchor`.

    Accepted problems are left out, because GitHub opens an alert for a suppressed result too.
    """
    found = [(each, swept.findings_of(each)) for each in standing.new]
    rules = {findings[0].verdict: findings[0].remedy for _, findings in found}
    driver = {
        "name": "Z1",
        "version": version("z1py"),
        "rules": [
            {"id": verdict, "shortDescription": {"text": verdict}, "help": {"text": remedy or ""}}
            for verdict, remedy in rules.items()
        ],
    }
    results = [_result(*each, folder, anchor) for each in found]
    gaps = [f"{gap.control or 'the page'} on {gap.page}: {gap.reason}" for gap in swept.not_reached]
    invocation = {
        "executionSuccessful": swept.unfinished is None,
        "toolExecutionNotifications": [{"message": {"text": _plain(gap)}} for gap in gaps],
    }
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(problem: Problem, findings: list[StateResult], folder: str, anchor: str) -> Json:
    file, _, line = (problem.fix_at or "").rpartition(":")
    if not (file and line.isdecimal()):
        file, line = anchor, "1"
    place = {
        "artifactLocation": {
            "uri": quote(normpath(join(folder, file.lstrip("/")))),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {"startLine": max(1, int(line))},
    }
    return {
        "ruleId": findings[0].verdict,
        "level": "warning" if problem.severity == "minor" else "error",
        "baselineState": "new",
        "message": {"text": _plain(f"{problem.title}. {reach_of(findings)}. {problem.remedy}")},
        "locations": [{"physicalLocation": place}],
        # GitHub reads only the second. Left to itself, it takes a line's problems for one alert.
        "partialFingerprints": {
            "z1ProblemId/v1": problem.id,
            "primaryLocationLineHash": problem.id,
        },
        "properties": {"severity": problem.severity, "findings": problem.findings},
    }


def _plain(text: str) -> str:
    """Brackets would make a link of a page's text, and braces a placeholder."""
    return text.translate({ord(each): f"\\{each}" for each in "\\[]"} | {123: "{{", 125: "}}"})
