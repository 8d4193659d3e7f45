"""Expectations that are checked by trying again."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from z1py.clients.protocol import Reply
from z1py.contract.errors import Code, Z1Error
from z1py.contract.expectations import ExpectValue
from z1py.contract.text import compact_json, one_line

FIRST_PAUSE_SECONDS = 0.02
LONGEST_PAUSE_SECONDS = 0.25
LEAST_EVAL_MS = 1000
# The element may not be there yet, or the page may be loading.
_MAY_PASS = (Code.SCRIPT_ERROR, Code.NAVIGATED)


def attempts(timeout_ms: int) -> Iterator[None]:
    """The first is at once, and the last is after the deadline."""
    deadline, pause = time.monotonic() + timeout_ms / 1000, FIRST_PAUSE_SECONDS
    yield
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 2, LONGEST_PAUSE_SECONDS)
        yield


def expect_value(call: Callable[[str, dict[str, Any]], Reply], expected: ExpectValue) -> None:
    arguments = {"code": expected.eval, "timeout_ms": max(expected.timeout_ms, LEAST_EVAL_MS)}
    for _ in attempts(expected.timeout_ms):
        try:
            result = call("z1_eval", arguments).value
        except Z1Error as error:
            if error.code not in _MAY_PASS:
                raise
            got = f"failed with {error.cause}"
            continue
        if _same(result["value"], expected.equals):
            return
        got = f"gave {'undefined' if result['undefined'] else compact_json(result['value'])}"
    wanted = one_line(compact_json(expected.equals), 1000)
    cause = f"expected {wanted}, but after {expected.timeout_ms} ms the code {one_line(got, 1000)}"
    raise Z1Error(Code.TIMEOUT, cause)


def _same(one: Any, other: Any) -> bool:
    """As in JSON: 1 is 1.0, and is not true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
