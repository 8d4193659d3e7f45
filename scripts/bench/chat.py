"""Times a streamed chunk from the mock model to its reader: with Claude Code alone, and with Z1.

Run it from the repository's root: .venv/bin/python -m scripts.bench.chat
"""

# mypy: allow-untyped-calls

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from tests.harness.chat import BUNDLED_CLI, ChatProcess, empty_environment, events_of
from tests.harness.mock_model import MockModel, say

CHUNKS = 400
ROUNDS = 3
GAP_SECONDS = 0.01
TARGET_MS = 10


def stamp() -> str:
    time.sleep(GAP_SECONDS)
    return f"{time.perf_counter()} "


def age_ms(chunk: str) -> float:
    return (time.perf_counter() - float(chunk)) * 1000


def alone(chat: ChatProcess, prompt: str) -> list[float]:
    flags = ["--output-format", "stream-json", "--include-partial-messages", "--verbose"]
    with subprocess.Popen(
        [BUNDLED_CLI, "--print", prompt, *flags],
        cwd=chat.shop,
        env=empty_environment(chat.home, chat.model.url),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    ) as cli:
        assert cli.stdout is not None
        deltas = (json.loads(line).get("event", {}).get("delta", {}) for line in cli.stdout)
        return [age_ms(delta["text"]) for delta in deltas if "text" in delta]


def bridged(chat: ChatProcess, prompt: str) -> list[float]:
    chat.start_afresh()
    message = {"id": "1", "role": "user", "content": prompt}
    run = {"threadId": str(uuid4()), "runId": "1", "messages": [message]}
    with chat.open("POST", "/copilotkit", run) as reply:
        events = events_of(reply)
        return [age_ms(e["delta"]) for e in events if e["type"] == "TEXT_MESSAGE_CONTENT"]


def percentiles(ages: list[float]) -> list[float]:
    assert len(ages) == ROUNDS * CHUNKS, "chunks were lost or merged"
    cuts = statistics.quantiles(ages, n=100)
    return [cuts[49], cuts[94], cuts[98]]


def main() -> None:
    without_z1, with_z1 = [], []
    with (
        tempfile.TemporaryDirectory() as root,
        closing(MockModel()) as model,
        ChatProcess(Path(root), model) as chat,
    ):
        prompt = model.on("count", [say(*[stamp] * CHUNKS)])
        for _ in range(ROUNDS):  # In turns, so that a busy machine slows both.
            without_z1 += alone(chat, prompt)
            with_z1 += bridged(chat, prompt)
    before, after = percentiles(without_z1), percentiles(with_z1)
    added = [late - early for early, late in zip(before, after, strict=True)]
    print(f"{f'ms, {ROUNDS * CHUNKS} chunks':20}{'median':>8}{'p95':>8}{'p99':>8}")
    for name, row in {
        "Claude Code alone": before,
        "through z1 chat": after,
        "added": added,
    }.items():
        print(f"{name:20}" + "".join(f"{ms:8.2f}" for ms in row))
    is_met = max(added) <= TARGET_MS
    print(f"at most {TARGET_MS} ms added: {'met' if is_met else 'MISSED'}")
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
