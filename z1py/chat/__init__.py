"""Claude Code as an AG-UI agent. Needs the `[chat]` extra; see docs/chat.md."""

from z1py.chat.chat import Chat
from z1py.chat.events import ChatEvent, MessageEvent, SessionsEvent, StatusEvent
from z1py.chat.options import Options
from z1py.chat.session import Reply, RewindPlan, Session
from z1py.chat.state import Approval, State

__all__ = [
    "Approval",
    "Chat",
    "ChatEvent",
    "MessageEvent",
    "Options",
    "Reply",
    "RewindPlan",
    "Session",
    "SessionsEvent",
    "State",
    "StatusEvent",
]
