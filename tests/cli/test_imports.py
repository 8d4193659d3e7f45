import subprocess
import sys

import pytest
import trustme

_AFTER_THE_IMPORTS = """
import gc, os, ssl, sys
from z1py.cli.imports import importing_quickly

before = dict(os.environ)
with importing_quickly():
    import z1py.app
assert os.environ == before and gc.isenabled()
"""


def after_the_imports(code, env):
    command = [sys.executable, "-c", _AFTER_THE_IMPORTS + code]
    return subprocess.check_output(command, env=env, text=True).strip()


def test_the_relay_still_trusts_the_authorities_that_the_user_named(tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    count = "print(len(ssl.create_default_context().get_ca_certs()))"

    assert after_the_imports(count, {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}) == "1"


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("z1py.app", "PIL jinja2 mcp psutil rich websockets yaml"),
        ("z1py.app", "z1py.browser.chromium z1py.browser.firefox z1py.sweep.visits"),
        ("z1py.app", "z1py.hub.handlers.dom z1py.hub.handlers.sweep z1py.hub.handlers.screenshots"),
        ("z1py.cli.call, z1py.clients.link", "aiohttp mcp pydantic rich"),
        ("z1py.cli.main", "aiohttp asyncio pydantic rich websockets"),
    ],
)
def test_a_command_starts_without_the_libraries_that_it_may_never_use(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not set(unwanted.split()) & set(loaded)


def test_the_dev_server_inherits_no_certificate_setting_of_z1s():
    assert after_the_imports("print(os.environ.get('SSL_CERT_FILE'))", {}) == "None"
