"""What to tell the user when the model's API fails. No I/O."""

from z1py.chat.translation import Frame
from z1py.contract.text import one_line

KEY_REMEDY = "Set ANTHROPIC_API_KEY before you start `z1 chat`, or sign in with `claude`."
_TOO_LONG = "Send /compact, or start a new session."
_BUSY = "The fault is at the API. Wait a little, or choose another model."
# By Claude Code's name for the failure.
_REMEDIES = {
    "authentication_failed": KEY_REMEDY,
    "request_forbidden": "Check what your account may use, or choose another model.",
    "billing_error": "Add credit to the account, or use another key.",
    "model_not_found": "Choose another model.",
    "prompt_too_long": _TOO_LONG,
    "request_too_large": _TOO_LONG,
    "rate_limit": "Wait for your rate limit to reset, or choose another model.",
    "overloaded": _BUSY,
    "server_error": _BUSY,
}
_NO_REPLY = "If it goes on, check your network, and ANTHROPIC_BASE_URL if you set it."


def remedy_for(failure: Frame) -> str:
    """For the message with which Claude Code gives up. Its `api_error` is the more exact."""
    known = _REMEDIES.get(failure.get("api_error", "")) or _REMEDIES.get(failure.get("error", ""))
    return known or "Send the message again."


def retry_text(retry: Frame, words: str | None) -> str:
    status = retry.get("error_status")
    problem = one_line(words or str(status or "no whole reply"), 500)
    remedy = _REMEDIES.get(retry.get("error", ""), "" if status else _NO_REPLY)
    progress = f"Retry {retry['attempt']} of {retry['max_retries']}."
    return f"The API call failed ({problem}). {progress} {remedy}".rstrip()
