from z1py.contract.faults import Respond
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import Reply


async def respond(exchange: Exchange, fault: Respond) -> None:
    """Answer at once, without contacting the server."""
    reply = Reply.made(fault.status, [], fault.content)
    reply.set_headers({"Content-Type": fault.content_type, **fault.headers})
    reply.forbid_caching()
    await exchange.send(reply)
