"""A scripted provider, for the faults and the vendors' quirks that no real server here will show."""

import json
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

from tests.support import local_http

APIS = ["chat", "responses", "anthropic"]


@dataclass
class Answer:
    """Events are sent as they come; bytes go as they are, and a number is a pause."""

    events: list = field(default_factory=list)
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message, **headers):
    return Answer([json.dumps({"error": {"message": message}}, indent=2).encode()], status, headers)


def text(api, piece):
    return {
        "chat": {"choices": [{"delta": {"content": piece}}]},
        "responses": {"type": "response.output_text.delta", "delta": piece},
        "anthropic": {"type": "content_block_delta", "delta": {"type": "text_delta", "text": piece}},
    }[api]


def ending(api):
    usage = {"input_tokens": 1000, "output_tokens": 20}
    return {
        "chat": [
            {"choices": [{"delta": {}, "finish_reason": "stop"}]},
            {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 20}},
            b"data: [DONE]\n\n",
        ],
        "responses": [{"type": "response.completed", "response": {"usage": usage}}],
        "anthropic": [{"type": "message_delta", "delta": {}, "usage": usage}, {"type": "message_stop"}],
    }[api]


def saying(api, *pieces):
    return Answer([text(api, piece) for piece in pieces] + ending(api))


class ScriptedProvider:
    def __init__(self):
        self.answers, self.models, self.requests, self.hung_up = [], [{"id": "m"}], [], 0

    @contextmanager
    def running(self):
        script = self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self):
                script.listed_with = self.headers
                self.send(Answer([json.dumps({"data": script.models}).encode()]))

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.body, self.at = json.loads(body) if body.startswith(b"{") else body, time.monotonic()
                script.requests.append(self)
                self.send(script.answers.pop(0) if len(script.answers) > 1 else script.answers[0])

            def send(self, answer):
                self.send_response(answer.status)
                for name, value in answer.headers.items():
                    self.send_header(name.replace("_", "-"), value)
                self.end_headers()
                try:
                    for event in answer.events:
                        if isinstance(event, float):
                            time.sleep(event)
                        else:
                            self.wfile.write(
                                event if isinstance(event, bytes) else f"data: {json.dumps(event)}\r\n\r\n".encode()
                            )
                except OSError:
                    script.hung_up += 1

        with local_http(Handler) as address:
            self.address = f"{address}/v1"
            yield self
