"""An invented class, as each platform would hand it over. None of these people exists."""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

SOLUTION = Path(__file__).parent.parent / "solution" / "collisions"
DUE = datetime(2026, 3, 4, 17, 0)


def work(old="", new=""):
    """Return the solution's two files, with one piece of ball.py replaced."""
    ball = (SOLUTION / "ball.py").read_text(encoding="utf-8")
    assert old in ball
    return {"twod.py": (SOLUTION / "twod.py").read_bytes(), "ball.py": ball.replace(old, new).encode()}


RIGHT = work()
ONE_AXIS = work("        if _reaches_wall(self.coords.y", "        elif _reaches_wall(self.coords.y")
ENDLESS = work("        share = 2", "        while True:\n            pass\n        share = 2")
PDF = {"my work.pdf": b"%PDF-1.7\n"}


@dataclass
class Person:
    number: int  # each platform makes an id of its own from it
    name: str
    username: str
    attempts: list = field(default_factory=list)  # oldest first
    late: bool = False
    partner: "Person | None" = None

    @property
    def sid(self):
        return f"{self.number:06}"

    @property
    def email(self):
        return f"{self.username}@example.edu"

    def dated_attempts(self):
        """Return each attempt with its time. The last is at 1:20 PM, the one before at 12:20 PM."""
        last = DUE.replace(hour=13, minute=20) + timedelta(days=7 * self.late)
        count = len(self.attempts)
        return [(last - timedelta(hours=count - 1 - n), files) for n, files in enumerate(self.attempts)]


ADA = Person(11, "Ada Quill", "aquill", [RIGHT])
NAMESAKE = Person(12, "Ada Quill", "a_quill2", [ONE_AXIS])
ZOE = Person(13, "Zoë Núñez-Brel", "znunez", [RIGHT], late=True)
BEN = Person(14, "Ben O'Tarn", "botarn", [{**ONE_AXIS, "old.py": b""}, ONE_AXIS, RIGHT])
PIA = Person(15, "Pia Wren", "pwren", [PDF])
LOU = Person(16, "Lou Marsh", "lmarsh", [ENDLESS])
PARTNER = Person(18, "Ida Fenn", "ifenn")
GUS = Person(17, "Gus Holt", "gholt", [RIGHT], partner=PARTNER)
ABSENT = Person(19, "Ned Vale", "nvale")
EVERYONE = [ADA, NAMESAKE, ZOE, BEN, PIA, LOU, GUS, PARTNER, ABSENT]
GROUP = "Team 2"
GROUP_NUMBER = 5500 + ABSENT.number  # Moodle counts groups apart from participants, so the numbers can meet


def canvas_download(people):
    for person in people:
        name = "team_2" if person.partner else "".join(filter(str.isalpha, person.name.lower()))
        for n, (file, data) in enumerate(person.attempts[-1].items()):
            yield f"{name}{'_LATE' * person.late}_{4800 + person.number}_{99310 + n}_{file}", data


def moodle_download(people):
    for person in people:
        who = f"{GROUP}_{GROUP_NUMBER}" if person.partner else f"{person.name}_{5500 + person.number}"
        for file, data in person.attempts[-1].items():
            yield f"{who}_assignsubmission_file_/{file}", data


def blackboard_download(people):
    for person in people:
        name, username = (GROUP, GROUP) if person.partner else (person.name, person.username)
        for time, files in person.dated_attempts():
            front = f"Lab_3_{username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            yield f"{front}.txt", f"Name: {name} ({username})\r\nAssignment: Lab_3\r\n".encode()
            for file, data in files.items():
                yield f"{front}_{file}", data


def brightspace_download(people):
    yield "index.html", b"<html></html>"
    for person in people:
        name = GROUP if person.partner else person.name
        for time, files in person.dated_attempts():
            when = f"Mar {time.day}, 2026 {time.hour % 12 or 12}{time:%M} {'PM' if time.hour >= 12 else 'AM'}"
            for file, data in files.items():
                yield f"{7300 + person.number}-5520 - {name} - {when}/{file}", data


