"""A process tree that cannot outlive Z1, even if Z1 gets SIGKILL.

Where the system does not see to that itself, the watchdog runs this module to end the tree.
"""

import asyncio
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from z1py.workspace.process_group import end_tree, living_tree, start_watchdog

LEFTOVER_POLL_S = 1.0


class WatchedProcess:
    """Takes `subprocess.Popen`'s options.

    It does not use asyncio's subprocesses, whose `wait` also waits for every grandchild that
    inherited a pipe.
    """

    def __init__(self, argv: Sequence[str], *, scratch: Path | None = None, **options: Any) -> None:
        """If Z1 is killed, the folder `scratch` goes after the tree."""
        folders = [str(scratch.absolute())] if scratch else []
        self._watchdog = start_watchdog([sys.executable, "-P", "-m", __name__, *folders])
        try:
            self.process: subprocess.Popen[bytes] = self._watchdog.start_leader(argv, **options)
        except BaseException:
            self._dismiss_watchdog()
            raise
        self._exit: Future[int] = Future()
        self._exit.set_running_or_notify_cancel()  # A cancelled waiter must not cancel it.
        self._gone = False
        threading.Thread(target=self._follow, name="z1-child", daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        """The first process's; minus the signal's number if one ended it."""
        return self._exit.result() if self._exit.done() else None

    async def wait(self) -> int:
        return await asyncio.wrap_future(self._exit)

    async def stop(self) -> None:
        """Returns once the whole tree is gone."""
        await asyncio.to_thread(self._end)
        await self.wait()

    def _end(self) -> None:
        if not self._gone:
            end_tree(self.process.pid)
        self._dismiss_watchdog()

    def _follow(self) -> None:
        self._exit.set_result(self.process.wait())
        # A script may leave its server running behind it. Once that has gone too, the system
        # may give the id to a stranger, whom nothing here must signal.
        while living_tree(self.process.pid):
            time.sleep(LEFTOVER_POLL_S)
        self._dismiss_watchdog()

    def _dismiss_watchdog(self) -> None:
        self._gone = True
        self._watchdog.dismiss()


if __name__ == "__main__":
    end_tree(int(sys.argv[-1]))
    for folder in sys.argv[1:-1]:
        shutil.rmtree(folder, ignore_errors=True)
