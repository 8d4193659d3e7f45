import re
import shlex

import click
import pytest

from scripts import commands_reference, states_reference, tools_reference
from tests.harness.manual import PAGES, commands
from z1py.cli.main import z1


@pytest.mark.parametrize("script", [commands_reference, states_reference, tools_reference])
def test_a_generated_reference_is_current(script):
    assert script.REFERENCE.read_text() == script.reference(), f"run {script.__file__}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_name_a_heading(page):
    def anchors(file):
        headings = re.findall(r"^#+ (.+)", (page.parent / (file or page.name)).read_text(), re.M)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    links = re.findall(r"\]\(([\w/.]*)#([\w-]+)\)", page.read_text())

    assert [(file, anchor) for file, anchor in links if anchor not in anchors(file)] == []


@pytest.mark.parametrize("line", sorted({line for page in PAGES for line in commands(page)}))
def test_a_shown_command_has_only_flags_that_exist(line):
    _, name, *arguments = shlex.split(line, comments=True)
    command = z1.get_command(click.Context(z1), name)

    # The parser raises for a flag that it does not know.
    _, left_over, _ = command.make_parser(click.Context(command)).parse_args(arguments)

    assert left_over == []
