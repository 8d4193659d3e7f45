"""Shows that a sweep goes on: as a bar in a terminal, and elsewhere as a line now and then."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from rich import progress
from rich.console import Console

from z1py.clients.protocol import Progress
from z1py.contract.sweep import FOUND
from z1py.contract.text import printable

SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress(*, tells_findings: bool) -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    text = progress.TextColumn("{task.description}", markup=False)
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), text)
    bar = progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    )
    task, ended = bar.add_task("starting", total=None), threading.Event()

    def tell(at: Progress) -> None:
        doing = printable(at.doing)
        if not doing.startswith(FOUND):
            bar.update(task, completed=at.done, total=at.total, description=doing[:80])
        elif tells_findings:
            console.print(doing)

    def print_lines() -> None:
        for seconds in count(SECONDS_BETWEEN_LINES, SECONDS_BETWEEN_LINES):
            if ended.wait(SECONDS_BETWEEN_LINES):
                return
            [now] = bar.tasks
            console.print(f"{seconds} s, step {now.completed:.0f}: {now.description}")

    if not console.is_terminal:
        threading.Thread(target=print_lines, daemon=True).start()
    try:
        with bar:
            yield tell
    finally:
        ended.set()
