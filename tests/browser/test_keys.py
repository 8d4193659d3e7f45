import pytest

from z1py.browser.keys import chord_keys
from z1py.contract.errors import Z1Error


@pytest.mark.parametrize(
    ("chord", "names", "text"),
    [
        ("Enter", ["Enter"], "\r"),
        ("esc", ["Escape"], ""),
        ("Space", [" "], " "),
        ("A", ["A"], "A"),
        ("+", ["+"], "+"),
        ("é", ["é"], "é"),
        ("Control+A", ["Control", "a"], ""),
        ("ctrl + shift + k", ["Control", "Shift", "K"], ""),
        ("Control++", ["Control", "+"], ""),
        ("Shift+1", ["Shift", "!"], "!"),
        ("Shift+Tab", ["Shift", "Tab"], ""),
    ],
)
def test_a_chord_is_read_as_people_write_it(chord, names, text):
    keys = chord_keys(chord)
    assert ([key.name for key in keys], keys[-1].text) == (names, text)


def test_an_unknown_key_is_refused_with_the_nearest():
    with pytest.raises(Z1Error, match=r"no key 'Entr'\. Did you mean Enter"):
        chord_keys("Control+Entr")
