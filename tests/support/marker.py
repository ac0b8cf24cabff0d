"""Run `grader mark`, and use its pages as a browser would."""

import re
import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup
from commands import environment


class Marker:
    """One `grader mark`, for the length of a `with` block."""

    def __init__(self, out, file, *options, **process):
        command = [sys.executable, "-m", "grader", "mark", str(out), "--marks", str(file), "--no-browser", *options]
        process.setdefault("env", environment())
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **process)
        self.address = self.process.stdout.readline().split()[-1]
        self.root = self.address.removesuffix("index.html")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.ending = self.process.communicate()[0]

    def ask(self, path, sent=None, headers=None):
        """Return the status and the text of the reply to a GET, or to a POST of these fields."""
        address = path if path.startswith("http") else self.root + path
        request = Request(address, sent and urlencode(sent).encode(), headers or {})
        try:
            reply = build_opener(ProxyHandler({})).open(request)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read().decode()

    def page(self, path):
        status, text = self.ask(path)
        assert status == 200, text
        return BeautifulSoup(text, "html.parser")

    def do(self, id, action, **sent):
        """Send what a field or a button of someone's page sends."""
        path = f"review/{id}.html"
        work = re.search(r'data-work="(\w*)"', self.ask(path)[1])[1]
        return self.ask(path, {"action": action, "page": f"{id}.html", "work": work, **sent})

    def set(self, id, column, now, was="", **place):
        """Type into a field, and return the status."""
        return self.do(id, "set", column=column, was=was, now=now, **place)[0]
