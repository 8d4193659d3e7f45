"""Reads a PNG's size, and keeps a note in it, without decoding a pixel."""

import struct
import zlib

HEAD_LENGTH = 33  # The signature and the IHDR chunk.
_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_NOTE = b"tEXtz1\0"


def size_of(png: bytes) -> tuple[int, int]:
    if len(png) < HEAD_LENGTH or not png.startswith(_START):
        raise ValueError("it is not a PNG")
    width, height = struct.unpack_from(">II", png, len(_START))
    return width, height


def with_note(png: bytes, note: str) -> bytes:
    """`note` is ASCII."""
    chunk = _NOTE + note.encode("ascii")
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:HEAD_LENGTH] + framed + png[HEAD_LENGTH:]


def note_in(png: bytes) -> bytes:
    """The start of the file is enough."""
    chunk = png[HEAD_LENGTH + 4 :]
    if not png.startswith(_START) or not chunk.startswith(_NOTE):
        raise ValueError("Z1 did not save it")
    (length,) = struct.unpack_from(">I", png, HEAD_LENGTH)
    return chunk[len(_NOTE) : length + 4]
