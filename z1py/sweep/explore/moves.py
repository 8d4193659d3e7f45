"""The steps that use a control."""

from z1py.contract.controls import Control, Locator
from z1py.contract.dom import Click, Fill, Interact
from z1py.contract.input import FieldValue
from z1py.contract.steps import Move, Moves, Step
from z1py.core.sample_files import PREFIX

# Typed after a search word, it gives the same search other results.
NARROWING = "zq"
ENTER = "Enter"
IDLE_KEY = "End"  # Filling a field presses no key, and many a search listens only for those.
# A second click on the chosen one would take it back.
_AN_OPTION = (
    ":is([role=option], [class*=select-item-option], [class*=select-option])"
    ":not([aria-disabled=true], [class*=option-disabled],"
    # In Radix and cmdk, what is called selected follows the pointer.
    " [aria-selected=true]:not(:only-child, :hover), [data-state=checked]:not(:only-child),"
    " [role=listbox][style*='width: 0'] *)"  # Ant Design has those for screen readers alone.
)
_A_DAY = (
    ":is([role=gridcell], [data-date], [data-day], .day, td.available,"
    " [class*=-day]:not([class*=days]))"
    ":not([aria-disabled=true], [disabled], [class*=disabled], [class*=prev], [class*=outside])"
)


def using(control: Control, text: str | None = None, *, key: str | None = None) -> Moves:
    """`text` goes into the first field, in place of the value that suits it. `key` follows it."""
    at, name = control.at, f'"{control.name}"'
    if control.kind == "form":
        return _filling(control, text)
    if control.kind == "field":
        value = text or control.values[0].value
        return [_fill(at, value, f"type in {name}"), *([_press(at, key)] if key else [])]
    if control.kind == "select":
        return [_fill(at, text or control.options[0], f"choose in {name}")]
    if control.kind == "file":
        return [_upload(control.files[0], f"choose a file in {name}")]
    if control.kind == "scroll":
        to_the_end = Interact(action="scroll", selector=at.selector or None, value="bottom")
        return [Move(step=Step(interact=to_the_end), label="scroll to the end")]
    if control.kind == "row":
        return [_point_at(at, "point at a row")]
    pressing = click(at, f"click {name}").model_copy(update={"leaves_page": control.kind == "link"})
    return [_point_at(control.shown_by, None), pressing] if control.shown_by else [pressing]


def accepting(moves: Moves) -> Moves:
    """The same, with a yes to the browser's own question."""
    answer = Move(step=Step(interact=Interact(action="dialog", value="accept")))
    last = moves[-1].model_copy(update={"label": f"{moves[-1].label} and confirm"})
    return [*moves[:-1], answer, last]


def rivals_of(control: Control, moves: Moves, text: str | None) -> list[Moves]:
    """What a user might do next, before the reply to `moves` has come."""
    if control.kind in ("field", "form") and control.values:
        more = (text or control.values[0].value) + NARROWING
        again = using(control, more, key=key_in(moves))
        return [[_relabelled(move) for move in again if not move.is_optional]]
    if control.kind == "select":
        return [[_relabelled(move) for move in using(control, control.options[1])]]
    if control.only_looks or control.kind in ("file", "link"):
        return []
    neighbour = [[click(control.rival, "click the next one")]] if control.rival else []
    return [*neighbour, [_relabelled(moves[-1])]]


def key_in(moves: Moves) -> str | None:
    last = moves[-1].step.interact
    return last.value if last and last.action == "press" else None


def click(at: Locator, label: str | None, *, is_optional: bool = False) -> Move:
    step = Step(click=Click(selector=at.selector, nth=at.nth))
    return Move(step=step, label=label, is_optional=is_optional)


def _filling(form: Control, text: str | None) -> Moves:
    values = {each.selector: each.value for each in form.values}
    if text and values:
        values[next(iter(values))] = text
    moves = [Move(step=Step(fill=Fill(fields=dict(values))), label="fill form")] if values else []
    for dropdown in form.lists:
        moves.append(click(dropdown, None, is_optional=True))
        moves.append(click(Locator(selector=_AN_OPTION), None, is_optional=True))
    for picker in form.pickers:
        moves.append(click(picker, None, is_optional=True))
        moves.append(click(Locator(selector=_A_DAY), None, is_optional=True))
    moves += [_upload(each, None) for each in form.files]
    return [
        *moves,
        click(form.at, f'click "{form.name}"') if form.has_button else _press(form.at, ENTER),
    ]


def _point_at(at: Locator, label: str | None) -> Move:
    hover = Interact(action="hover", selector=at.selector, nth=at.nth)
    return Move(step=Step(interact=hover), label=label)


def _upload(file: FieldValue, label: str | None) -> Move:
    upload = Interact(action="upload", selector=file.selector, value=PREFIX + file.value)
    return Move(step=Step(interact=upload), label=label)


def _fill(at: Locator, value: str, label: str) -> Move:
    return Move(step=Step(fill=Fill(selector=at.selector, nth=at.nth, value=value)), label=label)


def _press(at: Locator, key: str) -> Move:
    press = Interact(action="press", selector=at.selector, nth=at.nth, value=key)
    return Move(step=Step(interact=press), label="press Enter" if key == ENTER else None)


def _relabelled(move: Move) -> Move:
    return move.model_copy(update={"label": move.label and f"{move.label} again"})
