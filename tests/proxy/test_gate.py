import pytest

from z1py.contract.access import HUB_PATH, RELAY_PATH


@pytest.mark.parametrize("path", ["/", HUB_PATH, f"{RELAY_PATH}/localhost/"])
@pytest.mark.parametrize(
    "host",
    ["example.test", "localhost.example.test:80", "x@localhost", "0.0.0.0", "localhost:x", ""],
)
async def test_a_foreign_host_is_refused_on_every_route(z1, app, path, host):
    seen = await z1.ask(f"GET {path}", f"Host: {host}")
    assert (seen.status, seen["hub"], app.requests) == (403, None, [])
    assert b"only to localhost" in seen.body


@pytest.mark.parametrize("host", ["LOCALHOST:1", "a.b.localhost", "127.0.0.1:80", "[::1]:4000"])
async def test_a_loopback_host_is_passed_on_as_it_is(z1, app, host):
    await z1.ask("GET /", f"Host: {host}")
    assert app.requests[0]["host"] == host


@pytest.mark.parametrize(
    "path",
    [
        *(HUB_PATH, "/__devproxy", "/__devproxy?x", "//__devproxy/x", "/__DevProxy/x"),
        *("/%5f_devproxy/x", "/__devproxy%2Fx", "/a/../__devproxy/x", "/./__devproxy/x"),
        *("/\\__devproxy\\x", "/__devproxy/../x", "/__devproxy;a/x", f"{RELAY_PATH}x"),
    ],
)
async def test_no_spelling_of_the_reserved_path_is_forwarded(z1, app, path):
    assert (await z1.ask(f"GET {path}"))["hub"] == "1"
    assert (app.requests, z1.captures.all()) == ([], [])


@pytest.mark.parametrize("path", ["/__devproxy-docs", "/a/__devproxy/x", "/?next=/__devproxy/"])
async def test_paths_that_only_resemble_the_reserved_one_are_the_apps(z1, app, path):
    assert (await z1.ask(f"GET {path}")).body == b"ok"


async def test_an_absolute_target_may_name_only_z1(z1, app):
    assert (await z1.ask(f"GET {z1.origin}/a")).body == b"ok"
    assert (await z1.ask(f"GET {z1.origin}{HUB_PATH}"))["hub"] == "1"
    assert (await z1.ask(f"GET {app.origin}/a")).status == 403
    assert (await z1.ask(f"CONNECT localhost:{app.port}")).status == 403
    assert [request.event.target for request in app.requests] == [b"/a"]
