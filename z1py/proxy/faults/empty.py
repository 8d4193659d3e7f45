from z1py.core.sweep.emptying import NothingToEmpty, emptied
from z1py.proxy.exchange import Exchange
from z1py.proxy.json_body import edit_json


async def empty(exchange: Exchange) -> None:
    """Empty the lists of the real reply. Where that cannot be done, the capture's note says why."""
    exchange.ask_for_whole_reply(uncompressed=True)
    reply = await exchange.fetch()

    def edit(value: object) -> object:
        try:
            return emptied(value)
        except NothingToEmpty as reason:
            exchange.capture.note = str(reason)
            return value

    if obstacle := await edit_json(reply, edit):
        exchange.capture.note = f"the reply cannot be emptied: {obstacle}"
    reply.forbid_caching()
    await exchange.send(reply)
