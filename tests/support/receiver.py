"""A receiver of webhooks on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

LOOPBACK = "127.0.0.1/32"


class Receiver(ThreadingHTTPServer):
    """`answer(handler)` gives the status, or None if it has answered by itself."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}/hook?key=k"
        # The body and headers of each.
        self.requests = []

    def verified(self, secret):
        return [Webhook(secret).verify(*request) for request in self.requests]

    def rounds(self):
        return [json.loads(body)["data"]["round"] for body, _ in self.requests]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(OSError):  # The sender may be killed, or give up.
            super().handle()

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(size)) == size:
            self.server.requests.append((body, dict(self.headers)))
            if status := self.server.answer(self):
                self.reply(status)

    def reply(self, status, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_arguments):
        pass


@contextmanager
def receiving(answer=lambda _handler: 204, tls=None):
    with Receiver(answer) as receiver:
        if tls:
            receiver.socket = tls.wrap_socket(receiver.socket, server_side=True)
        serving = threading.Thread(target=receiver.serve_forever, args=(0.02,))
        serving.start()
        try:
            yield receiver
        finally:
            receiver.shutdown()
            serving.join()
