"""Runs the example scenarios again and again, each time with a new proxy, dev server and browser.

Usage: .venv/bin/python scripts/bench/flakes.py [RUNS]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
APP = ROOT / "examples" / "team"
SPAWN = "APP_PORT={port} API_PORT={port2} npm run dev"


def main(runs: int) -> int:
    subprocess.run([ROOT / "scripts" / "npm-install", APP], check=True)
    command = [sys.executable, "-m", "z1py", "run", str(ROOT / "examples" / "scenarios")]
    artifacts = Path(tempfile.mkdtemp(prefix="z1-flakes-"))
    seconds, failed = [], 0
    for number in range(1, runs + 1):
        started = time.monotonic()
        flags = ["--spawn", SPAWN, "--artifacts", str(artifacts / str(number))]
        run = subprocess.run([*command, *flags], cwd=APP, capture_output=True, text=True)
        seconds.append(time.monotonic() - started)
        if run.returncode:
            failed += 1
            print(f"run {number} failed:\n{run.stdout}{run.stderr}", flush=True)
    print(f"{failed} of {runs} runs failed; the median took {statistics.median(seconds):.1f} s")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 50))
