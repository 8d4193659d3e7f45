import pytest

from z1py.browser.programs import Program, find_program
from z1py.contract.errors import Z1Error


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "AppData"))

    def install(place):
        path = tmp_path / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o755)
        return str(path)

    return install


@pytest.mark.parametrize(
    ("place", "engine"),
    [
        ("bin/microsoft-edge", "chromium"),
        ("bin/firefox-esr", "firefox"),
        ("Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "chromium"),
        ("AppData/Mozilla Firefox/firefox.exe", "firefox"),
    ],
)
def test_a_browser_is_found_where_it_is_usually_installed(install, place, engine):
    path = install(place)
    assert find_program(None, None) == Program(path, engine)


def test_the_chosen_browser_wins_unless_the_other_engine_is_asked_for(install):
    usual, chosen = install("bin/chromium"), install("nightly/firefox")
    assert find_program(None, "~/nightly/firefox") == Program(chosen, "firefox")
    assert find_program("chromium", chosen) == Program(usual, "chromium")


def test_a_macos_app_can_be_chosen_by_its_folder(install):
    path = install("Brave Browser.app/Contents/MacOS/Brave Browser")
    assert find_program(None, "~/Brave Browser.app") == Program(path, "chromium")


def test_a_missing_browser_is_a_coded_error(install):
    install("bin/chromium")
    with pytest.raises(Z1Error, match=r"^no_browser: found no Firefox .* Z1_BROWSER"):
        find_program("firefox", None)
    with pytest.raises(Z1Error, match=r"^no_browser: Z1_BROWSER is 'chrom'"):
        find_program(None, "chrom")
