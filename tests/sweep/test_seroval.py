import pytest
from hypothesis import given, settings

from tests.sweep.test_flat_json import VALUES
from z1py.sweep.emptying import emptied
from z1py.sweep.seroval import tree_of, value_of


def record(number, **members):
    return {"t": 10, "i": number, "p": {"k": [*members], "v": [*members.values()]}, "o": 0}


@settings(derandomize=True, max_examples=50, deadline=None)
@given(VALUES)
def test_a_value_comes_back_from_its_tree(value):
    assert value_of(tree_of(value)) == value


def test_texts_and_shared_records_are_read_as_the_client_reads_them():
    text = {"t": 1, "s": r"\x3Cb> \"a\" \\x3C\n"}
    tree = record(0, first=record(1, name=text), again={"t": 4, "i": 1})

    read = {"name": '<b> "a" \\x3C\n'}
    assert value_of(tree) == {"first": read, "again": read}


def test_a_date_and_undefined_outlast_an_edit():
    kept = {"at": {"t": 5, "i": 1, "s": "2020-01-01T00:00:00.000Z"}, "note": {"t": 2, "s": 1}}
    rows = {"t": 9, "i": 2, "a": [{"t": 0, "s": 7}], "o": 0}

    edited = tree_of(emptied(value_of(record(0, **kept, rows=rows))))

    assert edited == record(0, **kept, rows=rows | {"a": []})


@pytest.mark.parametrize("tree", [{"t": 8, "i": 0}, record(0, me={"t": 4, "i": 0}), [1], {"a": 1}])
def test_what_could_not_be_written_back_is_refused(tree):
    with pytest.raises(ValueError):
        value_of(tree)
