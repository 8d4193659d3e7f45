"""Runs exported tests as their users would."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.harness.apps import APPS, app_copy
from tests.harness.chromium import quickest_chromium

_TOOLS = Path(__file__).parents[2] / "node_modules"


def playwright(project, *files):
    """Each test's first error, or None. `project` is a copy of tests/apps/playwright."""
    use = {"launchOptions": {"executablePath": quickest_chromium()}}
    settings = {"use": use, "workers": 3, "expect": {"timeout": 2500}, "timeout": 90_000}
    (project / "playwright.config.js").write_text(f"module.exports = {json.dumps(settings)};")
    command = [shutil.which("node"), APPS / "playwright/node_modules/playwright/cli.js", "test"]
    run = subprocess.run(
        [*command, "--reporter=json", *files], cwd=project, capture_output=True, encoding="utf-8"
    )
    report = json.loads(run.stdout)
    assert report["errors"] == []
    results = {s["file"]: s["specs"][0]["tests"][0]["results"][0] for s in report["suites"]}
    return {file: result.get("error") for file, result in results.items()}


def assert_each_fails_at_its_claim(project, errors):
    """And not on its way there."""
    for file, error in errors.items():
        assert error, f"{file} passes"
        lines = (project / file).read_text(encoding="utf-8").splitlines()
        line = lines[error["location"]["line"] - 1]
        assert "expect" in line and "sends the request" not in line, error["message"]


def type_errors(project, *files):
    options = {"strict": True, "noEmit": True, "skipLibCheck": True, "types": ["node"]}
    options |= {"typeRoots": [str(_TOOLS / "@types")], "module": "nodenext"}
    (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": files}))
    command = [shutil.which("tsc", path=_TOOLS / ".bin"), "--project", project]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def outcomes_of(specs):
    """Of tests that fail at their claim and have no type errors, by their files' names."""
    with app_copy(APPS / "playwright") as project:
        for file, text in specs.items():
            (project / file).write_text(text, encoding="utf-8")
        errors = playwright(project, *specs)
        assert_each_fails_at_its_claim(project, {k: v for k, v in errors.items() if v})
        assert type_errors(project, *specs) == ""
        return {file: "fails" if error else "passes" for file, error in errors.items()}
