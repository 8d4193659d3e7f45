"""What the manual shows is run as it is written, on the demo app."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.apps import TEAM, app_copy, running_app
from tests.harness.manual import DOCS, PAGES, README, blocks, commands
from tests.harness.waiting import free_port
from tests.harness.z1_process import Z1

PAGES_WITH_CALLS = [page for page in PAGES if commands(page, "z1 call")]


@pytest.fixture(scope="module")
def demo():
    with running_app(TEAM) as z1:
        yield z1


@pytest.fixture
def z1(demo):
    demo.reset()
    demo.call("navigate", url="/")
    demo.call("wait", selector="text=Ada", timeout_ms=60_000)
    return demo


@pytest.fixture
def stopped_demo():
    """A copy with no proxy, and a way to run examples in it. A free port stands in for 3001."""
    port = str(free_port())
    with app_copy(TEAM) as project:

        def run(example):
            ports = {"APP_PORT": port, "API_PORT": str(free_port())}
            return shell(example.replace("3001", port), project, ports)

        yield project, run


def shell(line, folder, env=None):
    path = os.pathsep.join([str(Path(Z1).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path} | (env or {})
    return subprocess.run(
        line, shell=True, cwd=folder, env=env, capture_output=True, text=True, check=False
    )


def write_scenarios(project):
    scenario = blocks(DOCS / "scenarios.md", "yaml")[0]
    (project / "scenarios").mkdir()
    (project / "scenarios" / "a.yaml").write_text(scenario)
    (project / "a.yaml").write_text(scenario)


def test_the_readmes_sweep_prints_what_is_shown(z1):
    [example] = blocks(README, "console")
    command, _, shown = example.partition("\n")

    printed = shell(command.removeprefix("$ "), z1.project).stdout

    assert re.sub(r"\(\d+ s\)", "", printed) == re.sub(r"\(\d+ s\)", "", shown)


@pytest.mark.parametrize("page", PAGES_WITH_CALLS, ids=lambda page: page.name)
def test_the_calls_of_a_page_work_in_their_order(z1, page):
    for line in commands(page, "z1 call"):
        run = shell(line, z1.project)

        assert run.returncode == 0, f"{line}\n{run.stderr}"


@pytest.mark.parametrize("line", commands(DOCS / "sweep.md"))
def test_a_shown_sweep_reaches_its_verdicts(z1, line):
    run = shell(line, z1.project)

    assert re.match(r"(\d+|No) problems? in \d+ states?", run.stdout), run.stdout + run.stderr


def test_the_shown_scenario_passes_on_the_running_proxy(z1):
    write_scenarios(z1.project)

    run = shell(commands(DOCS / "scenarios.md")[0], z1.project)

    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("line", commands(DOCS / "scenarios.md", "z1 run")[1:])
def test_the_shown_scenario_passes_on_a_proxy_of_its_own(stopped_demo, line):
    project, run = stopped_demo
    write_scenarios(project)

    result = run(line)

    assert result.returncode == 0, result.stdout + result.stderr


def test_the_python_client_example_runs(stopped_demo):
    _, run = stopped_demo
    example = blocks(DOCS / "python.md", "python")[0]

    result = run(f"{sys.executable} - <<'END'\n{example}END")

    assert result.returncode == 0, result.stderr


def test_the_pytest_example_passes(stopped_demo):
    project, run = stopped_demo
    (project / "pytest.ini").write_text(blocks(DOCS / "python.md", "ini")[0])
    (project / "test_example.py").write_text(blocks(DOCS / "python.md", "python")[1])

    result = run(f"{sys.executable} -m pytest")

    assert "1 passed" in result.stdout, result.stdout


def test_the_shown_setup_writes_its_file(stopped_demo):
    project, run = stopped_demo

    run(commands(DOCS / "agents.md")[0])

    assert "z1" in (project / ".cursor" / "mcp.json").read_text()
