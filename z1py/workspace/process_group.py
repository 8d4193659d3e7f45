"""Finds and ends a process tree, on any platform."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from z1py.system import (
    Watchdog,
    followers,
    is_background_job,
    is_locked,
    lock,
    shell_command,
    start_leader,
    try_lock,
    unread_bytes,
)

if TYPE_CHECKING:
    import psutil

__all__ = [
    "end_tree",
    "is_background_job",
    "is_locked",
    "listening_ports",
    "living_tree",
    "lock",
    "shell_command",
    "start_leader",
    "start_watchdog",
    "try_lock",
    "unread_bytes",
]

GRACE_S = 2.0  # From SIGTERM to SIGKILL.
GIVE_UP_S = 10.0  # Even SIGKILL cannot end another user's process, or one stuck in the kernel.
POLL_S = 0.025


def start_watchdog(on_close: Sequence[str]) -> Watchdog:
    return Watchdog(on_close)


def living_tree(leader: int, known: "Sequence[psutil.Process]" = ()) -> "list[psutil.Process]":
    """The leader's followers and the `known` processes, with descendants that have left them.

    Oldest first: a shell that outlived its child would go on to its next command.
    """
    import psutil

    tree = {process for process in known if process.is_running()}
    for pid in followers(leader):
        with suppress(psutil.Error):
            tree.add(psutil.Process(pid))
    for process in list(tree):
        with suppress(psutil.Error):
            tree.update(process.children(recursive=True))
    living = {}
    for process in tree:
        with suppress(psutil.Error):
            # In a container, nobody may ever collect a zombie. One with threads left is
            # still dying, and still holds its ports.
            if process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                living[process] = process.create_time(), process.pid
    return sorted(living, key=living.__getitem__)


def listening_ports(leader: int) -> set[int]:
    import psutil

    ports: set[int] = set()
    for process in living_tree(leader):
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp")
            ports.update(each.laddr[1] for each in sockets if each.status == psutil.CONN_LISTEN)
    return ports


def end_tree(leader: int) -> None:
    """Blocks until the tree is gone: dev servers refuse to start beside a leftover."""
    import psutil

    started = time.monotonic()
    tree = living_tree(leader)
    _to_each(tree, psutil.Process.terminate)
    _to_each(tree, psutil.Process.resume)  # A stopped process cannot act on SIGTERM.
    while tree and time.monotonic() - started < GIVE_UP_S:
        time.sleep(POLL_S)
        tree = living_tree(leader, tree)
        if time.monotonic() - started >= GRACE_S:
            _to_each(tree, psutil.Process.kill)


def _to_each(tree: "Sequence[psutil.Process]", act: "Callable[[psutil.Process], None]") -> None:
    import psutil

    for process in tree:
        with suppress(psutil.Error):
            act(process)
