"""Interfaces made of the real @ag-ui/client, in one Node process."""

import json
import subprocess
import threading
from collections import defaultdict
from dataclasses import dataclass
from queue import Queue
from uuid import uuid4

from tests.harness.apps import APPS
from tests.harness.chat import TOKEN


@dataclass
class Run:
    events: list
    messages: list

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def end(self):
        return self.events[-1]

    @property
    def state(self):
        return self.of("STATE_SNAPSHOT")[-1]["snapshot"]

    @property
    def text(self):
        """Of the agent's last message."""
        return [m.get("content") for m in self.messages if m["role"] == "assistant"][-1]

    @property
    def interrupt(self):
        (interrupt,) = self.end["outcome"]["interrupts"]
        return interrupt


class NodeClient:
    def __init__(self):
        self._node = subprocess.Popen(
            ["node", APPS / "chat-client" / "client.mjs"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.inboxes = defaultdict(Queue)
        self.warnings = []
        threading.Thread(target=self._sort, daemon=True).start()

    def tell(self, order):
        print(json.dumps(order), file=self._node.stdin, flush=True)

    def close(self):
        self._node.kill()
        self._node.wait()

    def _sort(self):
        for line in map(json.loads, self._node.stdout):
            if "warning" in line:
                self.warnings.append(line["warning"])
            else:
                self.inboxes[line["name"]].put(line)


class Interface:
    """One HttpAgent. A second one on the same thread is that page after a reload."""

    def __init__(self, node, chat, thread=None):
        self._node, self._chat, self._name = node, chat, str(uuid4())
        self._inbox = node.inboxes[self._name]
        self._events = []
        self.thread = thread or str(uuid4())

    def reloaded(self):
        return Interface(self._node, self._chat, self.thread)

    def start(self, prompt=None, *, messages=(), method="run", **parameters):
        said = [{"role": "user", "content": prompt}] if prompt else []
        self._events = []
        self._node.tell(
            {
                "name": self._name,
                "url": f"{self._chat.url}/copilotkit/agent/default/{method}",
                "token": TOKEN,
                "threadId": self.thread,
                "messages": [{"id": str(uuid4()), **message} for message in (*messages, *said)],
                "parameters": parameters,
            }
        )
        return self

    def await_event(self, kind):
        while not any(event["type"] == kind for event in self._events):
            self._events.append(self._inbox.get(timeout=120)["event"])
        return self

    def finish(self):
        while "event" in (line := self._inbox.get(timeout=120)):
            self._events.append(line["event"])
        assert "error" not in line, line["error"]
        assert not self._node.warnings
        return Run(self._events, line["messages"])

    def run(self, prompt=None, **options):
        return self.start(prompt, **options).finish()

    def answer(self, run, **payload):
        entry = {"interruptId": run.interrupt["id"], "status": "resolved", "payload": payload}
        return self.run(resume=[entry])
