"""The Messages API on loopback, answering from scripts. The one mock in the chat tests."""

import itertools
import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def say(*chunks):
    """A text block. An Event holds the stream, a `Cut` ends it, and a callable makes a chunk."""
    return {"type": "text", "text": ""}, "text_delta", "text", chunks


def think(*chunks):
    return (
        {"type": "thinking", "thinking": "", "signature": "made-up"},
        "thinking_delta",
        "thinking",
        chunks,
    )


def use(name, /, **arguments):
    text = json.dumps(arguments)
    block = {"type": "tool_use", "name": name, "input": {}}
    return block, "input_json_delta", "partial_json", (text[:5], text[5:])


@dataclass
class Refusal:
    status: int
    message: str
    kind: str = "invalid_request_error"


@dataclass
class Cut:
    """Ends the stream early: with an error event of this kind, or without a word."""

    kind: str | None = None


def attempts(*replies):
    """One reply for each time that the same step is asked for. The last one repeats."""
    return itertools.chain(replies, itertools.repeat(replies[-1]))


def blocks_of(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(content):
    if isinstance(content, str):
        return content
    return "".join(block.get("text", f"[{block['type']}]") for block in content)


class MockModel:
    """`on(prompt, reply, ...)` scripts a turn. Past its end the model repeats its tools' results.

    A prompt with no script is answered with "You said: ...".
    """

    def __init__(self):
        self.requests = []
        self._scripts = {}
        self._ids = itertools.count(1)
        model = self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with suppress(ConnectionError):  # An interrupted CLI hangs up.
                    model._answer(self, body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def on(self, prompt, *replies):
        self._scripts[prompt] = replies
        return prompt

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, messages):
        step, results = 0, []
        for message in reversed(messages):
            step += message["role"] == "assistant"
            if message["role"] != "user":
                continue
            blocks = blocks_of(message)
            if not step:
                results += [text_of(b["content"]) for b in blocks if b["type"] == "tool_result"]
            texts = [block["text"].strip() for block in blocks if block["type"] == "text"]
            if prompts := [text for text in texts if not text.startswith("<system-reminder>")]:
                script = self._scripts.get(prompts[-1], [[say("You said: ", prompts[-1])]])
                if step < len(script):
                    reply = script[step]
                    return next(reply) if isinstance(reply, Iterator) else reply
                break
        return [say("Result: ", " | ".join(text.split("<system-")[0] for text in results))]

    def _answer(self, http, body):
        message = {
            "id": f"msg_{next(self._ids)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "usage": {"input_tokens": 1000, "output_tokens": 1},
        }
        self.requests.append(body)
        reply = self._reply(body["messages"])
        if isinstance(reply, Refusal):
            error = {"type": reply.kind, "message": reply.message}
            _send_json(http, reply.status, {"type": "error", "error": error})
        elif body["model"].startswith("no-such"):
            error = {"type": "not_found_error", "message": f"model: {body['model']}"}
            _send_json(http, 404, {"type": "error", "error": error})
        elif body.get("stream"):
            http.send_response(200)
            http.send_header("Content-Type", "text/event-stream")
            http.end_headers()
            for kind, fields in self._events(message, reply):
                data = json.dumps({"type": kind, **fields})
                http.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())
        else:
            whole = {"content": [{"type": "text", "text": "ok"}], "stop_reason": "end_turn"}
            _send_json(http, 200, message | whole)

    def _events(self, message, reply):
        yield "message_start", {"message": message}
        stop = "end_turn"
        for index, (block, kind, field, chunks) in enumerate(reply):
            if block["type"] == "tool_use":
                block, stop = block | {"id": f"toolu_{next(self._ids)}"}, "tool_use"
            yield "content_block_start", {"index": index, "content_block": block}
            for chunk in chunks:
                if isinstance(chunk, threading.Event):
                    chunk.wait(170)
                    continue
                if isinstance(chunk, Cut):
                    if chunk.kind:
                        yield "error", {"error": {"type": chunk.kind, "message": "Overloaded"}}
                    return
                delta = {"type": kind, field: chunk() if callable(chunk) else chunk}
                yield "content_block_delta", {"index": index, "delta": delta}
            yield "content_block_stop", {"index": index}
        yield "message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 50}}
        yield "message_stop", {}


def _send_json(http, status, body):
    http.send_response(status)
    http.send_header("Content-Type", "application/json")
    http.end_headers()
    http.wfile.write(json.dumps(body).encode())
