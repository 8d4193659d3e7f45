"""Text and images, between AG-UI's parts and the Messages API's blocks."""

from collections.abc import Sequence
from typing import Any

from ag_ui.core import ContentPart, DataSource, DocumentPart, ImagePart, TextPart

from z1py.contract.errors import Code, Z1Error

Block = dict[str, Any]
Content = str | list[ContentPart]


def as_content(blocks: str | Sequence[Block] | None) -> Content:
    """Plain text unless there is an image, because most interfaces expect a string."""
    if isinstance(blocks, str):
        return blocks
    parts = [_as_part(block) for block in blocks or ()]
    return text_of(parts) if all(isinstance(part, TextPart) for part in parts) else parts


def as_blocks(content: Content) -> list[Block]:
    parts = [TextPart(text=content)] if isinstance(content, str) else content
    said = [part for part in parts if not isinstance(part, TextPart) or part.text.strip()]
    return [_as_block(part) for part in said]


def text_of(content: Content) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part.text for part in content if isinstance(part, TextPart))


def _as_part(block: Block) -> ContentPart:
    match block:
        case {"type": "image", "source": {"data": data, "media_type": mime_type}}:
            return ImagePart(source=DataSource(value=data, mime_type=mime_type))
        case {"text": text} | {"tool_name": text}:
            return TextPart(text=text)
    return TextPart(text=f"[{block.get('type')}]")


def _as_block(part: ContentPart) -> Block:
    match part:
        case TextPart():
            return {"type": "text", "text": part.text}
        case (
            ImagePart(source=DataSource() as data)
            | DocumentPart(source=DataSource(mime_type="application/pdf") as data)
        ):
            source = {"type": "base64", "media_type": data.mime_type, "data": data.value}
            return {"type": part.type, "source": source}
    cause = f"Claude Code cannot take this {part.type} attachment"
    raise Z1Error(Code.UNSUPPORTED, cause, "Send text, or an image or a PDF as inline data.")
