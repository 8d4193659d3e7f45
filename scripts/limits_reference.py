"""Writes docs/limits.md from the constants in the code. A test fails when it is stale.

`{FILE NAME}` stands for a constant of that Python or TypeScript file, and `{FILE NAME.KEY}` for a
member of one. `:bytes`, `:s` and `:ms` give the constant's unit.
"""

import math
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "limits.md"

# A line that ends in a backslash goes on in the next.
TEXT = """\
# Limits

<!-- Written by scripts/limits_reference.py. -->

Past a limit, Z1 refuses at once and names the limit, or keeps the newest part and says what it left
out. The app's own bodies have no limit. [Variables](commands.md#z1-proxy) change the rate of
messages and the number of entries kept.

## Refused

| What | Limit |
| --- | --- |
| A call, or a page's answer | {z1py/contract/access.py MAX_MESSAGE_BYTES:bytes} and \
{z1py/hub/sockets.py MAX_DEPTH} levels; {z1py/hub/client_link.py MAX_VALUES} values in a call, and \
{z1py/hub/page_link.py MAX_VALUES} in an answer |
| A call's arguments | {z1py/contract/arguments.py MAX_ITEMS} list items; \
{z1py/contract/arguments.py MAX_TEXT_LENGTH} characters of text, except for scripts, bodies and \
values |
| One client or page | {z1py/hub/client_link.py MAX_OPEN_CALLS} running calls; \
{z1py/workspace/settings.py rate_limit} messages a second, with a burst of \
{z1py/core/rate.py BURST_SECONDS} seconds' worth. Z1's own clients pace themselves |
| Rules | {z1py/core/rules/book.py MAX_RULES}; {z1py/hub/panel/rules.py MAX_PANEL_RULES} from the \
panel, for {z1py/contract/panel.py MAX_TTL_MS:ms} each |
| One rule | {z1py/core/rules/matching.py MAX_MATCH_LENGTH} characters of `match`; \
{z1py/contract/faults.py MAX_BODY_BYTES:bytes} for a body or a `merge`; \
{z1py/contract/faults.py MAX_HEADER_BYTES:bytes} for headers or a query |
| A delay, a throttle | {z1py/contract/faults.py MAX_DELAY_MS:ms}; \
{z1py/contract/faults.py MIN_KBPS} to {z1py/contract/faults.py MAX_KBPS} `kbps` |
| Tabs | {z1py/page/tabs.py MAX_TABS} connected, with {z1py/page/tabs.py MAX_FRAMES_PER_TAB} \
frames each; {z1py/page/launched.py MAX_LAUNCHED_TABS} launched |
| A viewport | {z1py/contract/browser.py MIN_VIEWPORT_SIDE} to \
{z1py/contract/browser.py MAX_VIEWPORT_SIDE} pixels a side |
| Screenshots | {z1py/browser/store.py MAX_SCREENSHOTS} in a project; \
{z1py/contract/screenshots.py MAX_NAME_LENGTH} characters in a name |
| An upload | {z1py/hub/handlers/uploads.py MAX_UPLOAD_BYTES:bytes} in all |
| A scenario | {z1py/clients/scenarios/size.py MAX_FILE_BYTES:bytes} and \
{z1py/clients/scenarios/size.py MAX_STEPS} steps; {z1py/clients/scenarios/size.py MAX_VALUES} \
values and {z1py/clients/scenarios/size.py MAX_CHARACTERS} characters with its aliases written out |
| A HAR file, a storage state | {z1py/core/traffic/har_file.py MAX_FILE_BYTES:bytes}, \
{z1py/clients/sign_in.py MAX_STATE_BYTES:bytes} |
| A request's head | {z1py/proxy/server.py MAX_LINE_BYTES:bytes} for the URL or a header; \
{z1py/proxy/server.py MAX_HEADERS} headers; registered methods only |
| A reply's headers | {z1py/proxy/upstream.py MAX_HEAD_BYTES:bytes} |
| Open files, two for each stream | The system's hard limit, at most \
{z1py/system/posix.py _OPEN_FILES} |
| The chat's sessions | {z1py/chat/sessions.py MAX_SESSIONS} |

## Too large for a feature

| What happens | Above |
| --- | --- |
| A request's body is not matched by `when` | \
{z1py/proxy/answering.py MAX_MATCHED_BODY_BYTES:bytes} |
| A reply passes unpatched | {z1py/proxy/json_body.py MAX_EDITED_BYTES:bytes} |
| A compressed body is not read | {z1py/core/traffic/content_coding.py _MAX_LAYERS} layers |
| A page from a service worker gets no agent | {z1py/contract/access.py MAX_MESSAGE_BYTES:bytes} |
| A script or source map gives no lines | {z1py/hub/sources.py MAX_BYTES:bytes} |
| Further promises are not followed to their source line | \
{inject/attribution/carrier.ts CAUSES_PER_TASK} stacks in a task |
| The action log misses changes that are made in place | \
{inject/state/core/registry.ts SNAPSHOT_MEMBERS} members of all registered atoms |
| On a page of {inject/dom/visibility.ts LARGE_FROM} elements or more, Z1 misses a script's edit \
to one rule of a stylesheet | {inject/dom/restyling.ts MAX_RULES_COMPARED} rules |
| The chat's approval does not show the file that a Write replaces | \
{z1py/chat/questions.py MAX_SHOWN_BYTES:bytes} of text |

## Cut

| What | Kept |
| --- | --- |
| A reply's text | {z1py/hub/dispatch.py MAX_REPLY_LENGTH} characters |
| A snapshot | About {inject/dom/snapshot.ts USUAL_LENGTH} characters, or \
{inject/dom/snapshot.ts FULL_LENGTH} with `full` |
| A screenshot | {z1py/contract/screenshots.py MAX_SIDE} pixels a side, and \
{z1py/contract/screenshots.py MAX_PIXELS} in all. An agent's copy is scaled to \
{z1py/browser/pictures.py MAX_SHOWN_SIDE} a side and \
{z1py/browser/pictures.py MAX_SHOWN_BYTES:bytes} |
| Requests | {z1py/workspace/settings.py request_buffer}, and as many static assets; \
{z1py/core/traffic/bodies.py MAX_BODY_BYTES:bytes} of a body; \
{z1py/core/traffic/captures.py MAX_TARGET_LENGTH} characters of a URL |
| WebSocket and SSE messages | {z1py/core/traffic/captures.py MAX_FRAMES} for each connection, of \
{z1py/core/traffic/captures.py MAX_FRAME_LENGTH} characters |
| Console lines | {z1py/workspace/settings.py console_buffer}, and as many uncaught errors; \
{inject/watch/lines.ts PER_SECOND} a second, of {inject/values/console-text.ts MAX_LENGTH} \
characters |
| A page's reports while Z1 is down | {inject/link/outbox.ts MAX_EVENTS} |
| Audit entries | {z1py/workspace/settings.py audit_buffer}, with \
{z1py/core/audit.py MAX_ARGUMENT_LENGTH} characters an argument. For exports, Z1 keeps the latest \
{z1py/core/audit.py MAX_UNCUT_LENGTH:bytes} of longer arguments whole |
| The action log | {inject/state/core/log.ts MAX_ENTRIES} entries |
| A value of `z1_eval` | {inject/parts/runtime.ts LIMITS.depth} levels, \
{inject/parts/runtime.ts LIMITS.items} items, {inject/parts/runtime.ts LIMITS.text} characters a \
string and {inject/parts/runtime.ts LIMITS.budget} in all |
| A value of `z1_storage` | {inject/runtime/storage.ts LIMITS.depth} levels, \
{inject/runtime/storage.ts LIMITS.items} items, {inject/runtime/storage.ts LIMITS.text} characters \
a string and {inject/runtime/storage.ts LIMITS.budget} in all |
| An object in a console line | {inject/values/console-text.ts LIMITS.depth} levels, \
{inject/values/console-text.ts LIMITS.items} items, {inject/values/console-text.ts LIMITS.text} \
characters a string and {inject/values/console-text.ts LIMITS.budget} in all |
| The dev server's output | {z1py/workspace/dev_server/output.py RING_LINES} lines of \
{z1py/workspace/dev_server/output.py LINE_CHARS} characters; \
{z1py/workspace/dev_server/output.py LOG_BYTES:bytes} in its log |
| The debug log | Two files of {z1py/hub/debug_log.py MAX_BYTES:bytes} |
| Findings, for `--only` and exports | {z1py/workspace/kept_findings.py MAX_FINDINGS} |
| A list in the panel | {z1py/hub/panel/feed.py MAX_ROWS} rows |
| The workbench's history | {ui/workbench/runs.ts KEPT_RUNS} calls until you reload, and the views \
of {ui/workbench/views/kept.ts KEPT_VIEWS} tools |

## Waits

| Z1 waits for | At most |
| --- | --- |
| A page's answer | {z1py/contract/timing.py ANSWER_SECONDS:s}, or `timeout_ms` |
| An action's element | {inject/dom/locate.ts BRIEF_MS:ms} on an idle page, and \
{z1py/contract/timing.py LOAD_SECONDS:s} on one that is loading. An API request counts as loading \
for {z1py/page/work.py REPLY_SECONDS:s} |
| An action's requests | {z1py/page/effects.py REQUEST_SECONDS:s}, and never for one that a rule \
stalls |
| A new page | {z1py/page/navigation.py DEV_SERVER_SECONDS:s} for a starting dev server to listen, \
{z1py/contract/timing.py START_SECONDS:s} from its start for it to compile, \
{z1py/contract/timing.py LOAD_SECONDS:s} for lazily loaded code, and \
{z1py/page/effects.py PAGE_REQUEST_SECONDS:s} for its calls |
| A sign-in on another site | {z1py/contract/timing.py REMOTE_REPLY_SECONDS:s}, and \
{z1py/contract/timing.py RETURN_SECONDS:s} more for the tab to come back |
| A promise of `z1_trigger` | {z1py/hub/handlers/components.py RESULT_MS:ms}. A later result is in \
`z1_action_log` |
| The tab that paused agents, after a restart | {z1py/contract/timing.py REMOTE_REPLY_SECONDS:s} |
| A dev server that `z1 run` starts | {z1py/contract/timing.py START_SECONDS:s} |
| A better address than one with no `Local` or `Loopback` label | \
{z1py/workspace/dev_server/announcements.py PAGE_PATIENCE_S:s} if it serves HTML, and otherwise \
{z1py/workspace/dev_server/announcements.py OTHER_PATIENCE_S:s}, because it may be an API |
| The dev server to end after SIGTERM | {z1py/workspace/process_group.py GRACE_S:s} |

`z1_wait` survives navigations. It counts a request that ended in the last \
{z1py/hub/handlers/waiting.py LOOK_BACK_SECONDS:s} once, unless an action,
a navigation or a new rule came after it. It counts an edit from the last \
{z1py/page/build_edits.py FRESH_SECONDS:s} once.

After a command, Z1 dismisses dialogs for {inject/parts/dialogs.ts GRACE_MS:ms}, and keeps a \
hidden tab running for {inject/background-tab/install.ts DRIVEN_MS:ms}.

## A sweep

| What | At most |
| --- | --- |
| The whole sweep | {z1py/contract/sweep.py MAX_PAGES} pages and \
{z1py/contract/sweep.py MAX_SECONDS:s}, or `--max-pages` and `--max-seconds` |
| Controls of one screen | {inject/explore/controls.ts MAX_CONTROLS} |
| Actions in a row | {z1py/sweep/explore/actions.py MAX_DEPTH}, or \
{z1py/sweep/explore/actions.py MAX_STEPS_OF_A_FLOW} in a wizard or a checkout |
| Corrections of an invalid form | {z1py/sweep/explore/trying.py MAX_CORRECTIONS} |
| Lazily loaded scripts that are made to fail | {z1py/sweep/trials/plan.py MAX_SCRIPTS} |
| IndexedDB that a lane gets | {inject/parts/browser-state.ts MAX_DATABASES_BYTES:bytes}, without \
keys that cannot be exported |
| The page's time that Z1 lets pass for a timer | {z1py/sweep/visits/watcher.py SHORT_MS:ms} after \
a step. After a failure, {z1py/sweep/visits/watcher.py LONG_MS:ms} for each of \
{z1py/sweep/visits/watcher.py MAX_SLOW_RETRIES} retries |
| Turns of a timer that keeps setting itself | {inject/lane/clock.ts MOST_WAITS} |
| Real time that Z1 waits | {inject/lane/work.ts OUTSIDE_MS.answer:ms} for a worker, \
{inject/lane/work.ts OUTSIDE_MS.quiet:ms} for a socket's next message, and over \
{z1py/contract/timing.py WRAP_UP_SECONDS:s} for a server to stream a page's start |
| An agent's reply | {z1py/contract/sweep_text.py PAGE_LENGTH} characters for a page and \
{z1py/contract/sweep_text.py APP_LENGTH} for an app, with the worst problems first |
| The result, for an agent whose call has timed out | The same call collects it within \
{z1py/hub/sweep_jobs.py KEPT_SECONDS:s} of the sweep's end |
"""

