"""Whether anything accepts connections at a loopback origin."""

import asyncio
import ipaddress

from z1py.contract.origin import Origin

CONNECT_TIMEOUT_S = 1.0


async def is_listening(origin: Origin) -> bool:
    """Tries both loopback addresses, whatever the hosts file says."""
    addresses = {"::1", "127.0.0.1"}
    if origin.is_loopback and not origin.host.endswith("localhost"):
        addresses.add(str(ipaddress.ip_address(origin.host)))
    return any(await asyncio.gather(*(_accepts(address, origin.port) for address in addresses)))


async def _accepts(address: str, port: int) -> bool:
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            transport, _ = await loop.create_connection(asyncio.Protocol, address, port)
    except OSError:
        return False
    transport.close()
    return True
