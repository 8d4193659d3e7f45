"""Tells Claude's edits to a file from anyone else's, which Claude Code's rewind erases alike."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from claude_agent_sdk import HookContext, HookInput, HookJSONOutput, HookMatcher
from claude_agent_sdk.types import HookEvent

from z1py.chat.folders import resolved

_EDITING_TOOLS = ("Edit", "MultiEdit", "NotebookEdit", "Write")


class FileHistory:
    """Knows each file as Claude left it, and looks again before anything can hide a difference."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._checkpoints: list[str] = []
        self._digests: dict[Path, bytes | None] = {}
        # For each change by someone else, how many checkpoints came before it.
        self._other_changes: defaultdict[Path, set[int]] = defaultdict(set)

    @property
    def hooks(self) -> dict[HookEvent, list[HookMatcher]]:
        """Claude Code waits for a hook, so the file is seen just before and after each edit."""
        matcher = HookMatcher(matcher="|".join(_EDITING_TOOLS), hooks=[self._on_edit])
        return {"PreToolUse": [matcher], "PostToolUse": [matcher]}

    async def add_checkpoint(self, checkpoint: str) -> None:
        await self._find_other_changes(self._digests)
        self._checkpoints.append(checkpoint)

    async def before_call(self, tool: str, arguments: Mapping[str, Any]) -> None:
        await self._find_other_changes(self._edited_by(tool, arguments))

    async def changed_by_others(self, checkpoint: str, files: list[Path]) -> list[Path]:
        """Those of `files` that anything but Claude's editing tools has changed since then."""
        for unknown in set(files) - set(
            self._digests
        ):  # No hook saw its edit, so assume the worst.
            self._other_changes[unknown].add(len(self._checkpoints))
        await self._find_other_changes(files)
        place = self._checkpoints.index(checkpoint)
        return [file for file in files if max(self._other_changes[file], default=0) > place]

    async def note_rewind(self, checkpoint: str, files: list[Path]) -> list[Path]:
        """Returns those of `files` that the rewind did change."""
        place, digests = self._checkpoints.index(checkpoint), await _digests_of(files)
        rewound = [file for file in files if digests[file] != self._digests.get(file)]
        self._digests |= digests
        for file in rewound:
            self._other_changes[file] &= set(range(place + 1))
        return rewound

    async def _on_edit(self, call: HookInput, _: str | None, __: HookContext) -> HookJSONOutput:
        if call["hook_event_name"] == "PreToolUse":
            await self.before_call(call["tool_name"], call["tool_input"])
        elif call["hook_event_name"] == "PostToolUse":
            edited = self._edited_by(call["tool_name"], call["tool_input"])
            self._digests |= await _digests_of(edited)
        return {}

    def _edited_by(self, tool: str, arguments: Mapping[str, Any]) -> list[Path]:
        path = arguments.get("file_path") or arguments.get("notebook_path")
        return [resolved(self._folder / str(path))] if path and tool in _EDITING_TOOLS else []

    async def _find_other_changes(self, files: Iterable[Path]) -> None:
        for file, digest in (await _digests_of(files)).items():
            if self._digests.get(file, digest) != digest:
                self._other_changes[file].add(len(self._checkpoints))
            self._digests[file] = digest


async def _digests_of(files: Iterable[Path]) -> dict[Path, bytes | None]:
    return {file: await asyncio.to_thread(_digest, file) for file in list(files)}


def _digest(file: Path) -> bytes | None:
    try:
        if not file.is_file():  # Opening a pipe would never return.
            return None
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").digest()
    except OSError:
        return None
