"""Whether anything accepts connections at a loopback origin, and what."""

import asyncio
import ipaddress
from dataclasses import replace

from z1py.contract.origin import Origin

CONNECT_TIMEOUT_S = 1.0
ANSWER_TIMEOUT_S = 2.0


async def is_listening(origin: Origin) -> bool:
    """Tries both loopback addresses, whatever the hosts file says."""
    return any(await asyncio.gather(*(_accepts(each, origin.port) for each in _addresses(origin))))


async def serves_a_page(origin: Origin) -> bool | None:
    """Whether `/` is HTML or a redirect, as an API's seldom is. None if it gives no answer yet."""
    import aiohttp

    headers = {"Accept": "text/html", "Host": origin.authority}
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(ANSWER_TIMEOUT_S)) as client:
        for address in _addresses(origin):
            url = f"{replace(origin, host=address)}/"
            try:
                async with client.get(
                    url, headers=headers, allow_redirects=False, ssl=False
                ) as reply:
                    is_redirect = "Location" in reply.headers
                    return reply.ok and (is_redirect or reply.content_type == "text/html")
            except (aiohttp.ClientConnectorError, TimeoutError):
                continue
            except aiohttp.ClientError:
                return False
    return None


def _addresses(origin: Origin) -> set[str]:
    addresses = {"::1", "127.0.0.1"}
    if origin.is_loopback and not origin.host.endswith("localhost"):
        addresses.add(str(ipaddress.ip_address(origin.host)))
    return addresses


async def _accepts(address: str, port: int) -> bool:
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            transport, _ = await loop.create_connection(asyncio.Protocol, address, port)
    except OSError:
        return False
    transport.close()
    return True
