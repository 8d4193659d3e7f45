import re
import shlex

import click
import pytest

from scripts import commands_reference, limits_reference, states_reference, tools_reference
from tests.harness.manual import PAGES, commands
from z1py.cli.main import z1


@pytest.mark.parametrize(
    "script", [commands_reference, limits_reference, states_reference, tools_reference]
)
def test_a_generated_reference_is_current(script):
    assert script.REFERENCE.read_text() == script.reference(), f"run {script.__file__}"


def test_no_limit_is_typed_by_hand():
    prose = limits_reference.PLACEHOLDER.sub("", limits_reference.TEXT)

    assert re.findall(r"\b\d+|[{}]", prose) == []


@pytest.mark.parametrize("source", ["MAX = 8 * OTHER", "MAX = 8 + 1", "MAX = 1\nMAX = 2", ""])
def test_a_limit_that_cannot_be_read_is_not_guessed(source):
    with pytest.raises(LookupError):
        limits_reference.constant(source, "MAX")


def test_each_route_of_the_chat_is_explained():
    assert "|  |" not in commands_reference.management_api()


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
