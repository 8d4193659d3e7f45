import json
import shlex
import signal
import sys
import urllib.error
import urllib.request

import pytest

from tests.harness.waiting import free_port, is_listening, until
from tests.harness.z1_process import Z1Process, run_z1


def serving(port):
    """A dev server behind a shell, as `npm run dev` puts one."""
    return f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 {port}; true"


def assert_one_line_failure(result, *words):
    assert result.returncode != 0
    assert len(result.stderr.splitlines()) == 1, result.stderr
    for word in words:
        assert word in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_the_dev_server_ends_however_z1_does(tmp_path, number):
    port = free_port()
    with Z1Process(tmp_path, port, "--spawn", serving(port)) as z1:
        z1.await_dev_server()

        z1.process.send_signal(number)

        assert z1.process.wait(30) == (-number if number == signal.SIGKILL else 0)
        until(lambda: not is_listening(port))
        assert "proxy_down" in run_z1("status", cwd=tmp_path).stderr


def test_stop_returns_once_both_ports_are_free(tmp_path):
    port = free_port()
    with Z1Process(tmp_path, port, "--spawn", serving(port)) as z1:
        z1.await_dev_server()

        assert run_z1("stop", cwd=tmp_path).stdout == "stopped\n"

        assert not is_listening(port)
        assert not is_listening(z1.port)


def test_a_command_that_fails_shows_its_last_output_and_ends_z1(tmp_path):
    command = "echo 'Missing script: dev' >&2; exit 3"

    result = run_z1("proxy", free_port(), "--port", 0, "--spawn", command, cwd=tmp_path)

    assert result.returncode == 1
    assert "  Missing script: dev" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("dev_server_down: ")
    assert "exited with code 3" in result.stderr.splitlines()[-1]


def test_z1_outlives_a_dev_server_that_crashes_later_and_says_why(tmp_path):
    port = free_port()
    server = f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 {port}"
    command = (
        f"{server} & until [ -e crash ]; do sleep 0.05; done; kill $!; echo out of memory; exit 9"
    )
    with Z1Process(tmp_path, port, "--spawn", command) as z1:
        z1.await_dev_server()
        assert urllib.request.urlopen(z1.url).status == 200

        (tmp_path / "crash").touch()

        until(lambda: "exited with code 9" in z1.text("status"))
        until(lambda: "out of memory" in z1.text("status"))
        with pytest.raises(urllib.error.HTTPError) as failed:
            urllib.request.urlopen(f"{z1.url}/api")
        assert failed.value.code == 502
        assert b"exited with code 9" in failed.value.read()


def test_a_target_that_is_not_up_yet_is_mentioned_and_waited_for(tmp_path):
    with Z1Process(tmp_path, free_port()) as z1:
        until(lambda: "nothing listens on" in z1.output)

        assert z1.value("status")["dev_server"]["up"] is False


def test_a_port_in_use_is_refused(site, tmp_path):
    result = run_z1("proxy", free_port(), "--port", site.port, cwd=tmp_path)

    assert_one_line_failure(result, f"port {site.port} is in use", "--port")
    assert not (tmp_path / ".mcp.json").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["app.invalid:3001"], ["app.invalid"]),
        (["https://localhost:3001"], ["--allow-https"]),
        (["3001", "--allow", "all"], ["--allow", "read"]),
        (["3001", "--consol"], ["--console"]),
    ],
)
def test_bad_arguments_get_one_line(tmp_path, arguments, words):
    assert_one_line_failure(run_z1("proxy", *arguments, cwd=tmp_path), *words)


def test_a_second_proxy_in_a_project_names_the_first_and_leaves_it_working(start_z1, site):
    z1 = start_z1()

    result = run_z1("proxy", site.port, "--port", 0, cwd=z1.project)

    assert_one_line_failure(result, z1.url, "z1 stop")
    assert z1.url in run_z1("status", cwd=z1.project).stdout


def test_a_broken_mcp_json_is_left_alone_and_the_proxy_still_runs(start_z1, tmp_path):
    (tmp_path / ".mcp.json").write_text('{"mcpServers": ')

    z1 = start_z1()

    assert (tmp_path / ".mcp.json").read_text() == '{"mcpServers": '
    assert "is not valid JSON" in z1.output
    assert z1.text("rules") == "no rules"


def test_the_switches_reach_the_proxy(start_z1, tmp_path):
    z1 = start_z1("--no-panel", "--no-mcp-json", "--console", env={"Z1_BODIES": "1"})

    assert z1.value("status")["flags"] == ["--allow execute", "--console", "--bodies", "--no-panel"]
    assert not (tmp_path / ".mcp.json").exists()


def test_two_projects_run_side_by_side_and_are_found_from_within(site, tmp_path):
    for folder in ("one/src/deep", "two"):
        (tmp_path / folder).mkdir(parents=True)
    with (
        Z1Process(tmp_path / "one", site.port) as one,
        Z1Process(tmp_path / "two", site.port) as two,
    ):

        def found(*arguments, cwd, env=None):
            return json.loads(run_z1(*arguments, "--json", cwd=cwd, env=env).stdout)["url"]

        assert found("status", cwd=tmp_path / "one/src/deep") == one.url
        assert found("status", "--project", "../two", cwd=one.project) == two.url
        assert found("--project", "two", "status", cwd=tmp_path) == two.url
        named = {"Z1_URL": two.url, "Z1_TOKEN": two.session.token}
        assert found("status", cwd=one.project, env=named) == two.url
