"""Visits as a sweep records them, written as the texts that each view shows."""

from z1py.contract.views import Mark, View
from z1py.sweep.evidence.visit import PageError, Sent, Visit


def view(*texts, path="/", roots=1, **fields):
    """A text lies in the element that comes before its `>`, and `.name` alone is a shape."""
    marks = []
    for each in texts:
        element, _, text = (f"{each}>" if each.startswith(".") else each).rpartition(">")
        slot = int.from_bytes(element.encode())
        kind = {"is_field": element == "input", "is_in_row": element == "li", "item": slot}
        kind |= {
            "is_navigation": element == "a",
            "layer": "widget" if element == "aside.tools" else "page",
        }
        marks.append(
            Mark(slot=slot, element=element or "p", text=text, is_shape=not text, count=1, **kind)
        )
    return View(path=path, marks=marks, dialogs=[], mounted_roots=roots, **fields)


def visit(*texts, error=None, roots=1, earlier=(), **fields):
    views = [*earlier, view(*texts, roots=roots)]
    errors = [PageError(text=error, source="src/App.jsx:3")] if error else []
    return Visit(views=views, settled_at=len(earlier), errors=errors, **fields)


def sent(request, body="", **fields):
    method, path = request.split()
    segments = path.strip("/").split("/")
    return Sent(method=method, segments=segments, body=body, is_write=method != "GET", **fields)
