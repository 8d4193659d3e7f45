"""Keeps two costs out of the proxy's start, which is nearly all imports."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_CERTIFICATES = "SSL_CERT_FILE"


@contextmanager
def importing_quickly() -> Iterator[None]:
    """Afterwards aiohttp's client trusts no authority; Z1 uses it on loopback only."""
    certificates = os.environ.get(_CERTIFICATES)
    # On import, aiohttp parses every certificate authority twice for that client.
    os.environ[_CERTIFICATES] = os.devnull
    gc.disable()
    try:
        yield
    finally:
        gc.collect()  # Making classes leaves cycles behind, which would be frozen too.
        gc.freeze()  # Modules are never garbage, so no later collection needs to walk them.
        gc.enable()
        if certificates is None:
            del os.environ[_CERTIFICATES]
        else:
            os.environ[_CERTIFICATES] = certificates
