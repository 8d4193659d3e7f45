import http.client
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest


@pytest.fixture
def fetch():
    """Sends a request through a proxy from another thread; the future gives status and body."""

    def send(z1, path, method="GET", body=None, headers=None):
        with closing(http.client.HTTPConnection("localhost", z1.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return reply.status, reply.read()

    pool = ThreadPoolExecutor(8)
    yield lambda *arguments, **options: pool.submit(send, *arguments, **options)
    pool.shutdown(wait=False)
