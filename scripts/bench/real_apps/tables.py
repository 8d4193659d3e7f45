"""The saved runs of each app, as Markdown tables."""

from collections import Counter
from pathlib import Path

from scripts.bench.real_apps.manifest import App
from scripts.bench.real_apps.running import Run
from scripts.bench.real_apps.scoring import (
    count_problems,
    count_requests,
    is_caught,
    seconds_per_state,
    swept_in,
    verdicts_in,
)

FIRST_CONTACT, LATEST = "first-contact", "latest"
_COLUMNS = (
    *(
        "App",
        "Requests judged",
        "Unlisted",
        "Real, minor, false",
        "Real of the grave",
        "Causes",
        "Place named",
    ),
    *("Regressions caught", "Green: quiet", "Green: busy", "Data changed"),
    *("Seconds", "Processor seconds", "Loads"),
)
_SPEED_COLUMNS = (
    "App",
    "A judged state, ms",
    "Beside, ms",
    "Ratio",
    "Same verdicts: quiet",
    "Busy",
)


def table(apps: list[App], series: str) -> str:
    counted = {app.name: _count(app, app.runs / series) for app in apps}
    rows = {name: counts for name, counts in counted.items() if counts}
    rows["All"] = sum(rows.values(), Counter[str]())
    return _markdown(_COLUMNS, [(name, *_cells(counts)) for name, counts in rows.items()])


def speed_table(apps: list[App]) -> str:
    rows = []
    for app in apps:
        runs = _runs_in(app.runs / LATEST)
        swept = {name: each for name, run in runs.items() if (each := swept_in(run))}
        if (own := swept.get("baseline")) is None:
            continue
        other = swept.get("beside")
        times = [seconds_per_state(own), seconds_per_state(other) if other else None]
        ratio = f"{times[0] / times[1]:.2f}" if times[0] and times[1] else "-"
        alike = [
            [
                name in swept and verdicts_in(swept[name]) == verdicts_in(own)
                for name in runs
                if name.startswith(kinds)
            ]
            for kinds in (("baseline", "quiet"), ("busy",))
        ]
        rows.append(
            (
                app.name,
                *(f"{each * 1000:,.0f}" if each else "-" for each in times),
                ratio,
                *(f"{sum(each)} of {len(each)}" for each in alike),
            )
        )
    return _markdown(_SPEED_COLUMNS, rows)


def changed_table(apps: list[App]) -> str:
    """Each regression's `--changed` beside its whole sweep."""
    rows: list[tuple[str, ...]] = []
    for app in apps:
        runs = _runs_in(app.runs / LATEST)
        swept = {name: each for name, run in runs.items() if (each := swept_in(run))}
        pairs = [
            (own, whole)
            for name, own in swept.items()
            if name.startswith("changed-")
            and (whole := swept.get(name.replace("changed", "regression")))
        ]
        same = sum(verdicts_in(own) == verdicts_in(whole) for own, whole in pairs)
        narrow = [(e, whole) for e, whole in pairs if e.changes and not e.changes.whole_because]
        shares = ", ".join(f"{e.seconds:.0f} of {whole.seconds:.0f}" for e, whole in narrow)
        cells = (f"{same} of {len(pairs)}", f"{len(narrow)} of {len(pairs)}", shares or "-")
        rows += [(app.name, *cells)] if pairs else []
    return _markdown(("App", "Same verdicts", "Narrowed", "Seconds of those"), rows)


def _markdown(columns: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [columns, ("---", *["---:"] * (len(columns) - 1)), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _runs_in(folder: Path) -> dict[str, Run]:
    return {each.stem: Run.model_validate_json(each.read_bytes()) for each in folder.glob("*.run")}


def _count(app: App, folder: Path) -> Counter[str]:
    runs = {name: run for name, run in _runs_in(folder).items() if name != "beside"}
    if (first := runs.get("baseline")) is None:
        return Counter()
    swept, manifest = swept_in(first), app.manifest
    counts = count_requests(manifest.requests, swept) + count_problems(app.labels, swept)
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
        share("grave and real", counts["grave"]),
        str(counts["causes"]),
        share("placed", counts["real"]),
        share("caught", counts["regressions"]),
        share("quiet", counts["quiet runs"]),
        share("busy", counts["busy runs"]),
        share("changed", counts["dumped"]),
        *(str(counts[each]) for each in ("seconds", "processor", "loads")),
    ]
