import subprocess
import sys
from dataclasses import replace

import pytest

from z1py.contract.errors import Z1Error
from z1py.workspace.session import Session, claim_project, find_session
from z1py.workspace.state import state_folder

NAMED = {"Z1_URL": "http://127.0.0.1:4100/", "Z1_TOKEN": "named"}
PROXY = """
import pathlib, sys
from z1py.workspace.session import Session, claim_project
project = pathlib.Path(sys.argv[1])
with claim_project(project) as claim:
    claim.publish(Session(project=project, url="http://localhost:4000", token="t", pid=1))
    print("published", flush=True)
    sys.stdin.read()
"""


def session_of(project):
    return Session(
        project=project, url="http://localhost:4000", token="s3cret", pid=7, allow_clients=("a",)
    )


def test_a_session_is_private_and_lasts_as_long_as_the_claim(project):
    path = state_folder(project) / "session.json"
    with claim_project(project) as claim:
        claim.publish(session_of(project))
        assert find_session(project, {}) == session_of(project)
        assert path.stat().st_mode & 0o777 == 0o600
    assert not path.exists()
    assert "s3cret" not in repr(session_of(project))
    with pytest.raises(Z1Error, match=r"proxy_down.*z1 proxy"):
        find_session(project, {})


def test_a_second_proxy_is_refused_and_leaves_the_first_alone(project):
    with claim_project(project) as claim:
        with pytest.raises(Z1Error, match=r"proxy_running.*starting"), claim_project(project):
            pass
        claim.publish(session_of(project))
        with pytest.raises(Z1Error, match=r"proxy_running.*localhost:4000"), claim_project(project):
            pass
        assert find_session(project, {}) == session_of(project)


def test_the_file_of_a_killed_proxy_is_not_taken_for_a_live_one(project):
    command = [sys.executable, "-c", PROXY, project]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as proxy:
        proxy.stdout.readline()
        assert find_session(project, {}).token == "t"
        proxy.kill()
        proxy.wait()
    assert (state_folder(project) / "session.json").exists()
    with pytest.raises(Z1Error, match="proxy_down"):
        find_session(project, {})
    with claim_project(project), pytest.raises(Z1Error, match="proxy_down"):
        find_session(project, {})


def test_the_nearest_project_wins_and_looking_creates_nothing(project, tmp_path, monkeypatch):
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    with claim_project(tmp_path) as outer, claim_project(project) as inner:
        outer.publish(session_of(tmp_path))
        inner.publish(session_of(project))
        assert find_session(None, {}).project == project
    assert len(list((tmp_path / "state").iterdir())) == 2


def test_a_given_project_beats_the_variables_which_beat_the_working_folder(project, monkeypatch):
    monkeypatch.chdir(project)
    with claim_project(project) as claim:
        claim.publish(session_of(project))
        assert find_session(project, NAMED).token == "s3cret"
        named = find_session(None, NAMED)
    assert (named.url, named.token, named.pid) == ("http://127.0.0.1:4100", "named", None)


@pytest.mark.parametrize(
    ("environ", "message"),
    [
        ({"Z1_URL": "http://localhost:4000"}, "without Z1_TOKEN"),
        ({"Z1_TOKEN": "t"}, "without Z1_URL"),
        ({"Z1_URL": "http://example.com:4000", "Z1_TOKEN": "t"}, "on this machine"),
    ],
)
def test_the_variables_must_be_complete_and_local(environ, message):
    with pytest.raises(Z1Error, match=message):
        find_session(None, environ)


def test_a_session_of_another_version_is_refused(project):
    with claim_project(project) as claim:
        claim.publish(replace(session_of(project), version=2))
        with pytest.raises(Z1Error, match="another version"):
            find_session(project, {})


def test_finding_a_session_loads_nothing_heavy():
    code = "import sys, z1py.workspace.session; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "aiohttp", "pydantic", "psutil", "dotenv"} & set(loaded)