def gradescope_download(people):
    lines = ["---"]
    for person in people:
        *earlier, (time, files) = person.dated_attempts()
        lines += [f"submission_{900 + person.number}:", "  :submitters:"]
        for member in filter(None, [person, person.partner]):
            quoted = member.name.replace("'", "''")
            lines += [f"  - :name: '{quoted}'", f"    :sid: {member.sid}", f"    :email: {member.email}"]
        lines += [f"  :created_at: {time}.000000000 Z", "  :results:", "    output: |+", "      text", "..."]
        lines += ["  :history:"] + [f"  - :id: {n}\n    :created_at: {old} Z" for n, (old, _) in enumerate(earlier)]
        for file, data in files.items():
            yield f"assignment_77_export/submission_{900 + person.number}/{file}", data
    yield "assignment_77_export/submission_metadata.yml", "\n".join(lines).encode()


def plain_download(people):
    """Odd numbers hand in a zip, even ones a clone."""
    for person in people:
        if person.number % 2:
            yield f"{person.username}.zip", zipped(person.attempts[-1].items())
        else:
            yield f"{person.username}/.git/HEAD", b"ref: refs/heads/main\n"
            for file, data in person.attempts[-1].items():
                yield f"{person.username}/collisions/{file}", data


DOWNLOADS = {
    "canvas": canvas_download,
    "moodle": moodle_download,
    "blackboard": blackboard_download,
    "brightspace": brightspace_download,
    "gradescope": gradescope_download,
    "plain": plain_download,
}


def id_in(platform, person):
    """Return the id that a person's work has in a platform's download."""
    return {
        "canvas": str(4800 + person.number),
        "moodle": str(GROUP_NUMBER if person.partner else 5500 + person.number),
        "blackboard": GROUP if person.partner else person.username,
        "brightspace": str(7300 + person.number),
        "gradescope": person.sid,
        "plain": person.username,
    }[platform]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return data.getvalue()


def save(path, files):
    """Write (name, bytes) pairs as a zip or a folder, as the path's ending says."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, data in files:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def download(path, platform, people=EVERYONE):
    return save(path, DOWNLOADS[platform]([person for person in people if person.attempts]))


def canvas_gradebook(people):
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Collisions (8812)", "Current Score"]
    yield ["", "", "", "", "", "Manual Posting", ""]
    yield ["    Points Possible", "", "", "", "", "20.00", "(read only)"]
    for person in people:
        name = ", ".join(reversed(person.name.split(" ", 1)))
        yield [name, str(4800 + person.number), person.sid, person.username, "Lab A", "", "71.50"]
    yield ["Student, Test", "4999", "", "5f0c1", "Lab A", "", ""]


def moodle_gradebook(people):
    yield [
        "Identifier",
        "Full name",
        "Email address",
        "Status",
        "Group",
        "Grade",
        "Maximum grade",
        "Last modified (grade)",
    ]
    for person in people:
        status = "Submitted for grading" + " - 6 days 20 hours late" * person.late
        group = GROUP if person in (GUS, PARTNER) else ""
        yield [
            f"Participant {5500 + person.number}",
            person.name,
            person.email,
            status,
            group,
            "",
            "20.00",
            "-",
        ]


def blackboard_gradebook(people):
    total, column = "Total [Total Pts: up to 1,020 Score] |4401", "Collisions [Total Pts: 20 Score] |4417"
    yield ["Last Name", "First Name", "Username", "Student ID", total, column]
    for person in people:
        first, _, last = person.name.partition(" ")
        yield [last, first, person.username, person.sid, "71.50", "Needs Grading" if person.attempts else ""]


def brightspace_gradebook(people):
    column = "Collisions Points Grade <Numeric MaxPoints:20 Weight:10>"
    yield ["OrgDefinedId", "Username", "Last Name", "First Name", "Email", column, "End-of-Line Indicator"]
    for person in people:
        first, _, last = person.name.partition(" ")
        yield [f"#{person.sid}", f"#{person.username}", last, first, person.email, "", "#"]


GRADEBOOKS = {
    "canvas": canvas_gradebook,
    "moodle": moodle_gradebook,
    "blackboard": blackboard_gradebook,
    "brightspace": brightspace_gradebook,
}
GRADE = 5  # the column to fill, in each of them


def save_table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


def gradebook(path, platform, people=EVERYONE):
    return save_table(path, GRADEBOOKS[platform](people))


def read_table(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, **dialect))


def read_grades(out):
    """Return the rows of a run's grades.csv, by id."""
    header, *rows = read_table(out / "grades.csv")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def files_under(folder):
    """Return the bytes of every file under a folder, hidden ones too."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def impatient(folder):
    """Return the options for a course that gives up on an endless loop soon."""
    (folder / "course.toml").write_text("limits.cpu_seconds = 0.3")
    return "--config", folder / "course.toml"
