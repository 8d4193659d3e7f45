"""The server gets what the form shows, also after the server has changed the tool's schema."""

import json
from itertools import count
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from tests.harness.schemas import changed_schema, object_of, random_schema
from tests.harness.workbench import MIRROR, bench_on

STRING, NUMBER, NULL = {"type": "string"}, {"type": "number"}, {"type": "null"}
PAIRS = 100


class Mirror:
    def __init__(self, bench, folder):
        self.bench, self._folder = bench, folder
        self._versions = count()

    def list(self, schemas):
        version = f"version {next(self._versions)}"
        tools = [{"name": n, "description": version, "inputSchema": s} for n, s in schemas.items()]
        (self._folder / "tools.json").write_text(json.dumps(tools))
        self.bench.page.evaluate("dispatchEvent(new Event('focus'))")
        self.bench.tab("Tools", self.bench.list)
        expect(self.bench.list.locator(".row-detail").first).to_have_text(version)

    def offer(self, **members):
        """Changes the one tool, and keeps what its form holds."""
        self.list({"tool": object_of(members, required=[n for n in members if n != "optional"])})
        self.bench.choose("tool")

    def start(self, **members):
        self.offer(**members)
        self.bench.press("Reset")

    def received(self, send=None):
        """Presses Call, unless `send` does that another way."""
        reply = self.bench.response.locator("pre")
        earlier = reply.element_handles()
        send() if send else self.bench.press("Call")
        for gone in earlier:
            gone.wait_for_element_state("hidden")
        return json.loads(reply.inner_text())

    def calls(self):
        self.bench.tab("History", self.bench.list)
        return self.bench.list.locator(".row").count()


