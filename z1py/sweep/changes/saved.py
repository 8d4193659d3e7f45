"""What a sweep of the whole app leaves for the next: names, hashes and results, and no reply."""

import logging
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from z1py.contract.coverage import Covered
from z1py.contract.model import Model
from z1py.contract.sweep import Sweep
from z1py.contract.sweep_results import Problem, StateResult
from z1py.sweep.knowledge import digest
from z1py.sweep.results.problems import Account
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.snapshots import Snapshot
from z1py.workspace.state import PRIVATE_FILE, SAVED_SWEEP, state_folder

log = logging.getLogger(__name__)

_SHAPE_THE_RESULT = {
    *("match", "states", "url", "exclude", "reads", "allow_writes", "shard", "max_pages"),
    *("api_schema", "signed_out"),
}


class SavedPage(Model):
    pattern: str
    url: str
    is_signed_out: bool = False
    is_read_by_a_link: bool = False
    files: list[str] | None  # Those whose functions it runs. None if they are not known.
    links: list[str]  # The patterns of other pages.
    facts: list[str]


class SavedSweep(Model):
    version: Literal[1] = 1
    z1: str
    files: Snapshot
    pages: list[SavedPage]
    claims: dict[str, str]
    nulls: list[tuple[list[str], list[str]]]
    results: list[StateResult]
    accounts: dict[str, Account]
    problems: list[Problem]
    coverage: list[Covered]


def path_for(project: Path, asked: Sweep) -> Path:
    """Sweeps that are asked for other things do not share one."""
    settings = asked.model_dump(include=_SHAPE_THE_RESULT)
    return state_folder(project) / SAVED_SWEEP.format(digest(settings))


def read_saved(path: Path) -> SavedSweep | str:
    """Or why there is none."""
    try:
        saved = SavedSweep.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return "no earlier sweep with these settings is saved"
    except (OSError, ValueError):
        return "what the last sweep has saved is damaged, or of another version"
    return (
        saved if saved.z1 == version("z1py") else f"the last sweep was made by Z1 {saved.z1[:20]}"
    )


def save(path: Path, saved: SavedSweep) -> None:
    try:
        write_atomically(path, saved.model_dump_json().encode(), PRIVATE_FILE)
    except OSError as error:  # The sweep's result is worth having without this.
        log.warning("the sweep could not be saved in %s: %s", path, error.strerror)
