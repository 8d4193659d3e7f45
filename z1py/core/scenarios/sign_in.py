"""A sign-in that a user has typed, as a scenario for `--setup`."""

from z1py.contract.errors import Code, Z1Error
from z1py.contract.exports import RecordedStep, Recording, SignInTyped
from z1py.contract.timing import LOAD_SECONDS
from z1py.core.scenarios.placeholders import SecretNames
from z1py.core.secrets.redaction import REDACTED, redact_text, redact_url


def recording_of_sign_in(typed: SignInTyped | None) -> Recording:
    if typed is None:
        remedy = "Open the app at Z1's address, sign out, and sign in with a password."
        raise Z1Error(Code.NOT_FOUND, "nobody has signed in since this proxy started", remedy)
    names = SecretNames()
    password = names.fill_in(typed.password)
    fields = {names.fill_in(k): names.fill_in(redact_text(v), k) for k, v in typed.fields.items()}
    steps = {
        "navigate": {"url": names.fill_in(redact_url(typed.path), "url")},
        "fill": {
            "fields": fields | {password: names.fill_in(REDACTED, "password")},
            "submit": True,
        },
        "expect": {"selector": password, "state": "hidden", "timeout_ms": LOAD_SECONDS * 1000},
    }
    recorded = [RecordedStep(name=name, arguments=each) for name, each in steps.items()]
    return Recording(steps=recorded, variables=names.used, warnings=[])
