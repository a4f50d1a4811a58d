"""Stand-ins for a language model and for a server, for what a real one will not do on demand."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from planner.llm.backend import Sample


class Scripted:
    """Gives its replies in turn, then the last one for ever. A reply is a text, or a list of samples."""

    device = "cpu"

    def __init__(self, *replies):
        self.replies, self.chats, self.samplings = list(replies), [], []

    def generate(self, chat, sampling):
        self.chats.append(list(chat))
        self.samplings.append(sampling)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return [Sample(reply, -1.0)] * sampling.count if isinstance(reply, str) else reply


def completion(text, logprobs=None):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return 200, {"choices": [{**choice, "logprobs": logprobs and {"content": logprobs}}]}


class Server(ThreadingHTTPServer):
    """`answer(request)` gives a status and a body. It runs on loopback until the `with` ends."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.keys = answer, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that has timed out hangs up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        status, body = self.server.answer(request)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *args):
        pass
