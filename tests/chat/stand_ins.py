"""A language model that goes by keywords, and a server on this computer that runs it."""

import json
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from orangecontrib.textclustering.chat import fitness
from tests.samples import LABELS, TEXTS

THEMES = {
    "Football matches": ["football", "goal", "referee", "team"],
    "Home baking": ["cake", "oven", "dough", "recipe"],
    "Space travel": ["rocket", "orbit", "space", "planet"],
}
_CONNECT, _GETADDRINFO = socket.socket.connect, socket.getaddrinfo


def parts_of(prompt):
    """Give a prompt's tag and its lines of data."""
    data = prompt.partition("\nDATA\n")[2].rpartition("\nEND\n")[0]
    return re.search(r'Each id is "(\w+)-"', prompt)[1], list(map(json.loads, data.split("\n")))


def as_reply(prompt, items):
    tag = parts_of(prompt)[0]
    lines = (json.dumps({"id": f"{tag}-{n}", **item}) for n, item in enumerate(items, 1))
    return "\n".join(lines)


def theme_of(texts):
    labels = [LABELS[row] for row, text in enumerate(TEXTS) for own in texts if own[:20] in text]
    return list(THEMES)[max(set(labels), key=labels.count)] if labels else None


class Model:
    """An `ask` that knows the sample texts, and keeps its prompts."""

    def __init__(self, summary="People write about it. They like it."):
        self.summary = summary
        self.prompts = []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        data = parts_of(prompt)[1]
        if prompt.startswith("You are drafting"):
            items = [
                {"name": name, "description": f"Remarks on {name.lower()}.", "keywords": keywords}
                for name, keywords in THEMES.items()
            ]
        elif prompt.startswith("You are finishing"):
            items = [
                {"name": name, "takes": [line["n"] for line in data if name in line["theme"]]}
                for name in THEMES
            ]
        elif prompt.startswith("You are naming"):
            items = [{"name": theme_of(line["texts"]), "summary": self.summary} for line in data]
        else:
            items = [{"themes": self.code(prompt, line["text"])} for line in data]
        return as_reply(prompt, items)

    def code(self, prompt, text):
        if text in fitness.TEXTS:
            return [position + 1 for position in fitness.TEXTS[text]]
        word = str(theme_of([text])).split()[0 if "baking" not in str(theme_of([text])) else -1]
        listed = re.findall(r'^(\d+)\. "(.*)"$', prompt, re.MULTILINE)
        return [int(n) for n, line in listed if word.lower() in line.lower()][:1]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers), None))
        if self.path == "/v1/models":
            self.send(200, {"data": [{"id": "stand-in"}]})
        else:
            self.send(200 if self.server.tags else 404, {"models": self.server.tags})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, dict(self.headers), request))
        reply = self.server.ask(request["messages"][0]["content"])
        if isinstance(reply, str):
            reply = 200, {"choices": [{"message": {"content": reply}}]}
        self.send(*reply)

    def send(self, status, body, location=None):
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(ask, monkeypatch, tags=()):
    """Run a server. `ask` gives a reply, or a status and a body. No other port can be reached."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.ask, server.tags, server.requests = ask, list(tags), []
    server.address = f"http://127.0.0.1:{server.server_port}/v1"
    connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo

    def connect_to_own(own, address):
        return (_CONNECT if address[:2] == server.server_address else connect)(own, address)

    def find_own(host, port, *more):
        is_own = (host, port) == server.server_address
        return (_GETADDRINFO if is_own else getaddrinfo)(host, port, *more)

    monkeypatch.setattr(socket.socket, "connect", connect_to_own)
    monkeypatch.setattr(socket, "getaddrinfo", find_own)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
