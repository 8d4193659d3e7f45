import os

import pytest

from z1py.contract.access import Tier
from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.workspace.settings import FIELD_OF_VARIABLE, Options, Settings, load_settings

TARGET = Origin("http", "localhost", 3001)


def test_flags_beat_the_environment_which_beats_the_env_file(project):
    (project / ".env").write_text("Z1_TARGET=3001\nZ1_PORT=4001\n")
    assert load_settings(project, {}, {}) == (Settings(project, TARGET, port=4001), [])
    assert load_settings(project, {}, {"Z1_PORT": "4002"})[0].port == 4002
    assert load_settings(project, {"port": 0}, {"Z1_PORT": "bad"})[0].port == 0
    assert "Z1_TARGET" not in os.environ


def test_flags_and_variables_give_the_same_settings(project):
    flags = {
        "target": "3001",
        "allow": "read",
        "panel": False,
        "relay": ("https://a.example", "8080"),
        "allow_clients": ("My Client",),
    }
    environ = {
        "Z1_TARGET": "3001",
        "Z1_ALLOW": "READ",
        "Z1_PANEL": "off",
        "Z1_RELAY": "https://a.example, 8080",
        "Z1_ALLOW_CLIENTS": "My Client",
        "Z1_SPAWN": "",
    }
    relay = (Origin("https", "a.example", 443), Origin("http", "localhost", 8080))
    expected = Settings(
        project, TARGET, allow=Tier.READ, panel=False, relay=relay, allow_clients=("My Client",)
    )
    assert load_settings(project, flags, {}) == (expected, [])
    assert load_settings(project, {}, environ) == (expected, [])


@pytest.mark.parametrize("name", sorted(FIELD_OF_VARIABLE.keys() - {"Z1_PORT", "Z1_TARGET"}))
def test_the_env_file_sets_nothing_but_port_and_target(project, name):
    (project / ".env").write_text(f"{name}=1\n")
    settings, [warning] = load_settings(project, {"target": "3001"}, {})
    assert settings == Settings(project, TARGET)
    assert name in warning


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfZ1_TARGET=3001\r\n",
        b"A=1\rZ1_TARGET=3001\r",
        b'export Z1_TARGET = "localhost:3001"  # Vite',
        b"# caf\xe9\nZ1_TARGET=3001\n",
        b"PORT=3001\nZ1_TARGET=localhost:${PORT}\n",
        b"not a statement\nZ1_TARGET=3001\nZ1_PORT=\n",
    ],
)
def test_an_env_file_is_read_as_people_save_it(project, content, caplog):
    (project / ".env").write_bytes(content)
    assert load_settings(project, {}, {}) == (Settings(project, TARGET), [])
    assert not caplog.records


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("Z1_TARGET=3001\n".encode("utf-16"), "not UTF-8"),
        (b"Z1_TARGET: 3001\n", "does not parse"),
        (b'Z1_TARGET="3001\n', "does not parse"),
    ],
)
def test_what_cannot_be_read_from_the_env_file_is_reported(project, content, reason):
    (project / ".env").write_bytes(content)
    assert reason in load_settings(project, {"target": "3001"}, {})[1][0]
    options, [warning] = load_settings(project, {}, {})
    assert (options, reason in warning) == (Options(project), True)


def test_a_virtual_environment_named_env_is_no_env_file(project):
    (project / ".env").mkdir()
    assert load_settings(project, {"target": "3001"}, {})[1] == []


def test_a_misspelt_variable_gets_the_right_name(project):
    environ = {"Z1_ALLOW_CLIENT": "x", "Z1_TOKEN": "x", "Z1_URL": "x", "Z1_STATE_DIR": "x"}
    [warning] = load_settings(project, {"target": "3001"}, environ)[1]
    assert "Z1_ALLOW_CLIENTS?" in warning


@pytest.mark.parametrize(
    ("flags", "environ", "message"),
    [
        ({"target": "https://localhost:3001"}, {}, "--allow-https"),
        ({"target": "127.0.0.1:4000"}, {}, "own port.*--port"),
        ({}, {"Z1_TARGET": "example.com:80"}, "Z1_TARGET: .*loopback"),
        ({"target": "3001", "port": 70000}, {}, "--port: .*0 to 65535"),
        ({"target": "3001", "relay": ("*",)}, {}, "--relay: "),
        ({"target": "3001", "spawn": " "}, {}, "--spawn: it is empty"),
        ({"target": "3001"}, {"Z1_BODIES": "maybe"}, "Z1_BODIES: .*true or false"),
        ({"target": "3001"}, {"Z1_ALLOW": "all"}, "Z1_ALLOW: .*read, write or execute"),
        ({"target": "3001"}, {"Z1_RATE_LIMIT": "0"}, "Z1_RATE_LIMIT: "),
    ],
)
def test_a_bad_setting_is_refused_by_name(project, flags, environ, message):
    with pytest.raises(Z1Error, match=message):
        load_settings(project, flags, environ)


def test_a_bad_value_in_the_env_file_names_the_file(project):
    (project / ".env").write_text("Z1_PORT=four\n")
    with pytest.raises(Z1Error, match=r"Z1_PORT in .*\.env: 'four'"):
        load_settings(project, {"target": "3001"}, {})
