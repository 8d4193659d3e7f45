"""What ten times the rules, the captures or the page costs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from scripts.bench.comparison import nginx
from scripts.bench.comparison.chromium import offline_chromium
from scripts.bench.comparison.processes import milliseconds
from scripts.bench.comparison.table import Row, at_most_times, interleaved
from scripts.bench.comparison.traffic import burst
from scripts.bench.comparison.z1_proxy import RULES, Z1Proxy, z1_proxy

GROWTH = 10
CAPTURES = 500
TABLE_ROWS = 500  # Of five elements each.
_ROW = "<tr><td>{0}</td><td>Customer {0}</td><td><button>Edit</button></td></tr>"
_PAGE = """<!doctype html><title>Orders</title>
<button id="like" onclick="likes.textContent++">Like</button> <span id="likes">0</span>
<table>{}</table>"""

Pair = dict[str, Z1Proxy]  # The larger first.


def measure(folder: Path) -> Iterator[Row]:
    browser = {"Z1_BROWSER": str(offline_chromium(folder))}
    with nginx.file_server(folder) as site, ExitStack() as stack:

        def start(rules: int = RULES, captures: int = CAPTURES) -> Z1Proxy:
            env = browser | {"Z1_REQUEST_BUFFER": str(captures)}
            return stack.enter_context(z1_proxy(folder, site, rules, env))

        usual, many_captures = start(), start(captures=CAPTURES * GROWTH)
        many_rules = start(rules=RULES * GROWTH)
        yield _request_cost("rules", _pair(many_rules, usual, RULES, "rules"))
        pair = _pair(many_captures, usual, CAPTURES, "captures")
        yield _request_cost("captures", pair)
        yield _call_cost("captures", pair, "z1_observe", path="/api", status=500)
        _show_table(many_rules, folder, TABLE_ROWS * GROWTH)
        _show_table(usual, folder, TABLE_ROWS)
        pair = _pair(many_rules, usual, TABLE_ROWS, "table rows")
        yield _call_cost("page", pair, "z1_click", selector="#like")
        yield _call_cost("page", pair, "z1_snapshot")


def _pair(larger: Z1Proxy, smaller: Z1Proxy, size: int, unit: str) -> Pair:
    return {f"{size * GROWTH:,} {unit}": larger, f"{size:,} {unit}": smaller}


def _show_table(z1: Z1Proxy, folder: Path, rows: int) -> None:
    page = _PAGE.format("".join(map(_ROW.format, range(rows))))
    (folder / "site" / f"{rows}.html").write_text(page)
    z1.link.call("z1_navigate", {"url": f"/{rows}.html"})


def _request_cost(grown: str, pair: Pair) -> Row:
    return _row(f"{grown}: CPU a request, µs", pair, 3, lambda z1: burst(z1, 6, 1).cpu_us)


def _call_cost(grown: str, pair: Pair, tool: str, **arguments: object) -> Row:
    def time_call(z1: Z1Proxy) -> float:
        return milliseconds(lambda: z1.link.call(tool, arguments))

    return _row(f"{grown}: `{tool}`, ms", pair, 9, time_call)


def _row(measure: str, pair: Pair, rounds: int, cost: Callable[[Z1Proxy], float]) -> Row:
    for z1 in pair.values():
        cost(z1)  # Fills the buffers, and loads what a first call needs.
    costs = interleaved(rounds, pair, lambda name: cost(pair[name]))
    _, smaller = pair
    return Row(f"Ten times the {measure}", costs, [at_most_times(GROWTH, smaller)])
