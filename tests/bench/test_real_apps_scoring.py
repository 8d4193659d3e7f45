import pytest

from scripts.bench.real_apps.manifest import KnownRequest, Label, Regression
from scripts.bench.real_apps.running import Run
from scripts.bench.real_apps.scoring import count_problems, count_requests, is_caught
from z1py.contract.coverage import Covered
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem, StateResult

REGRESSION = Regression(patch="", what="", page="/beds/7", request="PUT /api/beds/:id")


def finding(name, page="/", endpoint="GET /api/news"):
    return StateResult(id=name, page=page, endpoint=endpoint, state="error", verdict="stuck")


def swept(*results, **statuses):
    coverage = [
        Covered(kind="request", page="/", name=name, status=status)
        for status, names in statuses.items()
        for name in names
    ]
    usual = {"url": "/", "trigger": None, "allow_writes": False, "healthy_screenshot": None}
    return Swept(results=list(results), findings=len(results), coverage=coverage, **usual)


def run(*results, exit_code=1, messages=""):
    usual = {"z1": "", "seconds": 0, "processor_seconds": 0, "has_changed_data": False}
    return Run(exit_code=exit_code, swept=swept(*results).model_dump(), messages=messages, **usual)


def test_a_request_counts_for_the_closest_one_of_the_manifest_alone():
    names = ("GET /api/posts/:id", "GET /api/posts/feed", "GET /api/tags/:id", "PUT /api/posts/:id")
    result = swept(judged=["GET /api/posts/feed", "GET /api/tags/fern"], gap=["PUT /api/posts/:id"])

    counts = count_requests([KnownRequest(match=each) for each in names], result)

    assert counts == {"judged": 2, "listed": 1, "unlisted": 1}


def test_only_a_real_finding_inside_the_lines_of_its_fix_names_the_place():
    real = Label(findings=[], label="real", cause="one", fix_at=["src/a.js:10-20"])
    labels = {"a": real, "b": real, "c": real.model_copy(update={"label": "minor"})}
    places = {"a": "src/a.js:20", "b": "src/a.js:21", "c": "src/a.js:15", "d": None}

    problems = [
        Problem(id=name, severity="minor", title="", fix_at=place, remedy="", findings=[name])
        for name, place in places.items()
    ]

    counts = count_problems(labels, swept().model_copy(update={"problems": problems}))

    assert counts == {"real": 2, "minor": 1, "unlabelled": 1, "causes": 1, "placed": 1}


@pytest.mark.parametrize(
    ("patched", "caught"),
    [
        (run(finding("new", endpoint="PUT /api/beds/:id")), True),
        (run(finding("new", page="/beds/:id")), True),
        (run(messages="note: no longer judged: PUT /api/beds/:id on /x (it is unsure)"), True),
        (run(finding("new")), False),
        (run(finding("comes and goes", page="/beds/:id")), False),
        (run(finding("new", page="/beds/:id"), exit_code=3), False),
    ],
)
def test_a_regression_is_caught_only_by_a_gate_that_is_red_for_it(patched, caught):
    assert is_caught(REGRESSION, patched, [run(), run(finding("comes and goes"))]) is caught
