"""A mock, on loopback, of the model APIs that the real agent programs call.

The latest of these words in a conversation decides the reply:

    say-WORD     "answer WORD"
    slow-WORD    the same, once `release` is set
    run-WORD     a call of the shell tool with `command`, and after its result "answer WORD"
    fail-WORD    status 400
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_RESULTS = ('"tool_result"', '"function_call_output"', '"functionResponse"', '"role": "tool"')
_USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}


class ModelApi(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.release = threading.Event()
        self.command = "touch made-by-the-agent"
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """An agent that is interrupted hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(404, "application/json", "{}")

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = json.dumps(request.get("messages") or request.get("input") or request.get("contents"))
        self.server.requests.append(said)
        cue = [None, *re.finditer(r"(say|slow|run|fail)-([A-Z0-9]+)\b", said)][-1]
        verb, text = (cue[1], f"answer {cue[2]}") if cue else ("say", "nothing")
        if verb == "fail":
            error = {"type": "invalid_request_error", "code": 400, "message": "refused by the mock"}
            return self._send(400, "application/json", json.dumps({"type": "error", "error": error}))
        if verb == "slow":
            self.server.release.wait(120)
        calls = verb == "run" and request.get("tools") and not any(mark in said[cue.end() :] for mark in _RESULTS)
        command, number = self.server.command if calls else None, len(self.server.requests)
        path = self.path.partition("?")[0]
        reply = next((reply for end, reply in _REPLIES.items() if path.endswith(end)), None)
        if reply is None:
            return self.do_GET()
        events = list(reply(text, command, f"id_{number}"))
        if path.endswith(":generateContent"):
            return self._send(200, "application/json", json.dumps(events[0]))
        lines = [
            (f"event: {one['type']}\n" if "type" in one else "") + f"data: {json.dumps(one)}\n\n" for one in events
        ]
        return self._send(200, "text/event-stream", "".join(lines))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())


def _anthropic(text, command, name):
    message = {"id": name, "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": _USAGE}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    if command:
        block = {"type": "tool_use", "id": name, "name": "Bash", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if command else "end_turn"}, "usage": _USAGE}
    yield {"type": "message_stop"}


def _responses(text, command, name):
    item = {"type": "message", "role": "assistant", "id": name, "content": [{"type": "output_text", "text": text}]}
    if command:
        arguments = json.dumps({"cmd": command})
        item = {"type": "function_call", "call_id": name, "name": "exec_command", "arguments": arguments}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name, "usage": _USAGE}}


def _chat(text, command, name):
    delta = {"role": "assistant", "content": text}
    if command:
        call = {"name": "bash", "arguments": json.dumps({"command": command, "description": "a command"})}
        delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": name, "type": "function", "function": call}]}
    for part, reason in ((delta, None), ({}, "tool_calls" if command else "stop")):
        choice = {"index": 0, "delta": part, "finish_reason": reason}
        yield {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": [choice]}


def _gemini(text, command, _):
    part = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}} if command else {"text": text}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_REPLIES = {"/messages": _anthropic, "/responses": _responses, "/completions": _chat, "enerateContent": _gemini}
