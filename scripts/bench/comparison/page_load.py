"""A cold load of a Vite app with 1,000 modules, with and without Z1."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from scripts.bench.comparison import nginx, vite
from scripts.bench.comparison.chromium import Browser, running_chromium
from scripts.bench.comparison.proxies import bare_proxy
from scripts.bench.comparison.table import DIRECT, Z1, Row, at_most_times, interleaved
from scripts.bench.comparison.z1_proxy import z1_proxy

MODULES = 1000
CHILDREN = 10  # How many other modules a module imports, until there are enough.
ROUNDS = 15

_COMPONENT = """import {{ useState }} from "react";
{imports}

export function Part{number}() {{
  const [count] = useState({number});
  return <div className="part">{{count}}{children}</div>;
}}
"""
_MAIN = """import { createRoot } from "react-dom/client";
import { Part0 } from "./Part0.jsx";

createRoot(document.getElementById("root")).render(<Part0 />);
"""
# Milliseconds from the start of the navigation until every selector matches.
_SHOWN = """new Promise((resolve) => {
  const look = () => %s.every((selector) => document.querySelector(selector))
    ? resolve(performance.now())
    : setTimeout(look, 5);
  look();
})"""


def measure(folder: Path) -> Iterator[Row]:
    app = vite.copy_of_demo(folder)
    (app / "src" / "main.jsx").write_text(_MAIN)
    write_modules(app / "src", MODULES)
    with (
        vite.dev_server(app) as server,
        z1_proxy(folder, server) as z1,
        nginx.reverse_proxy(folder, server) as fastest,
        bare_proxy(server) as bare,
        running_chromium(folder) as browser,
    ):
        loads = {
            Z1: lambda: _load_ms(browser, z1.url, [".part", "z1-panel"]),
            "nginx": lambda: _load_ms(browser, fastest.url, [".part"]),
            "aiohttp alone": lambda: _load_ms(browser, bare.url, [".part"]),
            DIRECT: lambda: _load_ms(browser, server.url, [".part"]),
        }
        interleaved(2, loads, lambda name: loads[name]())  # Vite compiles on first request.
        times = interleaved(ROUNDS, loads, lambda name: loads[name]())
    yield Row("Cold load of 1,000 Vite modules, ms", times, [at_most_times(1.10, DIRECT)])


def _load_ms(browser: Browser, url: str, selectors: list[str]) -> float:
    with closing(browser.open(url)) as tab:
        return float(tab.evaluate(_SHOWN % selectors))


def write_modules(source: Path, count: int) -> None:
    """Part0.jsx imports them all."""
    for number in range(count):
        first = number * CHILDREN + 1
        children = [f"Part{child}" for child in range(first, min(first + CHILDREN, count))]
        code = _COMPONENT.format(
            number=number,
            imports="\n".join(f'import {{ {name} }} from "./{name}.jsx";' for name in children),
            children="".join(f"<{name} />" for name in children),
        )
        (source / f"Part{number}.jsx").write_text(code)
