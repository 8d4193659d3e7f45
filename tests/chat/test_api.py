"""The routes that start no CLI. In case one did, its path here leads nowhere."""

import json
import re

import pytest

from z1py.chat import Chat, Options
from z1py.chat.sessions import MAX_SESSIONS
from z1py.workspace.state import state_folder

FRIEND = "http://localhost:5173"
BEARER = {"Authorization": "Bearer secret"}
OPEN = {"/", "/assets", "/frame", "/pair", "/socket"}
WIDGETS = [{"id": "w", "kind": "text", "props": {"markdown": "é"}}]
RUN = {"threadId": "t", "runId": "r", "messages": [{"id": "1", "role": "user", "content": "hi"}]}


@pytest.fixture
def shop(tmp_path):
    for name in ("shop/src", "shop/.git", "shop-secrets", "blog"):
        (tmp_path / name).mkdir(parents=True)
    return tmp_path / "shop"


@pytest.fixture
async def client(aiohttp_client, shop):
    chat = Chat(
        shop,
        shop.with_name("blog"),
        options=Options(cli_path=shop / "no-cli"),
        agent_id="helper",
        description="Helps.",
        token="secret",
        allowed_origins=[f"{FRIEND}/"],
    )
    chat.create()
    return await aiohttp_client(chat.application())


@pytest.fixture
def api(client):
    async def call(method, path, body=None, status=200):
        """The reply, or the cause of a refusal."""
        path = path if path.startswith("/") else f"/api/{path}"
        content = {"data": body} if isinstance(body, bytes) else {"json": body}
        reply = await client.request(method, path, headers=BEARER, **content)
        assert reply.status == status, await reply.text()
        answer = await reply.json()
        return answer["error"]["cause"] if status >= 400 else answer

    return call


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Origin": FRIEND}, 401),
        (BEARER | {"Origin": "http://localhost:5174"}, 403),
        (BEARER | {"Origin": "null"}, 403),
        (BEARER | {"Host": "rebound.example"}, 403),
    ],
)
async def test_every_route_checks_the_token_the_origin_and_the_host(client, headers, status):
    routes = [r for r in client.app.router.routes() if r.resource.canonical not in OPEN]
    assert len(routes) > 25
    for route in routes:
        path = re.sub(r"\{\w+\}", "active", route.resource.canonical.replace("{method}", "run"))
        path = path.replace("/run/", "/stop/")
        reply = await client.request(route.method, path, headers=headers)
        assert reply.status == status, path


async def test_the_pages_socket_checks_the_origin_and_then_the_token(client):
    async def first_event(authorization, stream="events"):
        async with client.ws_connect("/socket") as socket:
            await socket.send_str(authorization)
            await socket.send_json({"stream": stream})
            return await socket.receive_json()

    assert (await first_event("Bearer secret"))["type"] == "sessions"
    assert (await first_event("Bearer wrong"))["refusal"]["code"] == "denied"
    assert (await first_event("Bearer secret", "run"))["refusal"]["code"] == "invalid_argument"
    assert (await client.get("/socket", headers={"Origin": "http://localhost:1"})).status == 403


async def test_only_the_allowed_origin_may_read_and_none_may_frame(client):
    reply = await client.get("/api/sessions", headers=BEARER | {"Origin": FRIEND})
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, FRIEND)
    page = await client.get("/")
    assert "Access-Control-Allow-Origin" not in page.headers
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "secret" not in await page.text()


async def test_ending_the_active_session_activates_the_next(api):
    first = (await api("GET", "sessions"))["active"]
    second = await api("POST", "sessions", {"folder": "blog"}, 201)
    third = await api("POST", "sessions", None, 201)
    assert second["folder"].endswith("blog") and third["folder"] == second["folder"]
    await api("POST", f"sessions/{second['id']}/activate")
    assert (await api("DELETE", "sessions/active"))["active"] == third["id"]
    assert (await api("DELETE", "sessions/active"))["active"] == first
    assert (await api("DELETE", f"sessions/{first}"))["sessions"] == []
    assert "no session" in await api("GET", "sessions/active", status=404)


async def test_sessions_are_limited_in_number(api):
    for _ in range(MAX_SESSIONS - 1):
        await api("POST", "sessions", None, 201)
    assert await api("POST", "sessions", None, 413) == f"{MAX_SESSIONS} sessions are open"