@pytest.fixture(scope="module")
def mirror(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    (folder / "tools.json").write_text("[]")
    with bench_on(chromium, MIRROR, folder) as bench:
        expect(bench.status).to_have_text("Connected")
        yield Mirror(bench, folder)


@pytest.fixture
def bench(mirror):
    return mirror.bench


def model(title, *names):
    return object_of(dict.fromkeys(names, STRING)) | {"title": title}


def box(bench, path):
    return bench.field(path).locator("textarea")


def test_a_union_keeps_its_branch_while_others_come_and_members_go(mirror, bench):
    cash, bank = model("Cash", "currency"), model("Bank", "iban", "memo")
    mirror.start(pay={"anyOf": [model("Card", "number", "memo"), bank]})
    bench.fill({"pay.number": "4242", "pay.memo": "tea"})
    mirror.offer(pay={"anyOf": [cash, model("Card", "number"), bank]})
    expect(box(bench, "pay.number")).to_have_value("4242")
    assert mirror.received() == {"pay": {"number": "4242"}}

    mirror.offer(pay={"anyOf": [cash, bank]})
    expect(box(bench, "pay.memo")).to_have_value("tea")
    assert mirror.received() == {"pay": {"memo": "tea"}}


def test_what_a_new_schema_cannot_show_neither_is_sent_nor_blocks_the_call(mirror, bench):
    def members(colours, length):
        return {
            "colours": {"type": "array", "uniqueItems": True, "items": {"enum": colours}},
            "optional": {"enum": colours},
            "point": {"type": "array", "prefixItems": [NUMBER] * length},
        }

    mirror.start(**members(["red", "blue"], 3))
    bench.fill({"optional": "red", "point.0": "1", "point.1": "2", "point.2": "3"})
    for colour in ("red", "blue"):
        bench.request.get_by_role("checkbox", name=colour).check()
    mirror.offer(**members(["blue", "green"], 2))
    assert mirror.received() == {"colours": ["blue"], "point": [1, 2]}


def test_a_new_default_is_shown_and_sent_and_null_can_still_be(mirror, bench):
    mirror.start(optional={"anyOf": [NUMBER, NULL], "default": None}, note=STRING)
    bench.fill({"note": "n"})
    mirror.offer(optional={"anyOf": [NUMBER, NULL], "default": 5}, note=STRING)
    expect(box(bench, "optional")).to_have_value("5")
    assert mirror.received() == {"optional": 5, "note": "n"}
    bench.branch("optional", "null")
    assert mirror.received() == {"optional": None, "note": "n"}
    bench.press("Leave out optional")
    assert mirror.received() == {"note": "n"}


def test_a_number_that_may_be_null_keeps_its_box_through_every_key(mirror, bench):
    mirror.start(n={"anyOf": [NUMBER, NULL]})
    box(bench, "n").focus()
    for key in ("1", "Backspace", "-", ".", "5"):
        bench.page.keyboard.press(key)
    assert mirror.received() == {"n": -0.5}


def test_a_key_is_sent_as_it_stands_and_never_twice(mirror, bench):
    mirror.start(env={"type": "object", "additionalProperties": STRING})
    bench.press("Add entry")
    key = bench.request.get_by_label("Key", exact=True).last
    key.fill("HOME")
    assert mirror.received(lambda: key.press("Control+Enter")) == {"env": {"HOME": ""}}
    bench.press("Add entry")
    key.fill("HOME")
    bench.press("Call")
    expect(bench.request.get_by_label("Invalid arguments")).to_contain_text("there twice")
    expect(bench.request.get_by_role("button", name="Send anyway")).to_have_count(0)


def test_an_empty_string_is_sent_on_request_under_any_name(mirror, bench):
    mirror.start(constructor=STRING, toString=STRING, optional=STRING)
    bench.press("Call")
    expect(bench.request.locator(".fault")).to_have_text(["Required."] * 2)
    bench.fill({"toString": "x"})
    bench.press("Set empty constructor")
    bench.press("Set empty optional")
    assert mirror.received() == {"constructor": "", "toString": "x", "optional": ""}
    bench.press("Leave out optional")
    assert mirror.received() == {"constructor": "", "toString": "x"}


def test_the_names_of_an_enums_values_are_shown(mirror, bench):
    named = {"type": "string", "enum": ["s", "l"], "enumNames": ["Small", "Large"]}
    mirror.start(size=named, sizes={"type": "array", "uniqueItems": True, "items": named})
    bench.fill({"size": "Large"})
    bench.request.get_by_role("checkbox", name="Small").check()
    assert mirror.received() == {"size": "l", "sizes": ["s"]}


def test_a_conditional_member_is_sent_only_while_it_shows(mirror, bench):
    condition = {"if": object_of({"by": {"const": "post"}}, ["by"]), "then": model("", "street")}
    mirror.start(send={"allOf": [object_of({"by": {"enum": ["post", "mail"]}}), condition]})
    bench.fill({"send.by": "post", "send.street": "Main St"})
    assert mirror.received() == {"send": {"by": "post", "street": "Main St"}}
    bench.fill({"send.by": "mail"})
    assert mirror.received() == {"send": {"by": "mail"}}


def test_a_plain_enter_never_calls_and_one_press_calls_once(mirror, bench):
    mirror.start(text=STRING, n=NUMBER, env={"type": "object", "additionalProperties": STRING})
    before, keyboard = mirror.calls(), bench.page.keyboard
    bench.press("Add entry")
    bench.fill({"text": "one", "n": "1"})
    for control in (box(bench, "n"), bench.request.get_by_label("Key", exact=True)):
        control.press("Enter")
    box(bench, "text").press("End")
    keyboard.type("\ntwo")
    assert mirror.calls() == before

    sent = mirror.received(bench.request.get_by_role("button", name="Call").dblclick)
    assert sent == {"text": "one\ntwo", "n": 1, "env": {"newKey": ""}}
    bench.response.get_by_role("button", name="Replay").dblclick()
    expect(bench.outcome).to_have_text("OK")
    box(bench, "text").focus()
    for key in ("Control", "Enter", "Enter"):  # The second is the key's own repeat.
        keyboard.down(key)
    for key in ("Enter", "Control"):
        keyboard.up(key)
    assert mirror.calls() == before + 3


def test_for_any_two_schemas_and_any_edits_the_server_gets_what_is_shown(mirror, bench):
    random = Random(1)
    first = {f"tool{n}": random_schema(random) for n in range(PAIRS)}
    second = {tool: changed_schema(random, schema) for tool, schema in first.items()}
    bench.page.evaluate(f"() => {{ {Path(__file__).with_name('form_user.js').read_text()} }}")

    for schemas, edits in ((first, 15), (second, 0), (second, 4)):
        mirror.list(schemas)
        draws = {t: [[random.random(), random.random()] for _ in range(edits)] for t in schemas}
        calls = bench.page.evaluate("draws => useForms(draws)", draws)
        for tool, call in calls.items():
            case = json.dumps({"first": first[tool], "now": schemas[tool], **call})
            if "received" in call:
                assert json.loads(call["received"]) == json.loads(call["shown"]), case
            assert call["unseenFaults"] == [], case
        assert sum("received" in call for call in calls.values()) > PAIRS / 2
