from z1py.core.secrets.names import is_secret
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import Reply, without


async def forward_signed_out(exchange: Exchange) -> None:
    """The server refuses it in its own way, and the browser keeps the session that it has."""
    if not isinstance(exchange, HttpExchange):
        await exchange.send(Reply.made(401, []))
        return
    names = {name.lower() for name, _ in exchange.route.headers}
    # Without its CSRF token, a request would be refused for another reason.
    secret = [
        e
        for e in names
        if is_secret(e.decode("latin-1")) and b"srf" not in e and not e.startswith(b"sec-")
    ]
    exchange.route.headers = without(exchange.route.headers, (*secret, b"cookie", b"authorization"))
    exchange.on_fetched = None
    exchange.ask_for_whole_reply(uncompressed=False)
    reply = await exchange.fetch()
    reply.remove_headers((b"set-cookie", b"clear-site-data"))
    reply.forbid_caching()
    await exchange.send(reply)
