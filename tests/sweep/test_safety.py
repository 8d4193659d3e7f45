"""What is taken for a read. Everything else is kept back."""

import json

import pytest

from z1py.contract.controls import Link
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern
from z1py.sweep.endpoints import Endpoint, RecordIds
from z1py.sweep.protocols.sails import request_in
from z1py.sweep.safety.gets import Prompt, doubt_about_link
from z1py.sweep.safety.guard import Guard
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.safety.messages import messages_in
from z1py.sweep.safety.requests import is_a_file

APP = Origin("http", "localhost", 3001)
SCRIPT = {"sec-fetch-dest": "script", "sec-fetch-mode": "no-cors"}


def request(line, body=None, headers=None, action=None):
    method, target = line.split(" ", 1)
    content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    return Request(Address.of(method, APP, target), headers or {}, content, action=action)


def kind(line, body=None, headers=None, prompt=None, **context):
    return Guard().effect_of(request(line, body, headers), prompt, **context).kind


@pytest.mark.parametrize(
    ("method", "body", "expected"),
    [
        ("GET", None, "read"),
        ("POST", {"query": "query Users { users }"}, "read"),
        ("POST", {"query": "# the list\n{ users }"}, "read"),
        ("POST", {"query": 'query { a(text: "mutation") }'}, "read"),
        ("POST", [{"query": "{ a }"}, {"query": "query B($id: ID) { b }"}], "read"),
        ("POST", {"query": "mutation { rename }"}, "write"),
        ("POST", {"query": "mutation GetToken { token }"}, "write"),
        ("POST", {"query": "query A { a } mutation B { b }", "operationName": "B"}, "write"),
        ("POST", {"query": "fragment F on U { id } # note\nmutation { b }"}, "write"),
        ("POST", [{"query": "{ a }"}, {"query": "mutation { b }"}], "write"),
        ("POST", [{"query": "{ a }"}, 7], "write"),
        ("POST", {"query": "DELETE FROM users"}, "write"),
        ("POST", {"name": "Open", "query": '{"tall":true}'}, "write"),
        ("POST", {"id": "Users", "query": "query Users { users }"}, "read"),
        ("POST", {"operationName": "Persisted"}, "write"),
        ("POST", {"operationName": "GetUser", "id": "7f"}, "read"),
        ("POST", [], "write"),
        ("DELETE", {"query": "{ a }"}, "write"),
    ],
)
def test_graphql_reads_only_by_its_own_rules(method, body, expected):
    assert kind(f"{method} /graphql", body) == expected


@pytest.mark.parametrize(
    "path",
    [
        *("/search", "/api/plants/search", "/plants/_search", "/api/user-search", "/api/getUser"),
        *("/shop.v1.Users/GetUser", "/shop.v1.Users/ListUsers", "/rest/v1/rpc/list_plants"),
        *("/api/users/list", "/v1/accounts:lookup", "/api/conversations.list", "/search.php"),
        *("/v1/documents:runQuery", "/1/indexes/*/queries"),
        *("/api/ds/query", "/hub/negotiate", "/trpc/post.getAll", "/api/searchPlants"),
    ],
)
def test_a_post_whose_name_plainly_reads_is_a_read(path):
    assert kind(f"POST {path}", {}) == "read"


