import select
import socket
import time
from contextlib import suppress

import pytest


def until(condition, seconds=60, what=None):
    """The condition's first truthy value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"waited {seconds} s for {what() if what else condition}")
        time.sleep(0.03)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port, for_seconds=0):
    """`for_seconds` sees through Vite, which first listens for a moment to check the port."""
    for host in ("127.0.0.1", "::1"):
        with suppress(OSError), socket.create_connection((host, port), timeout=5) as connection:
            return not (for_seconds and select.select([connection], [], [], for_seconds)[0])
    return False
