"""Reads in a page's own file whether its server writes while it renders it."""

import re

# SvelteKit's `load`, and Next's page or its `getServerSideProps`, up to the next export.
_RENDERING = re.compile(
    r"^export (?:default async |(?:const|async function|function) (?:load|getServerSideProps)\b)"
    r".*?(?=^export |\Z)",
    re.MULTILINE | re.DOTALL,
)
# It runs when a form is sent, and ends where its indentation does.
_INLINE_ACTION = re.compile(r"""^([ \t]+)["']use server["'].*\n(?:\1.*\n|\n)*""", re.MULTILINE)
_WRITE = re.compile(
    # SvelteKit answers a call to the app's own path without any request.
    r"""\bfetch\(\s*[`"'](?:\$\{base\})?/(?!graphql)[^;]*?method:\s*["'](?:POST|PUT|PATCH|DELETE)"""
    r"|\.(?:(?:insert|update|delete|create)(?:One|Many)|upsert|findOneAnd\w+)\("
    r"|\b(?:db|prisma|tx)\b[\w.\s]*\.(?:insert|update|delete|create)\("
    r"|\b(?:INSERT INTO|UPDATE \w+\s+SET|DELETE FROM)\b"
)


def writes_while_rendering(source: str) -> bool:
    """It sees only what the file does itself, and not what it imports."""
    return any(_WRITE.search(each) for each in _RENDERING.findall(_INLINE_ACTION.sub("", source)))