PLACEHOLDER = re.compile(r"\{(\S+) (\w+)(?:\.(\w+))?(?::(bytes|s|ms))?\}")
PRODUCT = r"\d[\d_.]*(?: \* \d[\d_]*)*"


def constant(source: str, name: str, key: str | None = None) -> float:
    """Read from the text, since TypeScript cannot be imported. A tuple gives its first member."""
    start = rf"^ *(?:export )?(?:const )?{name}(?:: \w+)? = "
    before = rf"\{{[^}}]*\b{key}: " if key else r"\(?"
    found = re.findall(rf"{start}{before}({PRODUCT})(?=[,;]| \}}|  #|$)", source, re.MULTILINE)
    if len(found) != 1:
        raise LookupError(f"{name} is not defined once, as a number or a product of numbers")
    return math.prod(map(float, found[0].split(" * ")))


def written(number: float, unit: str | None) -> str:
    if unit == "bytes":
        for size, name in ((1024**2, "MB"), (1000**2, "MB"), (1024, "KB"), (1000, "KB")):
            if number % size == 0:
                return f"{written(number / size, None)} {name}"
    if unit == "ms":
        return written(number / 1000, "s")
    if unit == "s" and number > 60 and number % 60 == 0:
        return f"{written(number / 60, None)} minutes"
    return f"{number:,.12g} {unit or ''}".rstrip()


def filled(placeholder: re.Match[str]) -> str:
    file, name, key, unit = placeholder.groups()
    return written(constant((ROOT / file).read_text(encoding="utf-8"), name, key), unit)


def reference() -> str:
    return PLACEHOLDER.sub(filled, TEXT)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
