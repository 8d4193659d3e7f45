import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from z1py.sweep.emptying import emptied
from z1py.sweep.flat_json import DEVALUE, TURBO_STREAM

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)


@pytest.mark.parametrize("dialect", [DEVALUE, TURBO_STREAM])
@settings(derandomize=True, max_examples=50, deadline=None)
@given(VALUES)
def test_a_value_comes_back_from_its_table(dialect, value):
    assert dialect.value_of(dialect.table_of({"data": value})) == {"data": value}


def test_a_date_and_undefined_outlast_an_edit():
    table = [{"_1": 2, "_3": -7, "_4": 5}, "at", ["D", 9], "note", "rows", [6], "Fern"]

    edited = TURBO_STREAM.table_of(emptied(TURBO_STREAM.value_of(table)))

    assert edited == [{"_1": 2, "_3": -7, "_4": 5}, "at", ["D", 9], "note", "rows", []]


@pytest.mark.parametrize("table", [[{"a": 1}, ["Map", 2, 2], "x"], [{"a": 7}], {"a": 1}, [["x"]]])
def test_what_could_not_be_written_back_is_refused(table):
    with pytest.raises(ValueError):
        DEVALUE.value_of(table)