@pytest.mark.parametrize(
    "path",
    [
        *("/api/orders", "/api/list", "/api/boards/7/list", "/api/list-items", "/api/searches"),
        *("/api/saved-search", "/api/search/save", "/api/search-history", "/api/get-started"),
        *("/api/findOrCreate", "/shop.Users/GetOrCreateUser", "/api/notifications/7/read"),
        *("/trpc/notification.read", "/api/check-in", "/search?action=delete", "/api/target"),
        *("/api/suggestions", "/api/contact-query", "/api/log-search", "/trpc/todo.listCreate"),
        *("/trpc/notification.readAll", "/rest/v1/rpc/list_delete", "/trpc/post.countView"),
        *("/api/feeds/7/refresh", "/api/subscription/renew", "/api/tokens", "/api/renew"),
    ],
)
def test_any_other_post_is_a_write(path):
    assert kind(f"POST {path}", {}) == "write"


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (request("POST /rpc", {"jsonrpc": "2.0", "method": "eth_getBalance"}), "read"),
        (request("POST /rpc", {"jsonrpc": "2.0", "method": "eth_sendTransaction"}), "write"),
        (request("POST /rpc", [{"jsonrpc": "2.0", "method": m} for m in ("getA", "b")]), "write"),
        (request("POST /api/filters", {"name": "Open", "query": "{ tall }"}), "write"),
        (request("POST /search", [], action="addTodo"), "write"),
        (request("POST /todos", [], action="fetchTodos"), "read"),
        (request("POST /query", {"sql": "DELETE FROM users"}), "write"),
        (request("POST /search", {}, {"x-http-method-override": "DELETE"}), "write"),
        (request("GET /api/items/7", None, {"x-http-method-override": "DELETE"}), "write"),
        (request("POST /search", b"a=1&_method=delete"), "write"),
        (request("POST /api/items", {}, {"x-http-method-override": "GET"}), "read"),
        (request("QUERY /api/items", {}), "read"),
        (request("GET /graphql?query=mutation%7Bwipe%7D"), "write"),
        (request("GET /api/trpc/order.cancel?input=7"), "read"),
        (request("POST /socket.io/?EIO=4&sid=a", b"40"), "read"),
        (request("POST /socket.io/?EIO=4&sid=a", b'3\x1e42["chat","hi"]'), "write"),
        (request("GET /api/notes?text=a&callback=f", None, SCRIPT), "write"),
        (request("GET /.lp?id=1&d0=eyJ0", None, SCRIPT), "write"),
        (request("GET /search?q=a&callback=f", None, SCRIPT), "read"),
        (request("GET /jsi18n?v=7", None, SCRIPT), "read"),
    ],
)
def test_a_request_is_what_its_protocol_makes_of_it(sent, expected):
    assert Guard().effect_of(sent, None).kind == expected


def over_a_socket(method, url, data=None):
    call = {"method": method, "url": url, "data": data or {}}
    return request_in(method, [call], Address.of("WS", APP, "/socket.io"))


@pytest.mark.parametrize(
    ("method", "url", "data", "expected"),
    [
        ("get", "/api/boards/7", None, "read"),
        ("get", "/user/destroy/7", None, "write"),
        ("get", "http://localhost:3001/logout", None, "write"),
        ("get", "/user", {"del": 7}, "write"),
        ("get", "/user/7", {"_method": "DELETE"}, "write"),
        ("post", "/api/search", {"text": "a"}, "read"),
        ("post", "/api/boards", {"name": "a"}, "write"),
        ("post", "/auth/refresh", None, "write"),
        ("delete", "/api/boards/7", None, "write"),
    ],
)
def test_a_request_inside_a_sockets_call_is_classed_as_that_request(method, url, data, expected):
    assert Guard().effect_of(over_a_socket(method, url, data), None).kind == expected


def test_a_request_inside_a_sockets_call_is_listed_by_the_name_that_the_sweep_shows():
    sent = over_a_socket("post", "/api/boards/7/totals")
    guard = Guard(reads=(Endpoint(Pattern.parse("WS /api/boards/:id/totals"), "POST"),))

    assert match_for(sent, RecordIds()) == "WS /api/boards/:id/totals#POST"
    assert guard.effect_of(sent, None).kind == "read"
    assert guard.effect_of(over_a_socket("post", "/api/boards"), None).kind == "write"


@pytest.mark.parametrize(
    ("target", "mode", "expected"),
    [
        ("/src/DeleteDialog.jsx?t=1", "cors", True),
        ("/@id/lodash/remove", "cors", True),
        ("/maps/api/js?callback=start", "no-cors", True),
        ("/notes.js?callback=f", "no-cors", False),
        ("/x.php?del=7", "no-cors", False),
    ],
)
def test_a_script_is_a_file_unless_its_address_is_a_call(target, mode, expected):
    assert is_a_file(request(f"GET {target}", None, SCRIPT | {"sec-fetch-mode": mode})) is expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        *((each, "write") for each in ("/api/cart/clear", "/api/orders/15/refund", "/x.php?del=7")),
        *((each, "write") for each in ("/api/cart/add/12", "/api/invitations/accept?code=a1")),
        *((each, "write") for each in ("/api/logout", "/x.php?action=approve", "/api/mark-read")),
        *((each, "read") for each in ("/api/orders/15/refunds", "/api/run/7", "/api/archive")),
        *((each, "read") for each in ("/api/posts?start=20", "/api/post/7", "/api/todos?done=1")),
        *((each, "read") for each in ("/api/archive?year=2020", "/api/users/7/status")),
        ("/api/articles/how-to-delete-a-plant", "read"),
        ("/api/delete/user/7", "write"),
        ("/api/vote?chatId=7", "read"),
        *((each, "write") for each in ("/api/vote?chatId=7&up=1", "/api/vote?id=7", "/c/7/vote")),
        *((each, "read") for each in ("/api/posts/7/like-count", "/api/users/mark-smith")),
        *((each, "read") for each in ("/api/trash?folderId=4", "/api/orders?can_delete=true")),
        ("/auth?post_logout_redirect_uri=/", "read"),
    ],
)
def test_a_get_of_the_load_is_weighed_by_its_shape(target, expected):
    assert kind(f"GET {target}") == expected


