"""What each rule does to a request.

To add a fault, declare it in contract/faults.py, write a file here, and name it below; the type
checker fails until it is named.
"""

from collections.abc import Awaitable
from typing import assert_never

from z1py.contract.faults import Delay, Drop, Expire, Fail, Hold, Offline, Patch, Respond, Throttle
from z1py.core.rules.book import Rule
from z1py.proxy.exchange import Exchange
from z1py.proxy.faults import delay, drop, expire, fail, hold, patch, respond, throttle


def apply(exchange: Exchange, rule: Rule) -> Awaitable[None]:
    match fault := rule.fault:
        case Delay():
            return delay.delay(exchange, rule, fault)
        case Respond():
            return respond.respond(exchange, fault)
        case Drop():
            return drop.drop(exchange, rule)
        case Throttle():
            return throttle.throttle(exchange, rule, fault)
        case Hold():
            return hold.hold(exchange, rule, fault)
        case Fail():
            return fail.fail(exchange, rule, fault)
        case Patch():
            return patch.patch(exchange, fault)
        case Offline():
            return exchange.send_network_error(f"offline by rule {rule.id}")
        case Expire():
            return expire.forward_signed_out(exchange)
        case _:
            assert_never(fault)