async def test_a_session_starts_only_in_a_named_folder(api, shop):
    for folder in (shop.parent, shop / "src", f"{shop}-secrets"):
        assert "named at start" in await api("POST", "sessions", {"folder": str(folder)}, 403)


async def test_no_request_names_a_command_or_turns_on_bypass(api):
    assert "cli_path" in await api("POST", "sessions", {"cli_path": "other"}, 400)
    assert "mcp_servers" in await api("PATCH", "sessions/active", {"mcp_servers": {}}, 400)
    bypass = {"permission_mode": "bypassPermissions"}
    assert "not enabled at start" in await api("PATCH", "sessions/active", bypass, 403)


async def test_the_file_listing_stays_inside_the_folder(api, shop):
    (shop / "a b.txt").touch()
    (shop / "link").symlink_to(shop.with_name("shop-secrets"))
    entries = (await api("GET", "files"))["entries"]
    listed = [(entry["name"], entry["is_folder"]) for entry in entries]
    assert listed == [("src", True), ("a b.txt", False), ("link", False)]
    for path in ("..", "../shop-secrets", "link", shop.parent):
        assert "leads outside" in await api("GET", f"files?path={path}", status=403)
    assert "named at start" in await api("GET", f"files?folder={shop.parent}", status=403)
    assert "cannot list" in await api("GET", "files?path=missing", status=404)
    assert "NUL" in await api("GET", "files?path=%00", status=400)


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b'{"text": 1}', b'{"text": " "}'])
async def test_a_bad_message_is_refused_with_a_cause(api, body):
    assert await api("POST", "sessions/active/messages", body, 400)
    assert (await api("GET", "sessions/active"))["turns"] == 0


async def test_both_transports_describe_the_agent(api):
    info = await api("GET", "/copilotkit/info")
    assert info["agents"]["helper"]["description"] == "Helps."
    assert await api("POST", "/copilotkit", {"method": "info"}) == info
    assert "no agent 'default'" in await api("POST", "/copilotkit/agent/default/run", RUN, 404)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"messages": 1}, "messages"),
        ({"tools": [{"name": "a b", "description": ""}]}, "not a tool name"),
        ({"tools": [{"name": "a", "description": "", "parameters": {"type": "array"}}]}, "object"),
    ],
)
async def test_a_bad_run_is_refused_before_it_starts(api, change, cause):
    assert cause in await api("POST", "/copilotkit", RUN | change, 400)


@pytest.mark.parametrize("name", ["Sales", "../up", "週報 <b>"])
async def test_a_canvas_is_saved_with_a_version_and_outlives_its_session(api, shop, name):
    canvases = "sessions/active/canvases"
    await api("PUT", "sessions/active/canvas", {"widgets": WIDGETS})
    assert await api("POST", f"{canvases}/save", {"name": name}) == {"names": [name]}
    (file,) = (state_folder(shop) / "canvases").iterdir()
    assert json.loads(file.read_bytes()) == {"version": 1, "name": name, "widgets": WIDGETS}
    await api("POST", "sessions", None, 201)
    assert (await api("GET", "sessions/active/canvas"))["widgets"] == []
    assert (await api("POST", f"{canvases}/load", {"name": name}))["widgets"] == WIDGETS
    assert await api("POST", f"{canvases}/delete", {"name": name}) == {"names": []}
    assert "no canvas" in await api("POST", f"{canvases}/load", {"name": name}, 404)


async def test_a_stale_copy_of_the_canvas_overwrites_and_saves_nothing(api):
    canvas = "sessions/active/canvas"
    newest = await api("PUT", canvas, {"revision": 0, "widgets": WIDGETS})
    assert await api("PUT", canvas, {"revision": 0, "widgets": []}) == newest
    assert (newest["revision"], newest["widgets"]) == (1, WIDGETS)
    for action in ("save", "load"):
        stale = {"name": "a", "revision": 0}
        assert "has changed" in await api("POST", f"{canvas}es/{action}", stale, 400)


@pytest.mark.parametrize(("text", "cause"), [('{"version": 2}', "a newer Z1"), ("{", "damaged")])
async def test_a_newer_or_damaged_canvas_is_named_as_such(api, shop, text, cause):
    await api("POST", "sessions/active/canvases/save", {"name": "a"})
    (file,) = (state_folder(shop) / "canvases").iterdir()
    file.write_text(text)
    assert cause in await api("POST", "sessions/active/canvases/load", {"name": "a"}, 400)
