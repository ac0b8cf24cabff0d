"""Serve the pages to one marker on their own computer, and to nobody else."""

import argparse
import gc
import logging
import secrets
import signal
import socket
import threading
import webbrowser
import zlib
from collections import Counter
from contextlib import suppress
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue as Reply
from waitress.server import create_server

from ....engine.model.errors import UsageError
from ....engine.report.harmless import harmless_line
from ..marks.records import Record
from ..marks.table import FIELDS, RowError, text_in
from ..pages.comments import with_grade
from ..results.folder import FEEDBACK, PAGE, REVIEW, STUDENTS
from .changes import Cell, Changes, Conflict
from .desk import Desk
from .view import MarkingPages, NamelessPages

HOST = "127.0.0.1"
MOST_SENT = 200_000  # bytes of one request
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page holds the rest of its policy
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def application(changes: Changes, share: tuple[int, int], host: str, secret: str) -> Flask:
    """Return the web application. Every page is made afresh, and no file is served."""
    app, kind = Flask(__name__, static_folder=None), MarkingPages

    @app.before_request
    def admit() -> None:
        is_ours = request.headers.get("Host") == host and request.origin in (None, f"http://{host}")
        if not (is_ours and secrets.compare_digest(request.path.split("/")[1].encode(), secret.encode())):
            abort(403, "Open the address that grader mark printed when it was last started.")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UsageError)
    def refuse(error: UsageError) -> Reply:
        if isinstance(error, Conflict):
            value = repr(str(error)) if str(error) else "empty"
            problem = f"Meanwhile another tab or a spreadsheet has made this {value}."
            return {"problem": problem, "theirs": str(error)}, 409
        text, status = (error.problem, 422) if isinstance(error, RowError) else (str(error), 503)
        return Response(text.encode(errors="replace"), status, mimetype="text/plain")

    @app.route(f"/{secret}/", methods=["GET", "POST"])
    @app.route(f"/{secret}/{PAGE}", methods=["GET", "POST"])
    @app.route(f"/{secret}/{REVIEW}/<name>", methods=["GET", "POST"])
    def page(name: str = "") -> Reply:
        """Return the class's page, or a student's or a group's. A POST makes one change first."""
        if request.method == "POST":
            change(kind(changes, share))
        if "leaving" in request.form:  # it is saved, and nobody will look at this page again
            return ""
        pages = kind(changes, share)
        return pages.html((pages.subject(name) or abort(404)) if name else None)

    @app.route(f"/{secret}/next", methods=["GET", "POST"])
    def onward() -> Reply:
        """Go on to the next page that needs marking. A POST stays, and hides or shows names."""
        nonlocal kind
        pages = kind(changes, share)
        subject = pages.subject(request.values.get("from", ""))
        if request.method == "POST":
            kind = MarkingPages if pages.hides_names else NamelessPages
            pages = kind(changes, share)
        else:
            subject = pages.after(subject)
        return redirect(f"{REVIEW}/{quote(pages.page(subject))}" if subject else PAGE, 303)

    @app.get(f"/{secret}/{STUDENTS}/<place>/{FEEDBACK}")
    def feedback(place: str) -> Reply:
        """Return the page that a student will get."""
        record = MarkingPages(changes, share).subject(f"{place}.html")
        if not isinstance(record, Record):
            abort(404)
        return with_grade(changes.desk.documents.get(place), record)

    @app.get(f"/{secret}/comments")
    def comments() -> Reply:
        """Return each line of every marker's comments, the commonest first, to be offered again."""
        rows = chain(*changes.desk.marks.typed.values())
        texts = [text_in(row.cells.get("comment", "")) for row in rows]
        lines = Counter(line.strip() for text in texts for line in text.splitlines())
        return [line for line, _ in lines.most_common() if line]

    return app


def change(pages: MarkingPages) -> None:
    """Make the change that a field or a button has sent. One thread serves all, so no two meet."""
    changes, sent, action = pages.changes, request.form, request.form["action"]
    subject = pages.subject(sent.get("page", ""))
    record = subject if isinstance(subject, Record) else None
    if action in ("put back", "leave"):
        changes.mend(put_back=action == "put back")
    elif not subject or (record and sent["work"] != record.work):
        raise UsageError("This work has changed, or another tab has hidden or shown names. Open it again.")
    elif action == "set" and sent["column"] in (*pages.ledger.scheme.by_hand, *FIELDS, "accept"):
        cell = Cell(subject.key, sent["column"], sent.get("file", ""), sent.get("line", ""))
        changes.set(record, cell, sent["was"], sent["now"])
    elif action == "confirm" and record:
        changes.confirm(record, on_lines=sent["kind"] == "older_comment")
    elif action == "link" and record:
        changes.link(record, sent.getlist("to"))
    else:
        abort(400)


def listening(port: int | None, file: Path) -> socket.socket:
    """Open the port. A browser keeps unsaved text by port, so a file has its usual one if it can."""
    usual = 20_000 + zlib.crc32(bytes(file.resolve())) % 10_000
    try:
        return socket.create_server((HOST, usual if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise UsageError(f"Cannot use --port {port}: {error}. Choose another, or leave it out.") from None


def serve(options: argparse.Namespace) -> int:
    """Serve until Ctrl+C, and then say what to run."""
    listener, secret = listening(options.port, options.marks), secrets.token_urlsafe(24)
    host, changes = f"{HOST}:{listener.getsockname()[1]}", Changes(Desk(options.results, options.marks))
    gc.freeze()  # or now and then a save would wait while Python looks over the whole class
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns if a request must wait
    app = application(changes, options.share, host, secret)
    server = create_server(app, sockets=[listener], threads=1, max_request_body_size=MOST_SENT)
    address, left = f"http://{host}/{secret}/{PAGE}", MarkingPages(changes, options.share).left
    lines = [f"Left to mark: {len(left):,}. Each change is saved to {options.marks} at once."]
    lines += [*map(str, changes.desk.errors), "Press Ctrl+C when you are done."]
    for each in (signal.SIGINT, signal.SIGTERM):  # here that is the ordinary end
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"Mark at {address}", *map(harmless_line, lines), sep="\n", flush=True)
        if not options.no_browser:  # opening it may wait for the page
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()
    pages = MarkingPages(changes, options.share)
    folder = harmless_line(pages.ledger.origin.folder)
    print(f"\nLeft to mark: {len(pages.left):,}. To write the uploads, run this in {folder}:")
    print(f"  {harmless_line(pages.command(), 5000)}")
    return 0
