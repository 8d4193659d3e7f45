"""Bundles a project's files with the libraries of one of the test apps."""

import os
import subprocess

from tests.harness.apps import APPS, ESBUILD
from tests.harness.small_pages import script_reply

_FLAGS = ("--bundle", "--sourcemap=inline", "--jsx=automatic", "--jsx-dev", "--log-level=error")


def bundled(project, libraries_of, **files):
    """Writes each file as `NAME.jsx`, and gives a route that serves the bundle of `main`."""
    for name, text in files.items():
        (project / f"{name}.jsx").write_text(text)
    env = os.environ | {"NODE_PATH": str(APPS / libraries_of / "node_modules")}
    return script_reply(
        subprocess.check_output([ESBUILD, "main.jsx", *_FLAGS], cwd=project, env=env)
    )
