import pytest

from z1py.contract.errors import Z1Error
from z1py.workspace.state import page_credential, state_folder


def test_each_project_has_one_private_folder(project, tmp_path):
    (tmp_path / "link").symlink_to(project)
    folder = state_folder(project)
    assert folder.stat().st_mode & 0o777 == 0o700
    assert state_folder(tmp_path / "link") == folder
    assert state_folder(project / project.name) != folder


def test_the_page_credential_is_private_and_survives_a_restart(project, tmp_path):
    credential = page_credential(project)
    assert page_credential(project) == credential != page_credential(tmp_path)
    assert (state_folder(project) / "page-credential").stat().st_mode & 0o777 == 0o600


def test_an_emptied_credential_file_gets_a_new_credential(project):
    (state_folder(project) / "page-credential").write_text("")
    assert len(page_credential(project)) == 43


def test_an_unusable_state_folder_names_the_variable(project, tmp_path):
    (tmp_path / "state").write_text("a file")
    with pytest.raises(Z1Error, match="Z1_STATE_DIR"):
        state_folder(project)
