import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from tests.harness.apps import ROOT
from z1py.clients.scenarios.reading import read_scenario, read_scenarios
from z1py.clients.scenarios.schema import scenario_schema
from z1py.contract.errors import Z1Error

HEAD = "version: 1\nsteps:\n"
EXAMPLES = sorted((ROOT / "examples" / "scenarios").glob("*.yaml"))


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="s.yaml", **environ):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(step.name, step.arguments) for step in read_scenario(Path(name), environ).steps]

    return read


@pytest.mark.parametrize(
    "typed",
    ["no", "Yes", "off", "007", "0x1F", "1_000", "1.50", "1e3", "12:30", "2026-01-31", "+49", "42"],
)
def test_what_is_typed_into_a_field_stays_as_it_was_written(read, typed):
    steps = f"- fill: {{selector: a, value: {typed}}}\n- fill: {{fields: {{a: {typed}}}}}"
    (_, one), (_, several) = read(HEAD + steps)
    assert one["value"] == several["fields"]["a"] == typed


def test_free_values_are_typed_as_in_json_and_are_otherwise_text(read):
    step = "- expect: {eval: x, equals: [1.50, -2, true, False, null, no, 007, 2026-01-31, '3']}"
    [(_, arguments)] = read(HEAD + step)
    assert json.dumps(arguments["equals"]) == json.dumps(
        [1.5, -2, True, False, None, "no", "007", "2026-01-31", "3"]
    )


def test_steps_have_short_forms(read):
    steps = "- navigate: /a\n- reload\n- release:\n- z1_click: '#b'\n- expect: text=Hi # greeting"
    assert read(HEAD + steps) == [
        ("navigate", {"url": "/a"}),
        ("reload", {}),
        ("release", {}),
        ("click", {"selector": "#b"}),
        ("expect", {"selector": "text=Hi"}),
    ]


@pytest.mark.parametrize(
    ("steps", "line", "said"),
    [
        ("- click:\n    selector: #save", 4, "reads '#save' as a comment"),
        ("- click: #save", 3, "reads '#save' as a comment"),
        ("- click:\n    selector: form #save", 4, "reads '#save' as a comment"),
        ("- fill:\n    selector: a\n    value: Room #4", 5, "reads '#4' as a comment"),
        ("- click: {selector: #save}\n- reload", 3, "in quotes"),
        ("- click:\n    selector: [disabled]", 4, "as a list or a mapping"),
        ('- click: {selector: role=button[name="Save"]}', 3, "in quotes"),
        ("- inject:\n    match: * /api", 4, "in quotes"),
        ("- fill: {selector: a, value: Hello, world}", 3, "If a comma split a value"),
        ("- fill: {selector: a, value: !important x}", 3, "as a tag"),
        ("- reload\n- clik: a", 4, "no step 'clik'. Did you mean click?"),
        ("- stop", 3, "no step 'stop'"),
        ("- click:\n    nth: 1\n    selecter: a", 5, "did you mean 'selector'?"),
        ("- click:\n    selector: a\n    selector: b", 5, "given twice, first on line 4"),
        ("- click: a\n  expect: b", 4, "'expect' is a second"),
        ("- click: '@e12'", 3, "a ref from one snapshot"),
        ("- inject: {match: /a, action: delay, params: {sm: 1}}", 3, "params of delay"),
        ("- inject: {match: GTE /a, action: hold}", 3, "did you mean GET?"),
        ("- expect: {eval: x}", 3, "'equals' is required"),
        ("- expect: {screenshot: a, max_diff: 5}", 3, "max_diff should be less than 1"),
        ("- navigate: ${env:MISSING}", 3, "the variable MISSING is not set"),
        ("- reload\nnmae: x", 4, "unknown key 'nmae'. Did you mean name?"),
        ("- reload\n---\nversion: 1", 4, "one scenario in each file"),
        ("\t- reload", 3, "not tabs"),
        ("- expect: {eval: x, equals: &a [*a]}", 3, "over the limit"),
        ("- expect: {eval: x, equals: {<<: {a: 1}}}", 3, "merge keys"),
        ("  []", 3, "at least one step"),
    ],
)
def test_a_mistake_is_refused_with_file_line_and_reason(read, steps, line, said):
    with pytest.raises(Z1Error) as raised:
        read(HEAD + steps)
    assert str(raised.value).startswith(f"invalid_file: s.yaml:{line}: ")
    assert said in str(raised.value)


def test_a_newer_version_is_refused_before_its_unknown_keys(read):
    with pytest.raises(Z1Error, match=r"s\.yaml:2: this has version 2, and Z1 reads 1. Update Z1"):
        read("matrix: []\nversion: 2\nsteps: [reload]")


@pytest.mark.parametrize("content", ["", "# only a comment", "- reload", "steps: [reload]"])
def test_a_file_that_is_no_scenario_is_told_the_shape_of_one(read, content):
    with pytest.raises(Z1Error, match=r"s\.yaml:1: .* has `version: 1`"):
        read(content)


def test_placeholders_come_from_the_environment_and_template_literals_stay(read):
    step = "- eval: '`${a}` + ${env:WORD} + $${env:WORD}'"
    assert read(HEAD + step, WORD="x") == [("eval", {"code": "`${a}` + x + ${env:WORD}"})]


def test_json_with_tabs_and_escaped_emoji_is_read_as_json_reads_it(read):
    arguments = {"selector": "#a", "value": "é 😀 \t/"}
    content = json.dumps({"version": 1, "steps": [{"fill": arguments}]}, indent="\t")
    assert read(content, "s.json") == [("fill", arguments)]


def test_a_folder_gives_its_scenarios_in_order_and_every_invalid_file_is_named(tmp_path):
    for name in ("b.yml", "a.yaml", "deep/c.YAML", "node_modules/x.yaml", ".hidden.yaml", "n.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(HEAD + "- reload")
    found = read_scenarios([tmp_path, tmp_path / "a.yaml"], {})
    assert [scenario.name for scenario in found] == ["a", "b", "c"]
    for name in ("a.yaml", "b.yml"):
        (tmp_path / name).write_text(HEAD + "- nothing")
    with pytest.raises(Z1Error, match=r"a\.yaml:3") as raised:
        read_scenarios([tmp_path], {})
    assert "b.yml:3" in raised.value.notices[0]


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs" / "scenario.schema.json").read_text())
    remedy = "run: python -m z1py.clients.scenarios.schema > docs/scenario.schema.json"
    assert published == scenario_schema(), remedy


def test_the_schema_accepts_the_examples_and_refuses_mistakes():
    jsonschema.Draft7Validator.check_schema(scenario_schema())
    validator = jsonschema.Draft7Validator(scenario_schema())
    assert EXAMPLES
    for example in EXAMPLES:
        validator.validate(yaml.safe_load(example.read_text()))
    delay = {"match": "/a", "action": "delay", "params": {"sm": 1}}
    for step in ({"clik": "a"}, {"click": {"selecter": "a"}}, {"inject": delay}, "click"):
        assert not validator.is_valid({"version": 1, "steps": [step]})
