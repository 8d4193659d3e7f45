"""Elements. All locating happens in the page."""

import asyncio
from typing import assert_never

from z1py.browser.input import TrustedInput
from z1py.browser.keys import chord_keys
from z1py.contract.dom import Click, DomOperation, Fill, Interact, Query, Snapshot
from z1py.contract.effects import Changes, Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.input import (
    Input,
    Perform,
    PerformClick,
    PerformFill,
    PerformInteraction,
    Resume,
    Turn,
)
from z1py.contract.operation import Result
from z1py.contract.waiting import Wait
from z1py.hub.action_audit import ActionAudit
from z1py.hub.effects import EffectWatch, cut_off
from z1py.hub.invocation import Invocation, document_of
from z1py.hub.uploads import read_uploads
from z1py.hub.waiting import wait

MAX_CHORDS = 200
MAX_TURNS = 2 * MAX_CHORDS + 10  # A field may take two clicks, and a fill has up to 100.
_FORM_KEYS = ("Enter", "Escape")  # To submit, and to close a list that lacks the option.


async def handle(call: Invocation, operation: DomOperation) -> Result:
    match operation:
        case Query():
            return await (await call.document()).ask(operation)
        case Snapshot():
            return await (await call.document()).ask(operation)
        case Wait():
            return await wait(call, operation)
        case Click() | Fill() | Interact():
            audit = ActionAudit(call.audit, operation)
            effects, last_turn = await _perform(call, await _command_for(call, operation))
            audit.complete(last_turn)
            return effects
        case _:
            assert_never(operation)


async def _command_for(call: Invocation, operation: Click | Fill | Interact) -> Perform:
    if isinstance(operation, Click):
        return PerformClick(**operation.model_dump())
    if isinstance(operation, Fill):
        return PerformFill(fields=operation.entries(), submit=operation.submit, nth=operation.nth)
    command = PerformInteraction(**operation.model_dump())
    if operation.action == "press":
        command.chords = _chords_in(operation.value or "")
    elif operation.action == "upload":
        project = call.context.settings.project
        command.files = await asyncio.to_thread(read_uploads, project, operation.value or "")
    return command


def _chords_in(value: str) -> list[str]:
    """In the spelling of `KeyboardEvent.key`."""
    given = value.replace(" + ", "+").split() or [value]
    if len(given) > MAX_CHORDS:
        raise Z1Error(Code.LIMIT, f"press takes up to {MAX_CHORDS} keys", "Use z1_fill for text.")
    chords = []
    for place, chord in enumerate(given, 1):
        try:
            chords.append("+".join(key.name.strip() or "Space" for key in chord_keys(chord)))
        except Z1Error as error:
            # Not quoted, because it may be a password.
            cause = f"word {place} of `value` is not a key"
            raise Z1Error(error.code, cause, f"{error.remedy} Use z1_fill for text.") from None
    return chords


async def _perform(call: Invocation, command: Perform) -> tuple[Effects, Turn]:
    """With trusted input, the page and the hub take turns until the page asks for no more."""
    watch = EffectWatch(call.context, await call.tab())
    document = document_of(watch.tab)
    hands = call.context.browser.input_for(watch.tab)
    command.trusted = hands is not None
    chords = command.chords if isinstance(command, PerformInteraction) else _FORM_KEYS
    turn = Turn(did=cut_off(call.audit.tool), targets=[], masked=True)
    try:
        turn = await document.ask(command)
        for _ in range(MAX_TURNS):
            if turn.input is None or hands is None:
                break
            if turn.input.kind == "press" and turn.input.chord not in chords:
                raise Z1Error(Code.DENIED, "the page asked for a key that the call does not name")
            await _send(hands, turn.input)
            turn = await document.ask(Resume())
    except Z1Error as error:
        if error.code != Code.NAVIGATED:
            raise
        turn.changes = Changes(navigating=True)
    return await watch.effects(turn.did, turn.changes), turn


async def _send(hands: TrustedInput, wanted: Input) -> None:
    match wanted.kind:
        case "move":
            await hands.move(wanted.x, wanted.y)
        case "down":
            await hands.down()
        case "up":
            await hands.up()
        case "click":
            await hands.click(wanted.x, wanted.y, wanted.button, wanted.count)
        case "press":
            await hands.press(wanted.chord)
        case _:
            assert_never(wanted.kind)
