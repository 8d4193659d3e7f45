import shlex
import sys

import pytest

from z1py.cli.main import main
from z1py.contract.errors import Z1Error
from z1py.workbench.address import server_command, server_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("3000", "http://localhost:3000/mcp"),
        (":3000/api/mcp", "http://localhost:3000/api/mcp"),
        (" LOCALHOST:3000/Mcp/ ", "http://localhost:3000/Mcp/"),
        ("http://127.0.0.1:3000/", "http://127.0.0.1:3000/"),
        ("[::1]:3000", "http://[::1]:3000/mcp"),
        ("0.0.0.0:3000/mcp?team=a%2Fb#top", "http://localhost:3000/mcp?team=a%2Fb"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert server_url(typed) == url


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("https://mcp.example/mcp", "not on this machine"),
        ("ws://localhost:3000", "not an http or https address"),
        ("localhost:99999", "from 1 to 65535"),
        ("server.js", "a command after --"),
    ],
)
def test_an_address_that_cannot_be_used_says_why(typed, said):
    with pytest.raises(Z1Error) as refusal:
        server_url(typed)
    assert said in f"{refusal.value.cause} {refusal.value.remedy}"


def test_a_command_in_one_pair_of_quotes_is_split():
    words = [sys.executable, "my server.py"]
    assert server_command([shlex.join(words)]) == server_command(words) == words


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give either the server's URL, or --"),
        (["node", "server.js"], "Give either the server's URL, or --"),
        (["3000", "--", "node"], "Give either the server's URL, or --"),
        (["--"], "the command is empty"),
        (["--", "node 'server.js"], "the command has an open quote"),
        (["--", "server.js"], "Name what runs it"),
        (["--", "http://localhost:3000/mcp"], "Leave out the --"),
        (["--", "KEY=1", "node"], "there is no program 'KEY=1'"),
    ],
)
def test_a_mistaken_command_line_gets_a_remedy(tmp_path, monkeypatch, capsys, arguments, said):
    (tmp_path / "server.js").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["z1", "workbench", *arguments])
    with pytest.raises(SystemExit) as ended:
        main()

    assert ended.value.code != 0
    [line] = capsys.readouterr().err.splitlines()
    assert said in line