@pytest.mark.parametrize(
    ("target", "prompt", "expected"),
    [
        ("/x.php?p=7", Prompt(("Delete",)), "write"),
        ("/x.php?p=7", Prompt(("Eintrag löschen", "Ja")), "write"),
        ("/x.php?p=7", Prompt(("Add to cart",)), "write"),
        ("/x.php?p=7", Prompt(("Compost",), is_confirmed=True), "write"),
        ("/x.php?p=7", Prompt(("Details",)), "read"),
        ("/api/todo/buy-milk/complete", Prompt(("Complete",)), "write"),
        ("/api/categories?limit=100", Prompt(("Add",)), "read"),
        ("/api/plants", Prompt(("Delete",), read_before=("",)), "read"),
        ("/index.php?p=7", Prompt(("Delete",), read_before=("",)), "write"),
        ("/guestbook?name=Zinnia", Prompt(("Go",), submitted=("Zinnia",)), "write"),
        ("/api/keeper/v1?url=http%3A%2F%2Flocalhost%2Fbeds", Prompt(("+ Keeper",)), "write"),
        ("/api/preview/get?url=https://example.com", Prompt(("Show",)), "read"),
        ("/api/links?q=https://example.com", Prompt(("Go",)), "read"),
        ("/beds?returnTo=http%3A%2F%2Flocalhost%2F", Prompt(("Beds",)), "read"),
        ("/plants?q=Zinnia", Prompt(("Go",), submitted=("Zinnia",)), "read"),
        ("/plants?name=Zinnia", Prompt(submitted=("Zinnia",), read_before=("",)), "read"),
    ],
)
def test_a_get_of_a_step_is_also_weighed_by_what_was_done(target, prompt, expected):
    assert kind(f"GET {target}", prompt=prompt) == expected


def test_what_was_done_outweighs_the_name_of_a_post():
    assert kind("POST /api/query", {}, prompt=Prompt(("Search",))) == "read"
    assert kind("POST /api/query", {}, prompt=Prompt(("Delete",))) == "write"


@pytest.mark.parametrize(
    ("path", "name", "is_a_route", "is_left"),
    [
        ("/x.php?p=7", "Delete", False, True),
        ("/x/7", "删除", False, True),
        ("/?add-to-cart=12", "Buy", False, True),
        ("/orders/15/refund", "x", True, True),
        ("/items/5/kompostoi", "Kompostoi", False, True),
        ("/items/5/kompostoi", "Kompostoi", True, False),
        ("/x.php?action=kompostoi&id=5", "Kompostoi", False, True),
        ("/users/alice/follow", "Follow", False, True),
        ("/cart/add/blue-shirt", "Add to cart", False, True),
        ("/subscription/cancel", "Cancel subscription", False, True),
        ("/mail/archive", "Archive", False, False),
        ("/posts/7", "Save the date", False, False),
        ("/items/5/update", "Update", True, False),
        ("/items/5/edit", "Edit", False, False),
        ("/items/5/comments", "12", False, False),
        ("/invoices/create", "Create Invoice", False, False),
        ("/projects/5/tasks/new", "Add task", False, False),
        ("/todos/7", "Send the invoice", False, False),
        ("/questions/7/why-do-ferns-curl", "Why do ferns curl", False, False),
        ("/archive", "Archive", False, False),
        ("/reset-password", "Reset password", False, False),
        ("/books", "Clear all filters", False, False),
        ("/books", "Clear search history", False, True),
        ("/compare", "Clear selection", False, True),
        ("/views/x?id=7", "Reset filters", False, True),
        ("/filters/clear", "Clear filters", False, True),
    ],
)
def test_a_link_is_left_when_in_doubt(path, name, is_a_route, is_left):
    link = Link(path=path, name=name, group="li>a")

    assert bool(doubt_about_link(link, is_a_route=is_a_route)) is is_left


