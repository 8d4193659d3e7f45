"""What a run's figures were measured on."""

import platform
import re
import subprocess
from pathlib import Path

import psutil

from z1py.browser.programs import find_program


def describe_machine() -> str:
    programs = {"Node": "node", "Chromium": find_program("chromium", None).path, "nginx": "nginx"}
    versions = [f"Python {platform.python_version()}"]
    versions += [f"{name} {_version(program)}" for name, program in programs.items()]
    return (
        f"Measured on {psutil.cpu_count()} cores ({_processor()}) with "
        f"{psutil.virtual_memory().total / 1024**3:.0f} GB, under {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start. {', '.join(versions)}."
    )


def _processor() -> str:
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpus.read_text()) if cpus.exists() else None
    return named[1] if named else platform.machine()


def _version(program: str) -> str:
    flag = "-v" if program == "nginx" else "--version"
    run = subprocess.run([program, flag], capture_output=True, text=True, check=True)
    return str(re.findall(r"\d+\.\d+", run.stdout + run.stderr)[0])
