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
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue as Reply
from waitress.server import create_server

from ....engine.front.cli import save
from ....engine.model.errors import UsageError
from ....engine.report.harmless import harmless_line
from ..lms.sheets import csv_text, read_bytes, tidy
from ..marks.records import Record
from ..marks.table import RowError
from ..pages.drafting import with_grade
from ..results.folder import FEEDBACK, PAGE, REPLACED, REVIEW, STUDENTS
from ..results.groups import Group
from .changes import Cell, Changes, Conflict
from .desk import Desk, key_for
from .saving import refuse_workbook
from .view import Share, View

HOST = "127.0.0.1"
FIELDS = ("adjust", "bonus", "override", "due", "comment")  # after the hand marks
MOST_SENT = 200_000  # bytes of one request
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page has the rest of its policy in it
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Site:
    """The answer to each address. One thread serves them all, so no two changes meet."""

    changes: Changes
    share: Share
    hides_names: bool = False

    def view(self) -> View:
        """Return the class as the files have it now."""
        self.changes.desk.refresh()
        return View(self.changes.desk, self.changes, self.share, self.hides_names)

    def page(self, name: str = "") -> Reply:
        """Return the class page, or a student's or a group's. A POST makes one change first."""
        if request.method == "POST":
            self.change(request.form)
        if "leaving" in request.form:  # it is saved, and nobody will look at this page again
            return ""
        view = self.view()
        subject = view.subject(name)
        if isinstance(subject, Record):
            return view.pages.student_page(subject, view, in_fields=view.on_lines(subject))
        if isinstance(subject, Group):
            return view.pages.group_page(subject, view)
        return abort(404) if name else view.pages.class_page(view)

    def change(self, sent: Any) -> None:
        """Make the change that a field or a button has sent."""
        changes, action = self.changes, sent["action"]
        view = self.view()
        subject = view.subject(sent.get("page", ""))
        if action in ("put back", "leave"):
            changes.mend(put_back=action == "put back")
        elif not subject or (isinstance(subject, Record) and sent["work"] != subject.work):
            raise UsageError("This work has changed, or names were hidden or shown in another tab. Open it again.")
        elif action == "set" and sent["column"] in (*changes.desk.ledger.scheme.by_hand, *FIELDS, "accept"):
            cell = Cell(key_for(subject), sent["column"], sent.get("file", ""), sent.get("line", ""))
            changes.set(subject, cell, sent["was"], sent["now"])
        elif action == "confirm" and isinstance(subject, Record):
            changes.confirm(subject, on_lines=sent["kind"] == "older_comment")
        elif action == "link" and isinstance(subject, Record):
            changes.link(subject, sent.getlist("to"))
        else:
            abort(400)

    def onward(self) -> Reply:
        """Go on from a page to the next that needs marking. Names are hidden or shown on the way, if that is asked."""
        view = self.view()
        subject = view.subject(request.values.get("from", ""))
        if request.method == "POST":
            self.hides_names = not self.hides_names
            page = self.view().pages.page(subject) if subject else ""
        else:
            page = view.after(subject)
        return redirect(f"{REVIEW}/{quote(page)}" if page else PAGE, 303)

    def feedback(self, place: str) -> Reply:
        """Return the page that a student will get."""
        view = self.view()
        record = next((each for each in view.pages.overview.records if view.pages.places[each.id] == place), None)
        return with_grade(view.desk.documents.get(place), record) if record else abort(404)

    def comments(self) -> Reply:
        """Return the comments to offer again."""
        return self.view().comments()


def application(site: Site, port: int, secret: str) -> Flask:
    """Return the web application. Every page is made afresh, and no file is served."""
    app, host = Flask(__name__, static_folder=None), f"{HOST}:{port}"
    app.add_url_rule(f"/{secret}/", "start", site.page, methods=["GET", "POST"])
    app.add_url_rule(f"/{secret}/{PAGE}", "class", site.page, methods=["GET", "POST"])
    app.add_url_rule(f"/{secret}/{REVIEW}/<name>", "review", site.page, methods=["GET", "POST"])
    app.add_url_rule(f"/{secret}/next", "next", site.onward, methods=["GET", "POST"])
    app.add_url_rule(f"/{secret}/{STUDENTS}/<place>/{FEEDBACK}", "feedback", site.feedback)
    app.add_url_rule(f"/{secret}/comments", "comments", site.comments)

    @app.before_request
    def admit() -> Reply | None:
        is_ours = request.headers.get("Host") == host and request.origin in (None, f"http://{host}")
        if is_ours and secrets.compare_digest(request.path.split("/")[1].encode(), secret.encode()):
            return None
        return plain("Open the address that grader mark printed when it was last started.", 403)

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UsageError)
    def refuse(error: UsageError) -> Reply:
        if isinstance(error, Conflict):
            return {"problem": str(error), "theirs": error.theirs}, 409
        return plain(error.problem, 422) if isinstance(error, RowError) else plain(str(error), 503)

    return app


def plain(text: str, status: int) -> Response:
    """Return a reply that no browser takes for HTML."""
    return Response(text.encode(errors="replace"), status, mimetype="text/plain")


def listening(port: int | None, file: Path) -> socket.socket:
    """Open the port. One file gets the same each time if it is free, since a browser keeps unsaved text by port."""
    usual = 20_000 + zlib.crc32(bytes(file.resolve())) % 10_000
    try:
        return socket.create_server((HOST, usual if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise UsageError(f"Cannot use --port {port}: {error}. Choose another, or leave it out.") from None


def desk_for(out: Path, file: Path) -> Desk:
    """Read the results and the marks. A file that is not there yet is begun."""
    if any(file.resolve().is_relative_to(out.resolve() / name) for name in REPLACED):
        raise UsageError(f"The next run would replace '{file}'. Choose a file of your own for --marks.")
    data = read_bytes(file) if file.exists() else b""
    refuse_workbook(file, data)
    desk = Desk(out, file)
    if taken := {"work", "accept", "file", "line"} & {*map(tidy, desk.ledger.scheme.by_hand)}:
        raise UsageError(f"The page needs the column {min(taken)} for itself. Give that hand mark another name.")
    if not data:
        columns = dict.fromkeys(["id", "name", *desk.ledger.scheme.by_hand, *FIELDS, "work"])
        save(file, "\ufeff" + csv_text([list(columns)]))
    desk.refresh()
    return desk


def serve(options: argparse.Namespace) -> int:
    """Serve until Ctrl+C, and then say what to run."""
    listener, secret = listening(options.port, options.marks), secrets.token_urlsafe(24)
    site = Site(Changes(desk_for(options.results, options.marks)), Share(*options.share))
    gc.freeze()  # or now and then a save would wait while Python looks over the whole class
    port = listener.getsockname()[1]
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits its turn
    app = application(site, port, secret)
    server = create_server(app, sockets=[listener], threads=1, max_request_body_size=MOST_SENT)
    address, view = f"http://{HOST}:{port}/{secret}/{PAGE}", site.view()
    lines = [f"Left to mark: {len(view.left):,}. Each change is saved to {options.marks} at once.", *view.problems()]
    for each in (signal.SIGINT, signal.SIGTERM):  # here that is the ordinary end, and no interruption
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"Mark at {address}", *map(harmless_line, lines), "Press Ctrl+C when you are done.", sep="\n", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()  # it may wait for the page
        server.run()
    view = site.view()
    folder = harmless_line(view.desk.ledger.origin.folder)
    print(f"\nLeft to mark: {len(view.left):,}. To write the uploads, run this in {folder}:")
    print(f"  {harmless_line(view.command(), 5000)}")
    return 0
