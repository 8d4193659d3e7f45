"""Imported only while a shell asks for completions."""

import os

from click.shell_completion import CompletionItem


def described(value: str, description: str) -> CompletionItem:
    if os.environ.get("_Z1_COMPLETE") == "fish_complete":
        description = description.replace(",", ";")  # Click's fish script cuts it at a comma.
    return CompletionItem(value, help=description)
