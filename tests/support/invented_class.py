"""An invented class, as each platform would hand it over. None of these people exists."""

import csv
import html
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import shop

from grader.tools.settings.config import load_course

COURSE = load_course(assignment=shop.LAB)
DUE = datetime(2026, 3, 4, 17, 0)


def work(bodies=None):
    """Return the two files of the small assignment, with other bodies for some tasks."""
    return {f"{name}.py": text.encode() for name, text in shop.modules_with(bodies).items()}


RIGHT = work()
WRONG = work({"Item.cost": "return self.price"})  # 94
CRASHES = work({"Item.label": "return 1 / 0"})  # 90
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
NAMESAKE = Person(12, "Ada Quill", "a_quill2", [WRONG])
ZOE = Person(13, "Zoë Núñez-Brel", "znunez", [RIGHT], late=True)
BEN = Person(14, "Ben O'Tarn", "botarn", [{**WRONG, "old.py": b""}, WRONG, RIGHT])
PIA = Person(15, "Pia Wren", "pwren", [PDF])
LOU = Person(16, "Lou Marsh", "lmarsh", [CRASHES])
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
                yield f"{person.username}/shop/{file}", data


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
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Shop (8812)", "Current Score"]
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
    total, column = "Total [Total Pts: up to 1,020 Score] |4401", "Shop [Total Pts: 20 Score] |4417"
    yield ["Last Name", "First Name", "Username", "Student ID", total, column]
    for person in people:
        first, _, last = person.name.partition(" ")
        yield [last, first, person.username, person.sid, "71.50", "Needs Grading" if person.attempts else ""]


def brightspace_gradebook(people):
    column = "Shop Points Grade <Numeric MaxPoints:20 Weight:10>"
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
    return read_rows(out / "grades.csv")


def files_under(folder):
    """Return the bytes of every file under a folder, hidden ones too."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_rows(path):
    """Return a table's rows by their first cell, each by heading."""
    header, *rows = read_table(path)
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def grade_class(work, out, *options, config=None, **more):
    """Run `grader class` on the small assignment, under the text of a course.toml if given."""
    if config is not None:
        (out.parent / "course.toml").write_text(config, encoding="utf-8")
        options += ("--config", out.parent / "course.toml")
    return shop.grader("class", work, "--out", out, *([] if "--jobs" in options else ["--jobs", 1]), *options, **more)


def needing_a_person(done):
    """Return the lines of a run's ending that name someone who needs a person."""
    listed = done.stdout.partition("Needs a person:")[2].partition("\n\n")[0]
    return "\n".join(line for line in listed.splitlines() if line.startswith("  - "))


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


WORKSHEET = ["Identifier", "Full name", "Email address", "Status", "Group", "Due date", "Grade", "Maximum grade"]
WORKSHEET += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)", "Feedback comments"]


def moodle_time(day, hour="5:00 PM"):
    """Return a time in March 2026, as a worksheet has it."""
    return f"{datetime(2026, 3, day):%A}, {day} March 2026, {hour}"


def participant(id, name, status="Submitted for grading", **cells):
    """Return a row of a worksheet, with other cells as given by short names."""
    row = dict.fromkeys(WORKSHEET, "") | {"Identifier": f"Participant {id}", "Full name": name}
    row |= {"Email address": f"p{id}@example.edu", "Status": f"{status} -  - ", "Due date": moodle_time(4)}
    row |= {"Maximum grade": "100.00", "Grade can be changed": "Yes", "Last modified (grade)": "-"}
    row["Last modified (submission)"] = "-" if status.startswith("No submission") else moodle_time(3)
    headings = {"group": "Group", "due": "Due date", "grade": "Grade", "time": "Last modified (submission)"}
    headings |= {"comment": "Feedback comments", "changeable": "Grade can be changed"}
    return row | {headings[word]: cell for word, cell in cells.items()}


def worksheet(path, rows, without=(), **dialect):
    """Save a worksheet. As in Moodle, it has the column Group only if the work is done in teams."""
    kept = [each for each in WORKSHEET if each not in without and (each != "Group" or any(row[each] for row in rows))]
    return save_table(path, [kept, *([row[each] for each in kept] for row in rows)], "utf-8-sig", **dialect)


def moodle_folder(name, id, is_team=False):
    """Return the name that Moodle gives the folder of a participant or a team."""
    name = html.escape(name, quote=False) if is_team else name
    safe = "".join(each for each in name.replace("_", " ") if each not in "&<>\"`|':\\/")
    return f"{safe}_{id}_assignsubmission_file" if id else f"{safe}_assignsubmission_file"


def moodle_zip(path, folders):
    """Save a download, given each folder's files."""
    return save(path, [(f"{folder}/{name}", data) for folder, files in folders.items() for name, data in files.items()])
