import json

import pytest

from z1py.clients.gate import Gate
from z1py.contract.coverage import NEEDLESS, STOPPED_FIRST, Covered
from z1py.contract.errors import Z1Error
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import LesserFault, Problem, StateResult
from z1py.core.findings.baseline import Standing, parse_baseline

VERSION_1 = """{
  "version": 1,
  "findings": [
    {"page": "/a", "endpoint": "GET /api/a", "state": "error", "verdict": "stuck", "id": "a-stuck"},
    {"page": "/b", "endpoint": "GET /api/b", "state": "error", "verdict": "stuck", "id": "b-stuck"}
  ]
}
"""
VERSION_2 = """{
  "version": 2,
  "findings": [
    {"title": "Bad", "problem": "a", "page": "/a", "endpoint": "GET /api/a", \
"state": "error", "verdict": "stuck", "also": [], "id": "a-stuck"},
    {"title": "Bad", "problem": "b", "page": "/b", "endpoint": "GET /api/b", \
"state": "error", "verdict": "stuck", "also": [], "id": "b-stuck"}
  ],
  "judged": [
    {"sweep": "app /", "page": "/a"},
    {"sweep": "app /", "page": "/a", "request": "GET /api/a"},
    {"sweep": "app /", "page": "/b"},
    {"sweep": "app /", "page": "/b", "request": "GET /api/b"},
    {"sweep": "app /", "page": "/c"},
    {"sweep": "app /", "page": "/c", "request": "GET /api/c"}
  ]
}
"""
# A verdict, and the entry that its request gets in the coverage.
ENTRIES = {
    "unsure": {"status": "gap", "reason": "it is unsure"},
    "skipped": {"status": "gap", "reason": "it fails even now"},
    "late": {"status": "gap", "reason": STOPPED_FIRST},
    "surplus": {"status": "gap", "reason": "it is past the limit", "hindrance": "limit"},
    "ignored": {"status": "judged", "reason": NEEDLESS},
    "elsewhere": {"status": "excluded", "reason": "another shard has it"},
}


def swept(task="app /", unfinished=None, steps=(), **verdicts):
    coverage = [Covered(kind="page", page=f"/{name}", status="judged") for name in verdicts]
    coverage += [
        Covered(
            kind="request",
            page=f"/{name}",
            name=f"GET /api/{name}",
            **ENTRIES.get(verdict, {"status": "judged"}),
        )
        for name, verdict in verdicts.items()
        if verdict
    ]
    results = [
        StateResult(
            id=f"{name}-{verdict}",
            page=f"/{name}",
            endpoint=f"GET /api/{name}",
            problem=name,
            steps=steps,
            state="error",
            verdict=verdict.replace("ignored", "ok"),
            source="src/App.jsx:12",
        )
        for name, verdict in verdicts.items()
        if verdict not in (None, "elsewhere", "late", "surplus")
    ]
    return Swept(
        url="/",
        trigger=None,
        allow_writes=False,
        results=results,
        problems=[
            Problem(
                id=e.problem, severity="major", title="Bad", fix_at=None, remedy="", findings=[e.id]
            )
            for e in results
            if e.is_finding
        ],
        findings=0,
        task=task,
        unfinished=unfinished,
        coverage=coverage,
        healthy_screenshot=None,
    )


def update(path, **verdicts):
    Gate(path, updates_baseline=True).take(swept(**verdicts), None)
    return sorted(each["id"] for each in json.loads(path.read_text())["findings"])


def test_it_is_written_sorted_with_one_finding_on_a_line_and_no_line_number(tmp_path):
    update(tmp_path / "baseline.json", b="stuck", c="ok", a="stuck")

    assert (tmp_path / "baseline.json").read_text() == VERSION_2


@pytest.mark.parametrize(
    ("verdicts", "kept"),
    [
        ({"a": "ok"}, ["b-stuck"]),
        ({"a": "silent"}, ["a-silent", "b-stuck"]),
        ({"a": "unsure", "b": "skipped"}, ["a-stuck", "b-stuck"]),
        ({"a": "ignored"}, ["a-stuck", "b-stuck"]),
        ({}, ["a-stuck", "b-stuck"]),
    ],
)
def test_an_update_drops_what_is_fixed_but_never_what_was_not_judged(tmp_path, verdicts, kept):
    (tmp_path / "baseline.json").write_text(VERSION_1)

    assert update(tmp_path / "baseline.json", **verdicts) == kept


