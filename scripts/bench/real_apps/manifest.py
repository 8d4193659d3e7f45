"""What the benchmark is told about one app. docs/benchmark.md describes the files."""

import tomllib
from pathlib import Path
from typing import Literal, TypeVar

import click

from z1py.contract.errors import Z1Error
from z1py.contract.faults import Side
from z1py.contract.model import Model, validated

M = TypeVar("M", bound=Model)


class KnownRequest(Model):
    match: str
    side: Side = "browser"


class Regression(Model):
    patch: str
    what: str
    page: str
    request: str
    fix_commit: str | None = None


class Manifest(Model):
    stack: str
    commit: str
    is_known: bool = False  # Z1 has been changed for it, so no further run is first contact.
    project: str
    reset: str | None = None
    services: list[str] = []
    ready: list[int] = []
    start: str
    port: int
    url: str = "/"
    setup: str | None = None
    dump: str | None = None
    env: dict[str, str] = {}
    requests: list[KnownRequest]
    regressions: list[Regression] = []


class Label(Model):
    findings: list[str]  # Their ids.
    label: Literal["real", "minor", "false"]  # A minor one is true, and not worth fixing.
    cause: str  # The same for findings that one edit would fix.
    fix_at: list[str] = []  # Such as `src/Note.vue:40-58`.
    why: str = ""


class Labels(Model):
    labels: list[Label] = []


class App:
    def __init__(self, manifest_file: Path) -> None:
        self.name, self.folder = manifest_file.stem, manifest_file.parent.resolve()
        self.manifest = _read(Manifest, manifest_file)
        self.project = self.folder / self.manifest.project
        self.runs = self.folder / f"{self.name}.runs"

    @property
    def labels(self) -> dict[str, Label]:
        file = self.folder / f"{self.name}.files" / "labels.toml"
        labels = _read(Labels, file).labels if file.exists() else []
        return {finding: each for each in labels for finding in each.findings}


def _read(kind: type[M], file: Path) -> M:
    try:
        return validated(kind, tomllib.loads(file.read_text(encoding="utf-8-sig")), str(file))
    except (OSError, ValueError) as error:
        raise click.ClickException(f"cannot read {file}: {error}") from None
    except Z1Error as error:
        raise click.ClickException(str(error)) from None
