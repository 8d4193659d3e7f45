import os
import sys

import pytest

from z1py.browser.process import BrowserProcess
from z1py.workspace.watchdog import WatchedProcess

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Snaps are made of POSIX links.")


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("firefox", "snap/firefox/common"),
        ("linked", "snap/firefox/common"),
        ("chromium-browser", "snap/chromium/common"),
        ("chromium", ".state"),
    ],
)
async def test_a_profile_is_where_its_browser_may_write(tmp_path, monkeypatch, command, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".state").mkdir()
    (tmp_path / "firefox").symlink_to("/usr/bin/snap")
    (tmp_path / "linked").symlink_to("firefox")
    (tmp_path / "chromium-browser").write_text('#!/bin/sh\nset -e\nexec /snap/bin/chromium "$@"')
    (tmp_path / "chromium").write_text("#!/bin/sh\n# Not /snap/bin/chromium.\nexec /opt/chromium")

    process = BrowserProcess(WatchedProcess, tmp_path / ".state", str(tmp_path / command))

    assert [*(tmp_path / folder).iterdir()] == [process.profile]
    await process.stop()
    assert not process.profile.exists()


async def test_only_the_profiles_of_a_dead_z1_are_cleared_from_a_snap(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "firefox").symlink_to("/usr/bin/snap")
    common, others = tmp_path / "snap/firefox/common", {".mozilla", f"z1-{os.getppid()}-a"}
    for name in (*others, "z1-999999999-a"):
        (common / name).mkdir(parents=True)

    await BrowserProcess(WatchedProcess, tmp_path, str(tmp_path / "firefox")).stop()

    assert {each.name for each in common.iterdir()} == others
