"""The plugin's skill is the one source of Z1's workflows. Each of its sections is an MCP prompt."""

import re
from dataclasses import dataclass
from pathlib import Path

SKILL = Path(__file__).parent / "plugin" / "skills" / "z1" / "SKILL.md"
_HEADING = re.compile(r"^## (\w+): (.+)\n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Workflow:
    purpose: str
    basics: str  # What the skill says before its sections.
    steps: str

    def prompt(self, subject: str) -> str:
        focus = f" Look at: {subject.strip()}" if subject.strip() else ""
        return f"{self.purpose}, using Z1.{focus}\n\n{self.basics}\n\n{self.steps}"


def skill_text() -> str:
    return SKILL.read_text("utf-8")


def workflows() -> dict[str, Workflow]:
    _, _front_matter, body = skill_text().split("---\n", 2)
    basics, *parts = map(str.strip, _HEADING.split(body))
    sections = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return {name: Workflow(purpose, basics, steps) for name, purpose, steps in sections}
