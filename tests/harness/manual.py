"""The examples in the README and docs/."""

import re

from tests.harness.apps import ROOT

README = ROOT / "README.md"
DOCS = ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page, starting="z1 "):
    lines = (line for block in blocks(page, "(?:sh|console)") for line in block.splitlines())
    return [line for each in lines if (line := each.removeprefix("$ ")).startswith(starting)]
