from z1py.core.rules import Rule
from z1py.proxy.exchange import Exchange


async def withhold(exchange: Exchange, rule: Rule) -> None:
    """Wait for the rule's end, then fail. The server is never contacted."""
    await rule.wait(exchange.capture)
    await exchange.send_network_error("aborted")
