"""Runs one scenario, and gathers what explains a failure."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from z1py.clients.expecting import expect_value
from z1py.clients.gate import Gate
from z1py.clients.scenarios.baselines import Baselines
from z1py.clients.scenarios.reading import Scenario, Step
from z1py.clients.slate import Evidence, Slate
from z1py.contract.errors import Code, Z1Error
from z1py.contract.expectations import ExpectScreenshot, ExpectValue, SweepStep
from z1py.contract.sweep import Sweep, Swept
from z1py.contract.text import compact_json, one_line
from z1py.core.findings.baseline import Standing
from z1py.core.secrets.redaction import redact_value


@dataclass(frozen=True)
class Failure:
    code: str
    place: str  # File, line and step.
    message: str
    details: list[str]
    screenshot: Path | None

    def lines(self) -> list[str]:
        return [self.place, *self.message.splitlines(), *self.details]


@dataclass
class Outcome:
    scenario: Scenario
    seconds: float = 0
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)

    def add(self, failure: Failure) -> None:
        first = self.failure
        self.failure = replace(first, details=first.details + failure.lines()) if first else failure


@dataclass(frozen=True)
class Options:
    artifacts: Path  # For the files that explain a failure.
    update_screenshots: bool = False
    baseline: Path | None = None  # For sweeps that name none.
    update_baseline: bool = False


def take_steps(scenario: Scenario, slate: Slate, options: Options) -> Outcome:
    """A sweep's findings fail the scenario, but do not stop it."""
    outcome, started = Outcome(scenario), time.monotonic()
    baselines = Baselines(scenario.path, options.artifacts, options.update_screenshots)
    for step in scenario.steps:
        try:
            if isinstance(step.parsed, SweepStep):
                _sweep(outcome, step, step.parsed, slate, options)
            elif note := _take(step, slate, baselines):
                outcome.notes.append(note)
        except Z1Error as error:
            outcome.add(_failure(scenario, step, error, slate, options.artifacts))
            break
    outcome.seconds = time.monotonic() - started
    return outcome


def _take(step: Step, slate: Slate, baselines: Baselines) -> str | None:
    if isinstance(step.parsed, ExpectScreenshot):
        return baselines.check(slate, step.parsed)
    if isinstance(step.parsed, ExpectValue):
        expect_value(slate.call, step.parsed)
        return None
    slate.call("z1_wait" if step.name == "expect" else f"z1_{step.name}", step.arguments)
    return None


def _sweep(outcome: Outcome, step: Step, asked: SweepStep, slate: Slate, options: Options) -> None:
    scenario = outcome.scenario
    folder, hide = scenario.path.parent, scenario.variables.hide
    baseline = folder / asked.baseline if asked.baseline else options.baseline
    gate = Gate(baseline, options.update_baseline and baseline is not None)
    accepted = gate.accepted()
    arguments = {name: v for name, v in step.arguments.items() if name in Sweep.model_fields}
    swept = Swept.model_validate(slate.call("z1_sweep", arguments).value)
    is_failing = gate.fails(Standing.of(swept, accepted)) or swept.unfinished
    own_report = options.artifacts / f"sweep-{step.line}.html" if is_failing else None
    gate = replace(gate, report=folder / asked.report if asked.report else own_report)
    standing, written = gate.take(swept, slate.call)
    outcome.notes += [f"wrote {path}" for path in written]
    if is_failing:
        code = "findings" if gate.fails(standing) and not swept.lost else Code.NOT_REACHED
        outcome.add(
            Failure(code, _place_of(scenario, step), hide(gate.text(swept, standing)), [], None)
        )


def _place_of(scenario: Scenario, step: Step) -> str:
    shown = step.arguments | (
        {"steps": "…"} if "steps" in step.arguments else {}
    )  # They may type a secret.
    arguments = one_line(scenario.variables.hide(compact_json(redact_value(shown))), 300)
    return f"{scenario.path}:{step.line}: {step.name} {arguments}"


def _failure(
    scenario: Scenario, step: Step, error: Z1Error, slate: Slate, artifacts: Path
) -> Failure:
    hide, evidence = scenario.variables.hide, slate.evidence(artifacts / "failure.png")
    return Failure(
        code=error.code,
        place=_place_of(scenario, step),
        message=hide(str(error)),
        details=Evidence([*map(hide, evidence.records)], evidence.screenshot).lines(),
        screenshot=evidence.screenshot,
    )
