from z1py.contract.reports import Logged
from z1py.core.console import ConsoleLog


def line(text, **facts):
    return Logged(**{"kind": "logged", "level": "error", "text": text} | facts)


def test_repeats_are_counted_unless_another_component_logs_them():
    log = ConsoleLog(10)
    for component in ("List", "List", "Form"):
        log.add(line("failed", component=component, source="src/a.js:1"), "t1")

    assert [entry.line() for entry in log.since(0)] == [
        "failed (List, src/a.js:1) (x2)",
        "failed (Form, src/a.js:1)",
    ]


def test_a_chatty_page_does_not_flush_an_uncaught_error():
    log = ConsoleLog(2)
    log.add(line("crash", uncaught=True), "t1")
    for number in range(5):
        log.add(line(str(number)), "t1")

    assert [entry.text for entry in log.since(0)] == ["crash", "3", "4"]
    assert log.dropped == 3


def test_every_part_of_an_entry_is_redacted():
    secret = "Bearer abcdef0123456789abcdef"
    log = ConsoleLog(2)

    parts = {"component": secret, "source": secret, "stack": [secret], "component_stack": [secret]}
    log.add(line(secret, **parts), "t1")

    assert "abcdef" not in log.since(0)[0].model_dump_json()