@pytest.mark.parametrize(
    ("line", "body", "context", "renews"),
    [
        ("POST /auth/refresh", None, {"prompt": Prompt()}, True),
        ("POST /api/v1/token/refresh/", None, {}, True),
        ("POST /oauth/token", b"grant_type=refresh_token&refresh_token=a", {}, True),
        ("POST /oauth/token", b"grant_type=password", {}, False),
        ("POST /graphql", {"query": "mutation RefreshToken { refreshToken }"}, {}, True),
        ("POST /api/refresh", None, {}, True),
        ("POST /api/refresh", None, {"prompt": Prompt()}, False),
        ("POST /api/refresh", None, {"prompt": Prompt(), "follows_a_refusal": True}, True),
        ("POST /api/renew", None, {"follows_a_refusal": True}, True),
        ("POST /api/tokens/renew", {"id": 7}, {"prompt": Prompt()}, False),
        ("PUT /api/tokens", None, {"follows_a_refusal": True}, True),
        ("POST /api/users/7/refresh", None, {}, False),
        ("POST /api/account/renew", None, {"follows_a_refusal": True}, False),
        ("DELETE /api/tokens", None, {"follows_a_refusal": True}, False),
    ],
)
def test_a_renewal_is_told_from_a_write(line, body, context, renews):
    assert kind(line, body, **context) == ("renewal" if renews else "write")


@pytest.mark.parametrize(
    "text",
    [
        *("2probe", "3", '40{"token":"a"}', '42["subscribe","prices"]', "ping"),
        '{"type":"connection_init"}',
        '{"id":"1","type":"subscribe","payload":{"query":"subscription { price }"}}',
        '{"command":"subscribe","identifier":"{}"}',
        '["1","1","room:1","phx_join",{}]',
        '{"event":"pusher:subscribe"}',
        '{"protocol":"json","version":1}\x1e',
        '["SUBSCRIBE\\nid:0\\n\\n\\u0000"]',
        '{"t":"d","d":{"r":1,"a":"q"}}',
    ],
)
def test_a_handshake_or_a_subscription_may_pass(text):
    assert [each.is_read for each in messages_in(text.encode())] == [True]


@pytest.mark.parametrize(
    "text",
    [
        *("Hello", "subscribe me now", '42["chat","hi"]', '421["join","room"]', "\x00\x01"),
        *('42["subscription:delete",7]', '42["subscribe_newsletter"]', '{"type":"query"}'),
        '{"id":"1","type":"subscribe","payload":{"operationName":"DeleteUser"}}',
        '{"post":"Hello"}',
        '{"type":"subscribe","action":"delete"}',
        '{"id":"1","type":"subscribe","payload":{"query":"mutation { wipe }"}}',
        '{"type":"complete","id":7}',
        '{"command":"message","data":"{}"}',
        '["SEND\\ndestination:/a\\n\\nhi\\u0000"]',
        '{"t":"d","d":{"r":1,"a":"p"}}',
    ],
)
def test_an_event_may_not(text):
    assert [each.is_read for each in messages_in(text.encode())] == [False]


@pytest.mark.parametrize("line", ["POST /api/orders/7", "GET /x.php?del=7", "GET /a/delete?b=1"])
def test_the_match_that_is_offered_lets_that_write_through_once_and_no_other(line):
    write = request(line)
    guard = Guard(allowed=(Endpoint(Pattern.parse(match_for(write, RecordIds()), exact=True)),))

    assert not guard.takes_permit(request("POST /api/orders/7/pay"))
    assert not guard.takes_permit(request("GET /x.php?wipe=7"))
    assert [guard.takes_permit(write), guard.takes_permit(write)] == [True, False]


@pytest.mark.parametrize(
    ("target", "headers", "expected"),
    [
        ("/beds/7", {"sec-fetch-dest": "document"}, "write"),
        ("/beds/7", {"sec-fetch-dest": "empty", "rsc": "1"}, "write"),
        ("/beds/7/__data.json", {"sec-fetch-dest": "empty"}, "write"),
        ("/beds/7", {"sec-fetch-dest": "empty"}, "read"),
        ("/beds/__data.json", {"sec-fetch-dest": "empty"}, "read"),
    ],
)
def test_the_data_of_a_page_that_writes_is_a_write_too(target, headers, expected):
    guard = Guard(writing_pages={Pattern.parse("/beds/:id", exact=True): "+page.server.js"})

    assert guard.effect_of(request(f"GET {target}", headers=headers), None).kind == expected
