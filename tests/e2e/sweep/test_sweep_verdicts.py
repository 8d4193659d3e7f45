"""The pages whose verdicts depend on how a visit waits. tests/sweep/test_verdicts.py has all."""

import pytest

from tests.harness.apps import APPS, running_app
from tests.harness.verdicts import CASES, STATES, STUCK

LIVE = [
    *("correct/Restless", "correct/Toast", "correct/Alert", "correct/Dependent", "correct/Xhr"),
    *("correct/LateSpinner", "correct/SlowToShow", "correct/AsksAsItLeaves", "correct/Polling"),
    *("correct/RedirectsSlowly", "correct/LeavesOnError", "correct/SignsInOnEveryLoad"),
    *("correct/ReloadsInAWhile", "libraries/TanStack", "libraries/SwrForever"),
    *("faulty/ReloadsForever", "faulty/SwallowedAndRestless", "faulty/SwallowedAfterRetrying"),
    *("faulty/OnlyStatusChecked", "faulty/GreetsUndefined"),
]


@pytest.fixture(scope="module")
def z1():
    with running_app(APPS / "vite-react19", APPS / "sweep") as z1:
        yield z1


def not_ok(results):
    return {each["state"]: each["verdict"] for each in results if each["verdict"] != "ok"}


@pytest.mark.parametrize("case", LIVE)
def test_each_state_gets_its_verdict(z1, case):
    reply = z1.call("sweep", url=f"/{case}", timeout_ms=60_000)

    results = reply.value["results"]
    usual = [each for each in results if each["state"] in STATES]
    assert len(usual) == len(STATES) * (2 if case == "correct/Dependent" else 1), reply.text
    assert not_ok(results) == CASES[case], reply.text
    assert len(reply.text) <= 2000


def test_a_dependent_request_is_swept_under_one_name_for_every_id(z1):
    results = z1.value("sweep", url="/faulty/DependentForever", match="/api/users/:id")["results"]

    assert {each["endpoint"] for each in results} == {"GET /api/users/:id/posts"}
    assert not_ok(results) == STUCK


def test_a_crash_is_placed_at_the_line_that_threw(z1):
    lines = (APPS / "sweep/src/faulty.jsx").read_text().splitlines()
    line = next(at for at, text in enumerate(lines, 1) if "reads the first" in text)

    [result] = z1.value("sweep", url="/faulty/FirstOfNone", states=["empty"])["results"]

    assert (result["component"], result["source"]) == ("FirstOfNone", f"src/faulty.jsx:{line}")
    assert "Cannot read properties of undefined" in result["reason"]


def test_react_18_rethrows_what_a_boundary_caught_and_that_is_no_crash():
    with running_app(APPS / "vite-react18", APPS / "sweep") as z1:

        def verdict(case):
            return z1.value("sweep", url=case, states=["error"])["results"][0]["verdict"]

        assert verdict("/correct/ErrorBoundary") == "ok"
        assert verdict("/faulty/ErrorWithoutBoundary") == "blank"
        assert verdict("/faulty/NoCatch") == "crashed"
