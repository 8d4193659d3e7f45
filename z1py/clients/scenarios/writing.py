"""A recording as a scenario file."""

import json
import sys
from typing import Any

import yaml

from z1py.clients.scenarios.schema import VERSION
from z1py.contract.exports import RecordedStep, Recording
from z1py.contract.text import one_line


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        """Quoted unless it is a simple word or path, so that no reader can take it for more."""
        is_simple = text.isascii() and (text.isidentifier() or text[:1] == "/")
        style = None if is_simple else "'" if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_json(name: str, recording: Recording) -> str:
    steps = [{step.name: step.arguments} for step in recording.steps if not step.gap]
    return json.dumps({"version": VERSION, "name": name, "steps": steps}, indent=2) + "\n"


def as_yaml(name: str, recording: Recording) -> str:
    lines = [f"version: {VERSION}", f"name: {json.dumps(name, ensure_ascii=False)}", "steps:"]
    if recording.variables:
        lines.insert(0, f"# Set {', '.join(recording.variables)} in the environment.")
    return "\n".join([*lines, *map(_line, recording.steps)]) + "\n"


def _line(step: RecordedStep) -> str:
    line = f"- {step.name}: {_inline(step.arguments)}"
    return f"  # Left out, because {step.gap}: {one_line(line, 400)}" if step.gap else f"  {line}"


def _inline(arguments: dict[str, Any]) -> str:
    return yaml.dump(
        arguments,
        Dumper=_Dumper,
        width=sys.maxsize,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
    ).strip()
