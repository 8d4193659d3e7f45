"""The one seam for POSIX-only calls: process trees, file locks and the terminal.

Imports nothing heavy at the top, because every short-lived command probes a lock.
"""

import fcntl
import os
import signal
import stat
import subprocess
import sys
import termios
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import psutil

GRACE_S = 2.0  # From SIGTERM to SIGKILL.
GIVE_UP_S = 10.0  # Even SIGKILL cannot end another user's process, or one stuck in the kernel.
POLL_S = 0.025

# Reads the leader's id, then waits for the pipe to close. The last resort is for a Python
# that was uninstalled meanwhile.
WATCHDOG_SCRIPT = 'read -r leader || exit; read -r _; "$@" "$leader" || kill -s KILL -- "-$leader"'


def shell_command(command: str) -> list[str]:
    return ["/bin/sh", "-c", command]


def start_leader(argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a process in a session of its own, out of reach of the terminal and its signals."""
    return subprocess.Popen(argv, start_new_session=True, **options)


def start_watchdog(on_close: Sequence[str]) -> subprocess.Popen[bytes]:
    """A shell that, once its stdin closes, runs `on_close` with the line that it was sent."""
    return start_leader(
        [*shell_command(WATCHDOG_SCRIPT), "z1-watchdog", *on_close],
        bufsize=0,
        cwd="/",
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def living_tree(leader: int, known: "Sequence[psutil.Process]" = ()) -> "list[psutil.Process]":
    """The leader's session and the `known` processes, with descendants that left the session."""
    import psutil

    tree = {process for process in known if process.is_running()}
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid and os.getsid(pid) == leader:
                tree.add(psutil.Process(pid))
    for process in list(tree):
        with suppress(psutil.Error):
            tree.update(process.children(recursive=True))
    living = []
    for process in tree:
        with suppress(psutil.Error):
            # In a container, nobody may ever collect a zombie. One with threads left is
            # still dying, and still holds its ports.
            if process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                living.append(process)
    return living


def end_tree(leader: int) -> None:
    """Blocks until the tree is gone: dev servers refuse to start beside a leftover."""
    started = time.monotonic()
    tree = living_tree(leader)
    _signal(tree, signal.SIGTERM)
    _signal(tree, signal.SIGCONT)  # A stopped process cannot act on SIGTERM.
    while tree and time.monotonic() - started < GIVE_UP_S:
        time.sleep(POLL_S)
        tree = living_tree(leader, tree)
        if time.monotonic() - started >= GRACE_S:
            _signal(tree, signal.SIGKILL)


def _signal(tree: "Sequence[psutil.Process]", number: signal.Signals) -> None:
    import psutil

    for process in tree:
        with suppress(psutil.Error):
            process.send_signal(number)


def lock(file: IO[bytes]) -> None:
    """Locks the file until it is closed, or this process dies."""
    fcntl.flock(file, fcntl.LOCK_EX)


def try_lock(file: IO[bytes]) -> bool:
    return _try_flock(file, fcntl.LOCK_EX)


def is_locked(file: IO[bytes]) -> bool:
    """Close the file soon after: until then, the probe keeps `lock` waiting."""
    return not _try_flock(file, fcntl.LOCK_SH)


def _try_flock(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_background_job() -> bool:
    """Whether this process has a terminal, and another job has the use of it."""
    try:
        with Path(os.ctermid()).open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) != os.getpgrp()
    except OSError:
        return False


def unread_bytes(descriptor: int) -> int:
    """How much waits in a pipe for its reader; 0 for anything but a pipe."""
    if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        return 0
    return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)
