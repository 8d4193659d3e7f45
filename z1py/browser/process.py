"""A browser's process, and the profile that lasts as long as it does."""

import asyncio
import os
import shutil
import socket
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from z1py.browser.snaps import new_profile_for, snap_of
from z1py.contract.text import one_line
from z1py.system import browser_launch

_KILLED_BY_SIGNAL = 128  # A shell adds the signal's number to this.
_LAST_OUTPUT_BYTES = 4096


class Tree(Protocol):
    """A process tree that ends with Z1."""

    async def wait(self) -> int: ...

    async def stop(self) -> None: ...


Spawn = Callable[..., Tree]  # Takes `argv`, and the options of `subprocess.Popen`.


class BrowserProcess:
    def __init__(self, spawn: Spawn, profiles: Path, program: str) -> None:
        snap = snap_of(program)
        self.profile = new_profile_for(snap) if snap else Path(tempfile.mkdtemp(dir=profiles))
        self._spawn = spawn
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by stop)
        self._tree: Tree | None = None

    def start(
        self,
        argv: Sequence[str],
        *,
        channel: socket.socket | None = None,
        env: dict[str, str] | None = None,
    ) -> None:
        with browser_launch(argv, self.profile, channel) as launch:
            self._tree = self._spawn(
                **launch, stdout=self._log, stderr=self._log, env=os.environ | (env or {})
            )

    async def ending(self) -> str:
        """Waits for the browser to end, and says how it did."""
        assert self._tree
        code = await self._tree.wait()
        if code < 0 or _KILLED_BY_SIGNAL < code < 2 * _KILLED_BY_SIGNAL:
            return f"crashed (signal {abs(code) % _KILLED_BY_SIGNAL})"
        return f"exited with code {code}"

    def last_output(self) -> str:
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - _LAST_OUTPUT_BYTES))
        lines = self._log.read().decode(errors="replace").splitlines()
        return " ".join(one_line(line.strip()) for line in lines[-3:]).strip()

    async def stop(self) -> None:
        if self._tree:
            await self._tree.stop()
        await asyncio.to_thread(shutil.rmtree, self.profile, ignore_errors=True)
        self._log.close()
