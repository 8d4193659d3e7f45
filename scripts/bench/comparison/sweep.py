"""A sweep beside a plain reload and beside a hand-written test, and the sweep of a whole app."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from scripts.bench.comparison import many_pages, vite
from scripts.bench.comparison.chromium import offline_chromium
from scripts.bench.comparison.page_load import write_modules
from scripts.bench.comparison.processes import PEERS, ROOT, Server, milliseconds
from scripts.bench.comparison.table import Z1, Row, at_most, at_most_times, interleaved
from scripts.bench.comparison.traffic import watching_memory
from scripts.bench.comparison.z1_proxy import COMMAND, Z1Proxy, z1_proxy
from z1py.browser.programs import find_for_lanes
from z1py.contract.sweep import Swept

ROUNDS = 3
FORCED = ["loading", "empty", "error", "offline", "malformed"]  # As in the hand-written test.
STATES = 2 * len(FORCED)
MORE_MODULES = 500
PAGES, GROWTH = 20, 10
REQUESTS = 100
RELOAD = "a reload"
BY_HAND = "Playwright Test"
_PLAYWRIGHT = ROOT / "tests" / "apps" / "playwright" / "node_modules"


def measure_the_demo(folder: Path) -> Iterator[Row]:
    # Both use the browser that a sweep would choose.
    browser = offline_chromium(folder, find_for_lanes(None).path)
    with ExitStack() as stack:
        app = stack.enter_context(vite.dev_server(vite.copy_of_demo(folder)))
        for lanes, factor in ((1, 1.25), (2, 0.8)):
            env = {"Z1_BROWSER": str(browser), "Z1_LANES": str(lanes)}
            z1 = stack.enter_context(z1_proxy(folder, app, rules=0, env=env))
            z1.link.call("z1_navigate", {"url": "/"})
            works = {Z1: partial(_time_a_state, z1), RELOAD: partial(_time_a_reload, z1)}
            times = _warm_times(works)
            measure = f"One state of the demo, with {lanes} lane{'s' * (lanes > 1)}, ms"
            yield Row(measure, times, [at_most_times(factor, RELOAD)])
        times = _beside_playwright(folder, app, browser)
        yield Row("The demo's 10 states, ms", times, [at_most_times(0.5, BY_HAND)])
    with vite.dev_server(_larger_demo(folder / "larger")) as app:
        times = _beside_playwright(folder, app, browser)
        yield Row(f"The same with {MORE_MODULES} more modules, ms", times)


def _larger_demo(folder: Path) -> Path:
    app = vite.copy_of_demo(folder)
    write_modules(app / "src", MORE_MODULES)
    main = app / "src" / "main.jsx"
    main.write_text(f'import "./Part0.jsx";\n{main.read_text()}')
    return app


def _beside_playwright(folder: Path, app: Server, browser: Path) -> dict[str, list[float]]:
    by_hand = _playwright_command(folder, app, browser)
    with z1_proxy(folder, app, rules=0, env={"Z1_BROWSER": str(browser)}) as z1:
        commands = {
            Z1: partial(
                _time_command,
                [COMMAND, "sweep", "--url=/", *(f"--state={each}" for each in FORCED)],
                z1.project,
                exit_code=1,
            ),
            BY_HAND: partial(_time_command, by_hand, folder, exit_code=0),
        }
        return _warm_times(commands)


def measure_whole_apps(folder: Path) -> Iterator[Row]:
    small, large = f"{PAGES} pages", f"{PAGES * GROWTH} pages"
    seconds, memory = {}, {}
    for name, pages in ((small, PAGES), (large, PAGES * GROWTH)):
        seconds[name], memory[name] = _sweep_an_app(folder / str(pages), pages)
        if name == small:
            yield Row("A whole app, s", {small: [seconds[small]]}, [at_most(120)])
    times = {name: [seconds[name]] for name in (large, small)}
    yield Row("Ten times the app, s", times, [at_most_times(GROWTH, small)])
    peaks = {name: [memory[name]] for name in (large, small)}
    yield Row("Ten times the app: peak memory of `z1 proxy`, MB", peaks, [at_most_times(1, small)])


def measure_many_requests(folder: Path) -> Iterator[Row]:
    seconds, alone = {}, []
    for count in (REQUESTS, REQUESTS // 4):
        with (
            vite.dev_server(
                many_pages.app_with_requests(count, folder / f"{count}-requests")
            ) as app,
            z1_proxy(folder, app, rules=0) as z1,
        ):
            swept = Swept.model_validate(
                z1.link.call("z1_sweep", {"url": "/", "states": FORCED}).value
            )
            if (len(swept.results), swept.findings) != (5 * count, 3 * (count // 10)):
                raise RuntimeError(f"{swept.findings} findings in {len(swept.results)} states")
            seconds[f"{count} requests"] = [swept.seconds]
            only = [COMMAND, "sweep", f"--only={swept.worst_first()[0].id}"]
            alone = [_time_command(only, z1.project, exit_code=1) for _ in range(ROUNDS)]
    yield Row("Four times the requests on a page, s", seconds, [at_most_times(4, [*seconds][-1])])
    yield Row("`--only` for one finding, as a command, ms", {Z1: alone}, [at_most(3000)])


def _sweep_an_app(folder: Path, pages: int) -> tuple[float, float]:
    with (
        vite.dev_server(many_pages.app_of(pages, folder)) as app,
        z1_proxy(folder, app, rules=0) as z1,
        watching_memory({Z1: z1}) as peaks,
    ):
        command = [str(COMMAND), "sweep", "--scope=app", "--url=/", "--max-seconds=7200", "--json"]
        run = subprocess.run(command, cwd=z1.project, capture_output=True, check=False)
    swept = Swept.model_validate_json(run.stdout)
    faulty = {each.page for each in swept.results if each.is_finding}
    if len(swept.pages) != pages or len(faulty) != pages // many_pages.FAULTY_EVERY:
        raise RuntimeError(f"{len(swept.pages)} pages were swept, with findings on {faulty}")
    return swept.seconds, peaks[Z1]


def _warm_times(works: dict[str, partial[float]]) -> dict[str, list[float]]:
    interleaved(1, works, lambda name: works[name]())
    return interleaved(ROUNDS, works, lambda name: works[name]())


def _time_a_state(z1: Z1Proxy) -> float:
    """All that a sweep does counts: its healthy visits, and those that confirm a finding."""
    return milliseconds(lambda: z1.link.call("z1_sweep", {"states": FORCED})) / STATES


def _time_a_reload(z1: Z1Proxy) -> float:
    """Until the page shows its data."""
    return milliseconds(lambda: z1.link.call("z1_navigate", {"url": "/"}))


def _time_command(command: list[object], folder: Path, exit_code: int) -> float:
    def run() -> None:
        ended = subprocess.run([*map(str, command)], cwd=folder, capture_output=True, check=False)
        if ended.returncode != exit_code:
            raise RuntimeError(f"{command[0]} printed {ended.stdout + ended.stderr!r}")

    return milliseconds(run)


def _playwright_command(folder: Path, app: Server, browser: Path) -> list[object]:
    project = folder / f"by-hand-{app.port}"
    project.mkdir()
    (project / "node_modules").symlink_to(_PLAYWRIGHT)
    shutil.copy(PEERS / "demo-states.spec.js", project)
    # The demo's API allows this spelling of the origin only.
    use = {
        "baseURL": f"http://localhost:{app.port}",
        "launchOptions": {"executablePath": str(browser)},
    }
    settings = {"fullyParallel": True, "workers": 2, "use": use}
    (project / "playwright.config.js").write_text(f"module.exports = {json.dumps(settings)};")
    return ["node", _PLAYWRIGHT / "playwright" / "cli.js", "test", "--config", project]
