"""Undoes a reply's Content-Encoding, for the few replies that Z1 has to read."""

import zlib
from collections.abc import AsyncIterator, Callable

import brotli

from z1py.proxy.messages import BrokenReply, Reply

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def encoding_of(reply: Reply) -> str:
    encoding = reply.header(b"content-encoding").strip().lower().decode("latin-1")
    return "" if encoding == "identity" else encoding


def decompress(reply: Reply) -> bool:
    """False, with the reply untouched, where the encoding is not one that Z1 reads."""
    encoding = encoding_of(reply)
    if encoding in ("gzip", "x-gzip", "deflate"):
        decode = zlib.decompressobj(_GZIP_OR_ZLIB).decompress
    elif encoding == "br":
        decode = brotli.Decompressor().process
    else:
        return not encoding
    reply.remove_headers((b"content-encoding", b"content-length"))
    reply.rest = _decoded(reply.take_body(), decode, encoding)
    return True


async def _decoded(
    body: AsyncIterator[bytes], decode: Callable[[bytes], bytes], encoding: str
) -> AsyncIterator[bytes]:
    async for chunk in body:
        try:
            yield decode(chunk)
        except (zlib.error, brotli.error):
            raise BrokenReply(f"the reply is not valid {encoding}") from None
