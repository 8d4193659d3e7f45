import shlex
import subprocess
import sys
from contextlib import closing
from urllib.request import urlopen

import psutil
import pytest

from tests.harness.waiting import free_port, is_listening, until
from z1py.clients.link import HubLink
from z1py.clients.own_proxy import own_proxy, session_for
from z1py.contract.errors import Code, Z1Error

SERVE = f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 {{port}}"


def dev_server_port(session):
    with closing(HubLink(lambda: session, "test")) as link:
        return int(link.call("status").value["dev_server"]["url"].rpartition(":")[2])


def test_it_serves_the_spawned_app_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "a.txt").write_text("hello")
    with own_proxy(tmp_path, None, SERVE) as session:
        assert urlopen(f"{session.url}/a.txt").read() == b"hello"
        port = dev_server_port(session)
    assert not is_listening(port)
    assert not psutil.pid_exists(session.pid)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_it_runs_beside_the_developers_proxy_and_another_worker(start_z1, site, tmp_path):
    developer = start_z1()
    with own_proxy(tmp_path, str(site.port)) as one, own_proxy(tmp_path, None, SERVE) as two:
        assert len({developer.url, one.url, two.url}) == 3
        with session_for(tmp_path, None, None) as found:
            assert found.url == developer.url


def test_each_port_placeholder_gets_its_own_port_and_the_shell_keeps_its_own(tmp_path):
    with own_proxy(
        tmp_path, None, f"port=x; echo {{port}} {{port2}} ${{port}} >ports; {SERVE}"
    ) as s:
        first, second, shell = (tmp_path / "ports").read_text().split()
        assert (int(first), shell) == (dev_server_port(s), "x")
        assert int(second) != int(first)


def test_a_command_that_fails_is_explained_with_its_output_once(tmp_path):
    spawn = "echo no such $((1+1)); exit 3"
    with pytest.raises(Z1Error) as raised, own_proxy(tmp_path, str(free_port()), spawn):
        pass
    assert raised.value.code == Code.DEV_SERVER_DOWN
    assert "exited with code 3" in raised.value.cause
    assert raised.value.notices == ["no such 2"]


def test_a_bad_target_gets_the_proxys_own_refusal(tmp_path):
    with pytest.raises(Z1Error) as raised, own_proxy(tmp_path, "localhost"):
        pass
    assert str(raised.value).startswith("invalid_argument: TARGET: 'localhost' has no port. Give")


def test_a_server_that_never_listens_is_given_up_on(tmp_path):
    with (
        pytest.raises(Z1Error, match="dev_server_down: after 1 s"),
        own_proxy(tmp_path, str(free_port()), "sleep 100", start_seconds=1),
    ):
        pass


def test_killing_the_caller_ends_the_proxy_and_the_dev_server(tmp_path, monkeypatch):
    port, temporary = free_port(), tmp_path / "tmp"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    script = f"""
import pathlib
from z1py.clients.own_proxy import own_proxy
with own_proxy(pathlib.Path.cwd(), "{port}", {SERVE.format(port=port)!r}) as session:
    print(session.url.rpartition(":")[2], flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as caller:
        proxy_port = int(caller.stdout.readline())
        assert is_listening(port) and any(temporary.iterdir())
        caller.kill()
        caller.wait()
    until(lambda: not is_listening(port) and not is_listening(proxy_port))
    until(lambda: sys.platform == "win32" or not any(temporary.iterdir()))
