"""`z1 chat` and the bundled Claude Code CLI, in an empty environment, against the mock model."""

import json
import re
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

import psutil

from tests.harness.waiting import until
from tests.harness.z1_process import Z1

TOKEN = "a-token-for-tests"
BUNDLED_CLI = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"


def empty_environment(home, model_url):
    """All that a process which starts the CLI may have. It inherits nothing."""
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / "claude"),
        "ANTHROPIC_BASE_URL": model_url,
        "ANTHROPIC_API_KEY": "made-up",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class ChatProcess:
    """Its folders, `shop` and `blog`, lie in `root`."""

    def __init__(self, root, model, *flags):
        self.model = model
        self.home, self.shop, self.blog = (root / name for name in ("home", "shop", "blog"))
        for folder in (self.home, self.shop, self.blog):
            folder.mkdir(exist_ok=True)
        environment = empty_environment(self.home, model.url) | {"Z1_CHAT_TOKEN": TOKEN}
        self._log = root / "chat.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [Z1, "chat", "shop", "blog", "--port", "0", *map(str, flags)],
                cwd=root,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self.link = until(self._link, what=lambda: f"z1 chat to start:\n{self.output}")
        self.url = self.link.partition("/#")[0]

    @property
    def output(self):
        return self._log.read_text()

    @property
    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def clis(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                found += [child] if "stream-json" in child.cmdline() else []
        return found

    @contextmanager
    def open(self, method, path, body=None, **headers):
        with closing(HTTPConnection(self.url.removeprefix("http://"), timeout=120)) as connection:
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            connection.request(method, path, data, {"Authorization": f"Bearer {TOKEN}"} | headers)
            yield connection.getresponse()

    def api(self, method, path, body=None):
        with self.open(method, f"/api/{path}", body) as reply:
            answer = json.load(reply)
        assert reply.status < 300, answer
        return answer

    def refusal(self, method, path, body=None):
        """The error, as one line."""
        with self.open(method, path if path.startswith("/") else f"/api/{path}", body) as reply:
            assert 400 <= reply.status < 500, reply.read()
            return "{code}: {cause}. {remedy}".format(**json.load(reply)["error"])

    def send(self, text, session="active"):
        return self.api("POST", f"sessions/{session}/messages", {"text": text})

    def state(self, session="active"):
        return self.api("GET", f"sessions/{session}")

    def await_status(self, status, session="active"):
        until(lambda: self.state(session)["status"] == status, what=lambda: self.state(session))

    def start_afresh(self):
        """Leaves one unused session, in `shop`."""
        old = self.api("GET", "sessions")["sessions"]
        self.api("POST", "sessions", {"folder": "shop"})
        for session in old:
            self.api("DELETE", f"sessions/{session['id']}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)
        assert self.output == f"Z1 chat is at {self.link}\n", self.output

    def _link(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"Z1 chat is at (\S+)\n", self.output)
        return found and found[1]


def events_of(response):
    return (json.loads(line.removeprefix(b"data: ")) for line in response if line.strip())
