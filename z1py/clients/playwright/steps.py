"""Z1's selectors and actions as lines of JavaScript."""

import json
import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from z1py.core.rules.matching import Pattern
from z1py.core.sample_files import sample_file

_QUOTED = "|".join(rf"{mark}(?:[^{mark}\\]|\\.)*{mark}" for mark in "\"'")
_FORM = re.compile(r"(text|label|role|xpath|css)\s*=\s*(.*)", re.IGNORECASE | re.DOTALL)
_ROLE_FILTER = re.compile(rf"\[\s*(\w+)\s*(?:=\s*({_QUOTED}|[^\]]*))?\s*[is]?\s*\]")
_VARIABLE = re.compile(r"(?<!\$)\$\{env:(\w+)\}")
_TAKES_TEXT = re.compile(r"role=(textbox|searchbox|spinbutton)\b")

Arguments = Mapping[str, Any]


def literal(value: Any) -> str:
    """Also safe in a comment's place: it has no line break of any kind."""
    return (
        json.dumps(value, ensure_ascii=False)
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029")
    )


def text_or_variable(value: Any) -> str:
    parts = _VARIABLE.split(value if isinstance(value, str) else json.dumps(value))
    joined = (
        f"process.env.{part}" if at % 2 else literal(part.replace("$${env:", "${env:"))
        for at, part in enumerate(parts)
        if part or len(parts) == 1
    )
    text = " + ".join(joined)
    return (
        f"`${{{text}}}`" if re.fullmatch(r"process\.env\.\w+", text) else text
    )  # A string for tsc.


def locator(selector: str, nth: int | None = None, *, exact: bool = False) -> str:
    links = [each.strip() for each in _links(selector)]
    return (
        "page"
        + "".join(_link(each, exact) for each in links)
        + (f".nth({nth})" if nth else ".first()")
    )


def action_lines(name: str, given: Arguments, *, exact: bool = False) -> list[str] | None:
    """None where Playwright has nothing like it."""
    at = locator(given["selector"], given.get("nth"), exact=exact) if given.get("selector") else ""
    if name == "click":
        button = (
            literal({"button": given["button"]}) if given.get("button", "left") != "left" else ""
        )
        return [f"await {at}.{'dblclick' if given.get('double') else 'click'}({button});"]
    if name == "fill":
        fields = given.get("fields") or {given["selector"]: given["value"]}
        places = {each: locator(each, given.get("nth"), exact=exact) for each in fields}
        lines = [_fill(selector, places[selector], value) for selector, value in fields.items()]
        last = [*places.values()][-1]
        return lines + [f'await {last}.press("Enter");'] * bool(given.get("submit"))
    if name in ("wait", "expect") and at:
        check = {"hidden": "toBeHidden", "attached": "toBeAttached"}.get(given.get("state", ""))
        return [f"await expect({at}).{check or 'toBeVisible'}();"]
    return _interaction(given, at) if name == "interact" else None


def request_test(match: str, *, exact: bool) -> str:
    """An expression about `request`."""
    pattern, operation = Pattern.parse(match), match.partition("#")[2]
    tests = [f"request.method() === {literal(pattern.method)}"] if pattern.method else []
    tests += (
        [f"request.url().includes({literal(f'//{pattern.origin.authority}')})"]
        if pattern.origin and not pattern.origin.is_loopback
        else []
    )
    tests.append(
        f"{path_test(match, exact=exact)}.test(decodeURI(new URL(request.url()).pathname))"
    )
    tests += [
        f"new URL(request.url()).searchParams.has({literal(name)})"
        if value in ("", "*")
        else f"new URL(request.url()).searchParams.get({literal(name)}) === {literal(value)}"
        for name, value in sorted(pattern.query)
    ]
    tests += (
        [f"(request.postData() ?? request.url()).includes({literal(operation)})"]
        if operation
        else []
    )
    return " &&\n  ".join(tests)


def path_test(match: str, *, exact: bool) -> str:
    """A regular expression."""
    parts = (
        "(\\/.*)?" if each == "**" else "\\/" + "[^/]*".join(map(escaped, each.split("*")))
        for each in Pattern.parse(match).segments
    )
    return "/^" + "".join(parts) + (r"\/?$/" if exact else r"(\/|$)/")


def escaped(text: str) -> str:
    return re.sub(
        r"[^\w-]",
        lambda found: (
            f"\\u{ord(found[0]):04x}"
            if not found[0].isascii() or not found[0].isprintable()
            else f"\\{found[0]}"
        ),
        text,
    )


def _links(selector: str) -> list[str]:
    marked = re.sub(
        rf"(?<=[=(])(?:{_QUOTED})|\s>>\s", lambda e: "\0" if e[0][0].isspace() else e[0], selector
    )
    return marked.split("\0")


def _link(link: str, exact: bool) -> str:
    form, rest = found.groups() if (found := _FORM.fullmatch(link)) else ("css", link)
    form, text = form.lower(), _unquoted(rest)
    if form in ("text", "label"):
        options = ", { exact: true }" if text != rest else ""
        return f".getBy{form.title()}({literal(text)}{options})"
    if form != "role":
        return f".locator({literal(f'xpath={rest}' if form == 'xpath' else rest)})"
    filters = [f"{key}: {_option(key, value.strip())}" for key, value in _ROLE_FILTER.findall(rest)]
    options = f", {{ {', '.join(filters + ['exact: true'] * exact)} }}" if filters else ""
    return f".getByRole({literal(_ROLE_FILTER.sub('', rest).strip().lower())}{options})"


def _option(key: str, value: str) -> str:
    if key == "name":
        return literal(_unquoted(value))
    return value if value.isdecimal() else literal(value != "false")


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _fill(selector: str, at: str, value: Any) -> str:
    if _TAKES_TEXT.match(selector):
        return f"await {at}.fill({text_or_variable(value)});"
    return f"await fill({at}, {text_or_variable(value)});"


def _interaction(given: Arguments, at: str) -> list[str] | None:
    action, value = given["action"], str(given.get("value", ""))
    if action in ("hover", "focus"):
        return [f"await {at}.{action}();"]
    if action == "press":
        return [f"await {at or 'page.keyboard'}.press({literal(key)});" for key in value.split()]
    if action == "dialog":
        answer = {"accept": "accept()", "dismiss": "dismiss()"}.get(
            value, f"accept({literal(value)})"
        )
        return [f'page.once("dialog", (dialog) => dialog.{answer});']
    if action == "upload" and (sample := sample_file(value)):
        name, kind = literal(sample[0]), literal(mimetypes.guess_type(sample[0])[0] or "")
        content = f'Buffer.from("{b64encode(sample[1]).decode()}", "base64")'
        return [
            f"await {at}.setInputFiles({{ name: {name}, mimeType: {kind}, buffer: {content} }});"
        ]
    if action == "scroll" and value == "bottom":
        box = at or 'page.locator("html")'
        return [f"await {box}.evaluate((element) => element.scrollTo(0, element.scrollHeight));"]
    if action == "upload":
        return [f"await {at}.setInputFiles({literal(value)});"]
    if action == "scroll" and at and not value:
        return [f"await {at}.scrollIntoViewIfNeeded();"]
    is_to_an_element = action == "drag" and not re.fullmatch(r"[-\d\s.]+,[-\d\s.]+", value)
    return [f"await {at}.dragTo({locator(value)});"] if is_to_an_element else None
