"""The words for each kind of concern about a download, a match, a time or a gradebook."""

from ....engine.report.wording import Wording

LINK = "Put the student's id under gradebook_id in the file of links, and grade again."
SETTLE = "To settle it, give an override in --marks."
PRICE = "Or give the penalty, or 0, as adjust in --marks."

# Until one of these is settled, no grade is uploaded for the student, and the exit status is 1.
HELD = {
    "stray": Wording(
        "{file}: Not graded: it is named for no student.",
        "A file is named for no student",
        "Unzip the download, name the file as that student's others are named or remove it, and grade the folder.",
    ),
    "attempts_unordered": Wording(
        "Cannot tell which attempt is the latest ({dates}).",
        "The order of attempts is unclear",
        "Unzip the download, remove the older attempts, and grade the folder.",
    ),
    "other_gradebook": Wording(
        "{why}",
        "Nothing matches: the download and the gradebook may not belong together",
        "Download both again, from one assignment and for the same students. If they do belong, link their ids.",
    ),
    "no_shared_id": Wording("Not matched: the download and the gradebook share no id.", "No id is shared", LINK),
    "not_on_roster": Wording(
        "Not on the roster: no row of the gradebook has the id {id}.",
        "Not in the gradebook",
        f"If they have left the course, remove their work. If not, export the gradebook again. Or: {LINK}",
    ),
    "id_of_several": Wording(
        "Not matched: more than one student in the gradebook has the id {id}.", "An id could mean two students", LINK
    ),
    "two_readings": Wording(
        "Not matched: the name '{file}' could be that of {ids}.", "An id could mean two students", LINK
    ),
    "other_name": Wording(
        "Not matched: the gradebook's {id} is not called {name}.", "The id fits, but the name does not", LINK
    ),
    "rivals": Wording(
        "Not matched: {count} submissions lead to the gradebook's {id}.",
        "Two submissions lead to one student",
        "Remove the one that does not count from the download, or link each to its own student, and grade again.",
    ),
    "teams_alike": Wording(
        "Not matched: the download's name fits {names} alike.",
        "A team's name could mean two teams",
        "Give the team a row for each member in the file of links, and grade again.",
    ),
    "team_unsure": Wording(
        "Not matched: only a team's name leads to these rows, and {why}.",
        "The download and the gradebook disagree",
        "Download both again, from one assignment and for the same students. Or link the team's members.",
    ),
    "link_contradicted": Wording(
        "Not matched: the work is from {name}, and the file of links gives it to {linked}.",
        "The names contradict a link",
        "Correct the link. If it is right, put the gradebook's name for them beside it, in a column gradebook_name.",
    ),
    "time_unknown": Wording(
        "The penalty cannot be worked out: {why}.",
        "Cannot tell whether the work is late",
        f"Look up its time. A Moodle worksheet gives times if it is downloaded in English. {PRICE}",
    ),
    "due_unknown": Wording(
        "The penalty cannot be worked out: no due date is known.",
        "There is no due date",
        f"Set late.due in the config. {PRICE}",
    ),
    "lateness_differs": Wording(
        "Handed in {submitted} and due {due} makes {days} days late, but the gradebook says: {said}.",
        "The platform disagrees on how late the work is",
        "Make timezone that of your profile there, and late.due the assignment's due date. "
        "If the date has moved, move it there too and export again, or give the student's due in --marks.",
    ),
    "odd_due": Wording(
        "Handed in {submitted} and due {due}: that is before the usual due date, or over half a year from the work.",
        "A due date looks mistyped",
        "Correct their due in --marks, or else late.due or --due.",
    ),
    "old_download": Wording(
        "The gradebook shows work handed in {time}, and the download's seems to be older.",
        "The download may lack the latest work",
        "Download the submissions again, and grade again.",
    ),
    "grade_time_unknown": Wording(
        "Moodle would skip {new}{whose}, or put it over a colleague's newer grade: its last change cannot be dated.",
        "The time of the last grade is not known",
        "Give the worksheet just as you downloaded it, or set timezone in the config to that of your Moodle profile.",
    ),
}
OTHERS = {
    "same_id": Wording(
        "{count} submissions have the id {id}. This one is from: {source}.",
        "Two submissions have one id",
        "Remove the one that does not count from the download, and grade again.",
    ),
    "nameless": Wording(
        "{file} does not say whose this is.", "The export does not name the student", "Export the submissions again."
    ),
    "other_column": Wording(
        "The download is of '{title}', and the column that was filled is '{column}'.",
        "The download is of another column's assignment",
        "Before you import, make sure that --column is the one that you mean.",
    ),
    "not_english": Wording(
        "Drafts, reopened attempts and times are not read from it, and no comment is put in it.",
        "The worksheet is not in English",
        "Look for drafts and reopened attempts yourself, or switch Moodle to English and download both files again.",
    ),
    "kept_late": Wording(
        "Kept the grade '{old}'{whose}. --overwrite would make it {new}. The work was late.",
        "Another grade is in the gradebook, perhaps by the platform's late policy",
        "If it is, leave it. The policy deducts from whatever is imported, so put no penalty into an override.",
    ),
    "not_downloaded": Wording(
        "The gradebook shows work, and none was matched.",
        "Work is missing from the download",
        "Download every submission again, and grade again.",
    ),
    "draft": Wording(
        "This is a draft that was never submitted. It is graded as it stands.",
        "A draft was graded",
        f"Decide whether a draft counts. {SETTLE}",
    ),
    "reopened": Wording(
        "The attempt was reopened, and no new one was submitted. Work from before that may be missing.",
        "An attempt was reopened",
        f"Fetch the earlier attempt from the platform, and grade it by itself. {SETTLE}",
    ),
    "not_assigned": Wording(
        "The cell{whose} shows '{old}', so the import would skip {new}. The row is left as it was.",
        "The gradebook takes no grade for this student",
        "Assign the work to them, or post the grades if it is graded anonymously. Then export and grade again.",
    ),
    "above_maximum": Wording(
        "The bonus{whose} passes the column's maximum, which {platform} cannot import. The row has {new}.",
        "Part of a bonus is lost in the gradebook",
        "Give the rest in a grade item for extra credit.",
    ),
    "kept": Wording(
        "Kept the grade '{old}'{whose}. --overwrite would make it {new}.",
        "Another grade is in the gradebook",
        "Give the right grade as an override in --marks, or use --overwrite. Until then the zip lacks their feedback.",
    ),
    "automatic_zero": Wording(
        "Replaced '{old}'{whose} with {new}: the work came late, so that looks like the platform's zero for no work.",
        "A zero was replaced",
        "If a person gave that zero, give it again as an override in --marks.",
    ),
    "locked": Wording(
        "The grade{whose} is locked, so the import will skip {new}.",
        "A grade is locked",
        "Unlock it on the platform before you import.",
    ),
    "excuse_by_hand": Wording(
        "Excused{whose}, but {platform} cannot import that. The row is left as it was.",
        "An excusal cannot be imported",
        "Excuse them on the platform itself.",
    ),
    "team_differs": Wording(
        "The members' grades differ, and in {platform} one member's row sets the whole group's.",
        "A team's members have different grades",
        "Before you import, set the assignment to give each student their own grade.",
    ),
}