@pytest.mark.parametrize(
    ("run", "lost"),
    [
        ({"c": "ok"}, []),
        ({"c": "elsewhere"}, []),
        ({"c": "skipped"}, ["GET /api/c on /c (it fails even now)"]),
        ({"c": "ignored"}, ["GET /api/c on /c (the page does not show its data)"]),
        ({"c": None}, ["GET /api/c on /c (the page no longer sends it)"]),
        ({}, ["/c (nothing leads to its page)", "GET /api/c on /c (nothing leads to its page)"]),
        ({"task": "page /a"}, []),
    ],
)
def test_a_run_that_judges_less_fails_until_that_is_accepted(tmp_path, run, lost):
    path, now = tmp_path / "baseline.json", swept(a="stuck", b="stuck", **run)
    path.write_text(VERSION_2)
    gate = Gate(path)

    standing, _ = gate.take(now, None)
    Gate(path, updates_baseline=True).take(now, None)

    assert ([str(each) for each in standing.lost], gate.fails(standing)) == (lost, bool(lost))
    assert not gate.fails(gate.take(now, None)[0])
    assert (path.read_text() == VERSION_2) == (not lost and "task" not in run)


@pytest.mark.parametrize(
    ("verdict", "fails"), [("late", False), ("surplus", False), ("ignored", True)]
)
def test_what_a_limit_kept_a_run_from_is_not_blamed_on_the_app(tmp_path, verdict, fails):
    (tmp_path / "baseline.json").write_text(VERSION_2)
    gate = Gate(tmp_path / "baseline.json")
    now = swept(unfinished="It reached its limit.", a="stuck", b="stuck", c=verdict)

    standing, _ = gate.take(now, None)

    assert gate.fails(standing) == fails


def test_an_unfinished_run_writes_no_baseline(tmp_path):
    (tmp_path / "baseline.json").write_text(VERSION_1)

    update(tmp_path / "baseline.json", unfinished="It lost its server.", a="ok")

    assert (tmp_path / "baseline.json").read_text() == VERSION_1


def test_version_1_keeps_its_findings_and_notices_that_one_is_no_longer_judged(tmp_path):
    old = parse_baseline(VERSION_1.encode(), "b.json")
    (tmp_path / "baseline.json").write_text(VERSION_1)

    same, narrower, broken = (
        Standing.of(swept(**run), old)
        for run in ({"a": "stuck", "b": "stuck"}, {"a": "stuck"}, {"a": "stuck", "b": "ignored"})
    )
    update(tmp_path / "baseline.json", a="stuck", b="stuck", c="ok")

    assert (len(same.known), same.new, same.lost, narrower.lost) == (2, [], [], [])
    assert ([each.judged.request for each in broken.lost], broken.fixed) == (["GET /api/b"], [])
    assert (tmp_path / "baseline.json").read_text() == VERSION_2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_read_as_editors_save_it(encoding):
    accepted = parse_baseline(VERSION_1.replace("\n", "\r\n").encode(encoding), "b.json")

    standing = Standing.of(swept(a="stuck", c="blank"), accepted)

    assert [each.id for each in standing.new + standing.known] == ["c", "a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not JSON"),
        (f"<<<<<<< HEAD\n{VERSION_1}", "holds a merge conflict"),
        (VERSION_1.replace('": 1', '": 3'), "has version 3"),
        (VERSION_1.replace('"state"', '"stat"'), "findings.0.stat"),
        ("[]", "no sound baseline"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_as_it_is(tmp_path, text, cause):
    (tmp_path / "baseline.json").write_text(text)

    with pytest.raises(Z1Error, match=cause):
        update(tmp_path / "baseline.json", a="ok")

    assert (tmp_path / "baseline.json").read_text() == text


@pytest.mark.parametrize(("is_still_there", "new"), [(False, 0), (True, 1)])
def test_a_finding_is_known_after_its_control_was_renamed(is_still_there, new):
    before, renamed = (swept(a="stuck", steps=[f'click "{each}"']) for each in ("button", "Add"))
    renamed.results[0].id = renamed.problems[0].findings[0] = "renamed"
    renamed.results += swept(a="ok", steps=['click "button"']).results * is_still_there

    standing = Standing.of(renamed, Standing.of(before).accepted)

    assert (len(standing.new), len(standing.fixed)) == (new, new)


@pytest.mark.parametrize(("text", "new"), [(VERSION_1, []), (VERSION_2, ["a"])])
def test_a_lesser_fault_is_new_unless_the_baseline_is_too_old_to_have_any(text, new):
    now = swept(a="stuck", b="stuck", c="ok")
    now.results[0].also = [LesserFault(verdict="silent", reason="it is silent", severity="minor")]

    standing = Standing.of(now, parse_baseline(text.encode(), "b.json"))

    assert [each.id for each in standing.new] == new
    assert not Gate(fail_on="major").fails(standing)
    assert Gate(fail_on="minor").fails(standing) == bool(new)
    assert Standing.of(now, standing.accepted).new == []
