"""Gives the user's tab the tokens that a lane's page has got in place of theirs."""

import logging

from z1py.contract.browser_state import CopyState
from z1py.contract.errors import Z1Error
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.lanes.renewals import (
    renewed_entries,
    renewed_script_cookies,
    session_entries,
    stored_successors,
)
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.traffic.policy import Policy

log = logging.getLogger(__name__)


async def return_renewed_tokens(session: UserSession, lane: Lane, policy: Policy) -> None:
    start, recording = policy.start, policy.recording
    real = [e for e in recording.requests if e.step >= recording.first_step and not e.kept_back]
    renewal = next((each for each in real if each.is_renewal and each.is_sound), None)
    # After a made-up reply, the page may have stored what is not true.
    is_misled = any(each.is_made_up for each in recording.requests)
    has_a_session = real and (start.entries or start.cookies)
    if (is_misled and not renewal) or not (has_a_session and lane.tab.document):
        return
    try:
        stored = await lane.tab.document.ask(CopyState())
    except Z1Error as error:
        log.debug("a lane's storage could not be read: %s", error)
        return
    if renewal:
        await session.note_spent(renewal.request, stored_successors(start, stored, renewal))
    entries = session_entries(start.entries, stored.entries) if renewal else []
    if is_misled:
        await session.return_stored(entries, {})
        return
    entries += [e for e in renewed_entries(start.entries, stored.entries, real) if e not in entries]
    cookies = renewed_script_cookies(start.cookies, stored.cookies, real)
    await session.return_stored(entries, cookies)
