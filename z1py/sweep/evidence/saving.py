"""Evidence as a file: gzipped lines of JSON, first the version and then one for each request."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.sweep_results import State
from z1py.sweep.evidence.evidence import Evidence


class _Head(Model):
    version: Literal[1]


class SavedRequest(Model):
    page: str
    steps: list[str]
    request: str
    states: list[State]  # Those to judge. The evidence may hold others, to compare them with.
    evidence: Evidence


def begin_file(path: Path) -> None:
    path.write_bytes(_line(_Head(version=1)))


def append_to(path: Path, saved: SavedRequest) -> None:
    with path.open("ab") as file:
        file.write(_line(saved))


def read_evidence(path: Path) -> Iterator[SavedRequest]:
    try:
        with gzip.open(path) as lines:
            _Head.model_validate_json(next(lines, b""))
            yield from map(SavedRequest.model_validate_json, lines)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile):
        cause = f"{path} is no whole file of evidence of version 1"
        raise Z1Error(
            Code.INVALID_FILE, cause, "Write one with z1 sweep --save-evidence."
        ) from None
    except OSError as error:
        raise Z1Error(Code.INVALID_FILE, f"cannot read {path}: {error.strerror}") from None


def _line(content: Model) -> bytes:
    return gzip.compress(content.model_dump_json(exclude_defaults=True).encode() + b"\n", mtime=0)
