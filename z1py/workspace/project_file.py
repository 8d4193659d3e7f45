"""`z1.toml`: the project's own settings for a sweep, by the names of its flags."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from z1py.contract.arguments import as_meant
from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model, validated
from z1py.contract.sweep import Sweep, as_list
from z1py.contract.sweep_results import Severity

NAME = "z1.toml"
VERSION = 1
MAX_BYTES = 256 * 1024
_REMEDY = 'Its table [sweep] takes the flags of z1 sweep, as in read = ["POST /api/report"].'
# A flag that can be repeated is a list, under its name in either number.
_OTHER_NAMES = {"reads": "read", "states": "state", "excludes": "exclude", "schema": "api_schema"}
_OF_THE_COMMAND = ("baseline", "report", "junit", "sarif", "setup", "storage_state")

Texts = Annotated[list[str], BeforeValidator(as_list)]


class SweepSettings(Model):
    scope: str | None = None
    url: str | None = None
    state: Texts | None = None
    exclude: Texts = []
    read: Texts = []
    allow_write: Texts = []
    allow_writes: bool | Texts = False
    timeout_ms: int | None = None
    max_pages: int | None = None
    max_seconds: int | None = None
    api_schema: str | None = None
    fail_on: Severity = "minor"
    baseline: str | None = None
    report: str | None = None
    junit: str | None = None
    sarif: str | None = None
    setup: str | None = None
    storage_state: str | None = None

    def files(self, project: Path) -> dict[str, Path]:
        """Only the command reads and writes these."""
        named = self.model_dump(include=set(_OF_THE_COMMAND), exclude_none=True)
        return {name: project / Path(path).expanduser() for name, path in named.items()}

    def applied_to(self, asked: Sweep) -> Sweep:
        """What a call gives wins, and lists of matches add up."""
        given = {name: getattr(asked, name) for name in asked.model_fields_set}
        own: dict[str, Any] = self.model_dump(include=set(Sweep.model_fields), exclude_none=True)
        own |= {"states": self.state} if self.state else {}
        if asked.trigger or asked.steps or asked.changed:
            own.pop("scope", None)
        if asked.only:  # A finding knows its page and its state.
            own.pop("url", None)
        allowed = [self.allow_writes, self.allow_write, asked.allow_writes]
        matches = [each for some in allowed if isinstance(some, list) for each in some]
        lists = {
            "exclude": list(dict.fromkeys(self.exclude + asked.exclude)),
            "reads": list(dict.fromkeys(self.read + asked.reads)),
            "allow_writes": True in allowed or list(dict.fromkeys(matches)) or False,
        }
        return validated(Sweep, as_meant(Sweep, own, NAME) | given | lists, NAME)


def folder_with_settings(start: Path) -> Path:
    """A command may be typed in any folder of the project."""
    return next((each for each in (start, *start.parents) if (each / NAME).is_file()), start)


def sweep_settings(project: Path) -> SweepSettings:
    """It is read for each sweep, so an edit needs no restart."""
    path = project / NAME
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Z1Error(Code.LIMIT, f"{path} is over {MAX_BYTES:,} bytes", _REMEDY)
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return SweepSettings()
    except OSError as error:
        raise _invalid(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Z1Error(Code.INVALID_FILE, f"{path} is not UTF-8", "Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _invalid(f"{path} is not TOML ({error})") from None
    if (version := content.pop("version", VERSION)) != VERSION:
        cause = f"{path} has version {version!r}, and Z1 reads {VERSION}"
        raise Z1Error(Code.INVALID_FILE, cause, "Update Z1.")
    table = content.pop("sweep", {})
    if content or not isinstance(table, dict):
        raise _invalid(f"{path} has {next(iter(content), 'sweep')!r} outside the table [sweep]")
    return _from_table(table, path)


def _from_table(table: dict[str, Any], path: Path) -> SweepSettings:
    names = [key.lstrip("-").replace("-", "_") for key in table]
    names = [_OTHER_NAMES.get(name, name) for name in names]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise _invalid(f"{path} has {twice!r} in two spellings")
    if "spawn" in names:  # A checkout must not choose what runs on a reviewer's machine.
        raise Z1Error(Code.INVALID_FILE, f"{path} cannot name a command", "Pass --spawn.")
    try:
        settings = validated(SweepSettings, dict(zip(names, table.values(), strict=True)), NAME)
        settings.applied_to(Sweep())
    except Z1Error as error:
        raise _invalid(error.cause.replace(NAME, str(path), 1)) from None
    return settings


def _invalid(cause: str) -> Z1Error:
    return Z1Error(Code.INVALID_FILE, cause, _REMEDY)
