"""What a sweep in CI reads and writes: its baseline, its report, and files for other tools."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from z1py.clients.artifacts import write_file
from z1py.clients.protocol import Reply
from z1py.contract.errors import Code, Z1Error
from z1py.contract.operation import Image
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Severity
from z1py.contract.sweep_text import as_text, for_an_agent, headline
from z1py.contract.text import counted, one_line, printable
from z1py.core.findings.baseline import Baseline, Standing, baseline_text, parse_baseline
from z1py.core.findings.junit import sweep_junit
from z1py.core.findings.sarif import sarif_log
from z1py.core.findings.summary import job_summary
from z1py.sweep.report.exhibits import Exhibits
from z1py.sweep.report.page import render_report
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.source_files import repository_of

Call = Callable[[str, dict[str, Any]], Reply]


@dataclass(frozen=True)
class Gate:
    baseline: Path | None = None
    updates_baseline: bool = False
    report: Path | None = None
    junit: Path | None = None
    sarif: Path | None = None
    fail_on: Severity = "minor"
    summary: Path | None = None

    def accepted(self) -> Baseline | None:
        """Ask before the sweep as well, so that a bad file costs no waiting."""
        if self.baseline is None or (self.updates_baseline and not self.baseline.exists()):
            return None
        try:
            return parse_baseline(self.baseline.read_bytes(), str(self.baseline))
        except OSError as error:
            cause = f"cannot read the baseline {self.baseline}: {error.strerror}"
            raise Z1Error(Code.INVALID_FILE, cause, "Write it with --update-baseline.") from None

    def take(self, swept: Swept, call: Call) -> tuple[Standing, list[Path]]:
        """Gives the files that it has written too."""
        standing, written = Standing.of(swept, self.accepted()), []
        project = Path(call("z1_status", {}).value["project"] if self.report or self.sarif else "")
        if self.baseline and self.updates_baseline and not swept.unfinished:
            written.append(_replace(self.baseline, baseline_text(standing.accepted)))
        if self.report:
            page = render_report(swept, standing, Exhibits(partial(_picture, call), project))
            written.append(write_file(self.report, page.encode()))
        if self.junit:
            written.append(write_file(self.junit, sweep_junit(swept, standing, self.fail_on)))
        if self.sarif:
            folder = project.resolve().relative_to(repository_of(project)).as_posix()
            log = sarif_log(swept, standing, folder, _anchor_in(project))
            written.append(write_file(self.sarif, json.dumps(log, indent=2).encode()))
        if self.summary:
            before = self.summary.read_bytes() if self.summary.is_file() else b""
            written.append(write_file(self.summary, before + job_summary(swept, standing).encode()))
        return standing, written

    def fails(self, standing: Standing) -> bool:
        has_new = any(each.is_at_least(self.fail_on) for each in standing.new)
        return (has_new or bool(standing.lost)) and not self.updates_baseline

    def text(self, swept: Swept, standing: Standing) -> str:
        """Known problems are only counted, and of one that has spread only the new part is told."""
        if self.baseline is None:
            has_gone_on = swept.changes and swept.changes.new is not None
            return printable(for_an_agent(swept) if has_gone_on else as_text(swept))
        counts = f"{len(standing.known)} known, {len(standing.fixed)} fixed"
        counts += f", {len(standing.lost)} no longer judged" if standing.lost else ""
        title = f"{headline(swept, counted(len(standing.new), 'new problem'))}: {counts}"
        titles = (": ".join(filter(None, (standing.change_in(e), e.title))) for e in standing.new)
        problems = [
            each.model_copy(update={"title": title})
            for each, title in zip(standing.new, titles, strict=True)
        ]
        results = [e for e in swept.results if not e.is_finding or e.id in standing.new_findings]
        unknown = swept.model_copy(update={"results": results, "problems": problems})
        lines = [as_text(unknown, title=title)]
        if standing.lost:
            lines += ["No longer judged:", *(f"  {one_line(str(e), 300)}" for e in standing.lost)]
            lines += ["Mend that, or accept it with --update-baseline."] * self.fails(standing)
        if self.updates_baseline and swept.unfinished:
            lines.append("The baseline was left as it is, because the sweep is unfinished.")
        return printable("\n".join(lines))


def _picture(call: Call, name: str) -> Image:
    return Image.model_validate(call("z1_screenshots", {"name": name}).images[0])


def _replace(path: Path, text: str) -> Path:
    """A link stays a link, and a write that fails leaves the old file whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path.resolve(), text.encode(errors="backslashreplace"), None)
    except OSError as error:
        raise Z1Error(Code.INVALID_FILE, f"cannot write {path}: {error.strerror}") from None
    return path


def _anchor_in(project: Path) -> str:
    usual = ("package.json", "index.html", "README.md")
    return next((name for name in usual if (project / name).exists()), usual[0])
