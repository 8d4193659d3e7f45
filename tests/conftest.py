import os
import shutil
import sys

import pytest

from tests.harness.site import Site
from tests.harness.z1_process import Z1Process

if sys.platform == "win32":
    # They are about POSIX signals, terminals and shells, and cannot even be imported there.
    collect_ignore = [
        "chat/test_failures.py",
        "cli/test_proxy.py",
        "e2e/browser/test_launched_life.py",
        "workspace/dev_server/test_dev_server.py",
    ]


# They go first, or one worker would be left alone with them at the end.
LONGEST_FILES = (
    *("test_mishaps.py", "test_server_calls.py", "test_package.py", "test_sweep_lanes.py"),
    *("test_launched_life.py", "test_sweep_app.py", "test_attribution.py", "test_launched.py"),
    *("test_sweep_verdicts.py", "test_manual.py", "test_staying_connected.py", "test_sweep.py"),
    *("test_healing.py", "test_sweep_loads.py"),
)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    def place(item):
        name = item.path.name
        rank = LONGEST_FILES.index(name) if name in LONGEST_FILES else len(LONGEST_FILES)
        return rank, "e2e" not in item.path.parts

    items.sort(key=place)


def pytest_make_parametrize_id(val, argname):
    """gzip writes the time into its bytes, and all workers must give a test the same name."""
    return argname if isinstance(val, bytes) and not val.isascii() else None


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's own Z1 settings or state, and no tool phones home."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("Z1_")]:
            patch.delenv(name)
        patch.setenv("Z1_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        patch.setenv("Z1_LANES", "2")  # The other tests keep the cores busy.
        patch.setenv("NEXT_TELEMETRY_DISABLED", "1")
        patch.setenv("NUXT_TELEMETRY_DISABLED", "1")
        patch.setenv("NPM_CONFIG_UPDATE_NOTIFIER", "false")
        yield


@pytest.fixture(scope="module", autouse=True)
def launched_browser(request, isolated_environment):
    """The tests that are about the launched browser itself get the whole of Chromium."""
    is_about_it = {"browser", "input", "test_package.py", "test_smoke.py"} & set(request.path.parts)
    with pytest.MonkeyPatch.context() as patch:
        if not is_about_it and (shell := shutil.which("chromium-headless-shell")):
            patch.setenv("Z1_BROWSER", shell)
        yield


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def start_z1(site, tmp_path):
    """Starts `z1 proxy` in front of `site`, with the given flags."""
    started = []

    def start(*flags, env=None):
        started.append(Z1Process(tmp_path, site.port, *flags, env=env))
        return started[-1]

    yield start
    for z1 in started:
        z1.stop()
