"""The actions of frameworks, which read the reply themselves, in a format of their own."""

from typing import Any

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol

_HEADERS = ("next-action", "x-sveltekit-action", "x-inertia", "hx-request")


class Actions(Protocol):
    rank = 10

    def speaks(self, request: Request, reply: Any) -> bool:
        is_react_routers = "".join(request.address.segments).endswith(".data")
        return is_react_routers or any(name in request.headers for name in _HEADERS)

    def operations(self, request: Request) -> list[str]:
        return [request.action] if request.action else []


PROTOCOL = Actions()
