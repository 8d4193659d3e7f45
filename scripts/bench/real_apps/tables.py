"""The saved runs of each app, as Markdown tables."""

from collections import Counter
from pathlib import Path

from scripts.bench.real_apps.manifest import App
from scripts.bench.real_apps.running import Run
from scripts.bench.real_apps.scoring import count_findings, count_requests, is_caught, swept_in

FIRST_CONTACT, LATEST = "first-contact", "latest"
_COLUMNS = (
    *("App", "Requests judged", "Unlisted", "Real, minor, false", "Causes", "Place named"),
    *("Regressions caught", "Green: quiet", "Green: busy", "Data changed"),
    *("Seconds", "Processor seconds", "Loads"),
)


def table(apps: list[App], series: str) -> str:
    counted = {app.name: _count(app, app.runs / series) for app in apps}
    rows = {name: counts for name, counts in counted.items() if counts}
    rows["All"] = sum(rows.values(), Counter[str]())
    lines = [_COLUMNS, ("---", *["---:"] * (len(_COLUMNS) - 1))]
    lines += [(name, *_cells(counts)) for name, counts in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _count(app: App, folder: Path) -> Counter[str]:
    runs = {e.stem: Run.model_validate_json(e.read_bytes()) for e in folder.glob("*.run")}
    if (first := runs.get("baseline")) is None:
        return Counter()
    swept, manifest = swept_in(first), app.manifest
    counts = count_requests(manifest.requests, swept) + count_findings(app.labels, swept)
    counts.update(seconds=round(first.seconds), processor=round(first.processor_seconds))
    counts.update(loads=swept.loads if swept else 0)
    for stage in ("quiet", "busy"):  # Without a baseline, there is no gate to be green.
        counts[f"{stage} runs"] += stage in runs or first.exit_code != 0
        counts[stage] += stage in runs and runs[stage].exit_code == 0
    unchanged = [runs[stage] for stage in ("baseline", "quiet", "busy") if stage in runs]
    for number, regression in enumerate(manifest.regressions, 1):
        run = runs.get(f"regression-{number}")
        counts["regressions"] += run is not None or first.exit_code != 0
        counts["caught"] += run is not None and is_caught(regression, run, unchanged)
    counts["dumped"] = sum(each.has_changed_data is not None for each in runs.values())
    counts["changed"] = sum(bool(each.has_changed_data) for each in runs.values())
    return counts


def _cells(counts: Counter[str]) -> list[str]:
    def share(part: str, whole: int) -> str:
        return f"{counts[part]} of {whole}" if whole else "-"

    unlabelled = f", and {counts['unlabelled']} unlabelled" if counts["unlabelled"] else ""
    return [
        share("judged", counts["judged"] + counts["listed"] + counts["unlisted"]),
        str(counts["unlisted"]),
        f"{counts['real']}, {counts['minor']}, {counts['false']}{unlabelled}",
        str(counts["causes"]),
        share("placed", counts["real"]),
        share("caught", counts["regressions"]),
        share("quiet", counts["quiet runs"]),
        share("busy", counts["busy runs"]),
        share("changed", counts["dumped"]),
        *(str(counts[each]) for each in ("seconds", "processor", "loads")),
    ]
