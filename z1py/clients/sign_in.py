"""Signs a run's own tab in, from a scenario or from Playwright's storage-state file."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from z1py.clients.scenarios.reading import Scenario, read_scenario
from z1py.clients.scenarios.running import Options, take_steps
from z1py.clients.slate import Slate
from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import validated
from z1py.contract.storage_state import LoadStorageState, StorageState

MAX_STATE_BYTES = 8_000_000
_REMEDY = "Write one with z1 export storage-state, or with Playwright's storageState."


@dataclass(frozen=True)
class SignIn:
    setup: Scenario | None = None
    state: StorageState | None = None

    @classmethod
    def read(cls, setup: Path | None, storage_state: Path | None) -> Self:
        return cls(
            read_scenario(setup, os.environ) if setup else None,
            _read_state(storage_state) if storage_state else None,
        )

    def __bool__(self) -> bool:
        return bool(self.setup or self.state)

    @property
    def first_page(self) -> str | None:
        steps = self.setup.steps if self.setup else []
        return next((each.arguments.get("url") for each in steps if each.name == "navigate"), None)

    def enter(self, slate: Slate, artifacts: Path) -> list[str]:
        """Gives what a reader should know."""
        notes = []
        if self.state:
            arguments = {"state": self.state.model_dump(by_alias=True, exclude_defaults=True)}
            notes += slate.call(LoadStorageState.command, arguments).value["notes"]
        if self.setup and (failure := take_steps(self.setup, slate, Options(artifacts)).failure):
            error = Z1Error(Code.NOT_REACHED, f"the setup failed at {failure.place}")
            error.notices = failure.lines()[1:]
            raise error
        return notes


def _read_state(path: Path) -> StorageState:
    try:
        if path.stat().st_size > MAX_STATE_BYTES:
            raise Z1Error(Code.LIMIT, f"{path} is over {MAX_STATE_BYTES:,} bytes", _REMEDY)
        given: Any = json.loads(path.read_bytes())
    except OSError as error:
        raise Z1Error(Code.INVALID_FILE, f"cannot read {path}: {error.strerror}", _REMEDY) from None
    except (ValueError, RecursionError) as error:
        raise Z1Error(Code.INVALID_FILE, f"{path} is not JSON ({error})", _REMEDY) from None
    if not (isinstance(given, dict) and given.keys() & {"cookies", "origins"}):
        raise Z1Error(Code.INVALID_FILE, f"{path} has neither cookies nor origins", _REMEDY)
    try:
        return validated(StorageState, given, str(path))
    except Z1Error as error:
        raise Z1Error(Code.INVALID_FILE, error.cause, _REMEDY) from None
