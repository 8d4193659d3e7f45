"""Z1 as users run it: the real command, with rules in place and a tab connected."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from scripts.bench.comparison.chromium import Browser
from scripts.bench.comparison.processes import Server, free_port, serving, until
from z1py.clients.link import HubLink
from z1py.workspace.session import find_session

COMMAND = Path(sys.executable).with_name("z1")
RULES = 20

# None matches. Like the measured URL, three in five start with /api, and one in five may start
# with anything.
_MATCHES = (
    "GET /api/orders-{}",
    "POST /api/teams-{}/:id",
    "/api/*-{}.csv",
    "/account-{}/settings",
    "**/report-{}",
)


@dataclass(frozen=True)
class Z1Proxy(Server):
    project: Path
    link: HubLink

    def open_tab(self, browser: Browser, path: str = "/") -> None:
        browser.open(self.url + path)
        until(lambda: self.link.call("z1_status").value["tabs"], "the tab to connect")


@contextmanager
def z1_proxy(
    folder: Path, target: Server, rules: int = RULES, env: Mapping[str, str] | None = None
) -> Iterator[Z1Proxy]:
    project, port = Path(mkdtemp(dir=folder)), free_port()
    with (
        serving([COMMAND, "proxy", target.url, "--port", port], port, project, env) as server,
        closing(HubLink(lambda: find_session(project, os.environ), "benchmark")) as link,
    ):
        for number in range(rules):
            match = _MATCHES[number % len(_MATCHES)].format(number)
            link.call("z1_inject", {"match": match, "action": "drop", "ttl_ms": 0})
        yield Z1Proxy(port, server.process, project, link)
