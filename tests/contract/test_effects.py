import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from z1py.contract.dom import Fill, Interact
from z1py.contract.effects import Effects
from z1py.contract.errors import Z1Error
from z1py.contract.model import validated
from z1py.contract.waiting import Wait

TEXTS = st.builds(str.__mul__, st.sampled_from(["x", "\n", "\x1b", "word "]), st.integers(1, 400))
LISTS = st.lists(TEXTS, max_size=30)


@settings(derandomize=True, deadline=None)
@given(
    did=TEXTS, url=TEXTS, dialogs=LISTS, notes=LISTS, errors=LISTS, appeared=LISTS, vanished=LISTS
)
def test_effects_stay_under_1000_characters(**fields):
    assert len(Effects(**fields).render()) < 1000


def test_a_flood_of_errors_leaves_room_for_what_appeared():
    text = Effects(did="clicked", errors=["x" * 150] * 50, appeared=['alert "Failed"']).render()

    assert text.endswith('more\n+ alert "Failed"')


@pytest.mark.parametrize(
    ("operation", "arguments", "problem"),
    [
        (Fill, {"selector": "a"}, "give either"),
        (Fill, {"selector": "a", "value": "", "fields": {"b": 1}}, "give either"),
        (Interact, {"action": "drag"}, "drag needs `selector` and `value`"),
        (Wait, {}, "give one of"),
        (Wait, {"selector": "a", "hot_update": True}, "give one of"),
    ],
)
def test_arguments_that_do_not_go_together_are_refused(operation, arguments, problem):
    with pytest.raises(Z1Error, match=problem):
        validated(operation, arguments, operation.command)


def test_flags_and_numbers_are_filled_as_they_were_written():
    entries = Fill(fields={"a": 5, "b": 1.5, "c": False, "d": "007"}).entries()

    assert [entry.value for entry in entries] == ["5", "1.5", "false", "007"]
