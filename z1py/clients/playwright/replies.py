"""The reply that a sweep has forced, in the forms that a test needs."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from z1py.clients.playwright.steps import literal
from z1py.contract.findings import FixedReply
from z1py.core.batches.trpc import is_superjson


@dataclass(frozen=True)
class WrittenReply:
    fixed: FixedReply

    @property
    def value(self) -> Any:
        return json.loads(self.fixed.body)

    @property
    def options(self) -> str:
        """Of `route.fulfill`."""
        headers, content = dict(self.fixed.headers), f"body: {literal(self.fixed.body)}"
        with suppress(ValueError):
            content = f"json: {literal(self.value)}"
            if headers.get("content-type", "").startswith("application/json"):
                del headers["content-type"]
        if own := [
            name
            for name in headers
            if name not in ("content-type", "access-control-expose-headers")
        ]:
            headers["access-control-expose-headers"] = ", ".join(own)
        parts = [f"status: {self.fixed.status}", *[f"headers: {literal(headers)}"] * bool(headers)]
        return f"{{ {', '.join([*parts, content])} }}"

    @property
    def is_superjson(self) -> bool:
        return is_superjson(self._of_the_procedure)

    @property
    def in_a_stream(self) -> Any:
        """There, tRPC's transformer works on the whole line."""
        plain = self._of_the_procedure["json"] if self.is_superjson else self._of_the_procedure
        return {"error": plain} if "error" in self.value else {"result": {"data": plain}}

    @property
    def _of_the_procedure(self) -> Any:
        return self.value.get("error") or self.value.get("result", {}).get("data")
