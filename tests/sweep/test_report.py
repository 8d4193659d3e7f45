import shlex
from xml.etree import ElementTree

import pytest

from z1py.contract.coverage import Covered, Crossing
from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem, StateResult
from z1py.contract.sweep_text import for_an_agent
from z1py.core.findings.baseline import Standing
from z1py.core.findings.junit import sweep_junit
from z1py.sweep.report.exhibits import Exhibits
from z1py.sweep.report.page import render_report, repeating_command

NASTY = "\"'><script>alert(1)</script>$(touch x)"
RESULT = StateResult(
    id=NASTY,
    page=NASTY,
    endpoint=f"GET /{NASTY}",
    state="error",
    verdict="crashed",
    **dict.fromkeys(("reason", "shown", "component", "source", "screenshot", "problem"), NASTY),
)
PROBLEM = Problem(
    severity="major", findings=[NASTY], **dict.fromkeys(("id", "title", "fix_at", "remedy"), NASTY)
)
SWEPT = Swept(
    url=NASTY,
    trigger=NASTY,
    allow_writes=False,
    results=[RESULT],
    problems=[PROBLEM],
    findings=1,
    healthy_screenshot=None,
    notes=[NASTY],
)


def no_picture(name):
    raise Z1Error(Code.NOT_FOUND, name)


def test_page_text_stays_text_in_the_report(tmp_path):
    page = render_report(SWEPT, Standing.of(SWEPT), Exhibits(no_picture, tmp_path))

    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page


def test_page_text_stays_one_argument_in_the_command():
    assert shlex.split(repeating_command(SWEPT, PROBLEM)) == [
        *("z1", "sweep", "--only", NASTY, f"--trigger={NASTY}", "--url", NASTY)
    ]


def test_page_text_stays_text_in_junit():
    swept = SWEPT.model_copy(update={"results": [RESULT.model_copy(update={"shown": "\0\uffff<"})]})

    suites = ElementTree.fromstring(sweep_junit(swept, Standing.of(swept)))

    assert NASTY in suites.find(".//failure").get("message")


@pytest.mark.parametrize(("scope", "limit"), [("load", 2000), ("page", 2000), ("app", 4000)])
def test_an_agents_reply_has_the_worst_first_and_counts_the_rest(scope, limit):
    long = {"steps": ["x" * 300], "reason": "y" * 300, "remedy": "z" * 100}
    results = [
        RESULT.model_copy(update=long | {"endpoint": f"GET /{n}", "problem": f"p{n}"})
        for n in range(90)
    ]
    problems = [PROBLEM.model_copy(update={"id": f"p{n}"}) for n in range(90)]
    gaps = [
        Covered(kind=kind, page=f"/{n}", name=f"c{n}", status=status, reason="r" * 200)
        for n in range(50)
        for kind in ("page", "control", "request", "data")
        for status in ("gap", "same")
    ]
    crossings = [
        Crossing(request=f"PUT /{n}", kind="write", reason="r" * 200, page="/", allow="a" * 200)
        for n in range(50)
    ]
    many = {"scope": scope, "results": results, "coverage": gaps, "notes": ["n" * 400] * 9}
    many |= {"sent": crossings, "kept_back": crossings, "problems": problems}

    text = for_an_agent(SWEPT.model_copy(update=many))

    assert len(text) < limit
    assert "[p0]" in text.splitlines()[1]
    assert "more problems" in text


@pytest.mark.parametrize("place", ["../outside.js:1", "{outside}:1", ".env:1", "link.js:1", "\0:1"])
def test_a_report_shows_no_file_but_the_projects_code(tmp_path, place):
    project, outside = tmp_path / "project", tmp_path / "outside.js"
    project.mkdir()
    for file in (outside, project / ".env", project / "own.js"):
        file.write_text("let beds;")
    (project / "link.js").symlink_to(outside)
    exhibits = Exhibits(no_picture, project)

    assert exhibits.source_around("own.js:1") == [(1, "let beds;", True)]
    assert exhibits.source_around(place.format(outside=outside)) == []
