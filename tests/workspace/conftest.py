import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project folder with an awkward name, and a state folder of its own."""
    monkeypatch.setenv("Z1_STATE_DIR", str(tmp_path / "state"))
    folder = tmp_path / "mon café [2]"
    folder.mkdir()
    return folder
