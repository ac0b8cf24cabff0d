"""The words for each kind of concern."""

from ....engine.report.wording import Wording

LINK = (
    "Put the student's id under gradebook_id in the file of links, with a row for each member of a team. "
    "Or export the gradebook again, or take work that does not count out of the download. Then grade again."
)
SETTLE = "To settle it, give an override in --marks."
TO_ACCEPT = " To let it stand, put {word} under accept in their row of --marks, with work as in grades.csv or empty."
UNMATCHED = {
    "no_shared_id": "the download and the gradebook share no id",
    "id_of_several": "more than one student in the gradebook has the id {id}",
    "two_readings": "the name '{file}' could be that of {ids}",
    "other_name": "the gradebook's {id} is not called {name}",
    "rivals": "{count} submissions lead to the gradebook's {id}",
    "teams_alike": "the download's name fits {names} alike",
    "team_unsure": "only a team's name leads to these rows, and {why}",
}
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
    "not_on_roster": Wording(
        "Not on the roster: no row of the gradebook has the id {id}.", "Not in the gradebook", LINK
    ),
    "link_contradicted": Wording(
        "Not matched: the work is from {name}, and the file of links gives it to {linked}.",
        "The names contradict a link",
        "Correct the link. If it is right, put the gradebook's name for them beside it, in a column gradebook_name.",
    ),
    "time_unknown": Wording(
        "The penalty cannot be worked out: {why}.",
        "Cannot tell whether the work is late",
        "On Moodle, download the worksheet again, in English. Or give the penalty, or 0, as adjust in --marks.",
    ),
    "lateness_differs": Wording(
        "Handed in {submitted} and due {due} makes {days} days late, but the gradebook {said}.",
        "The platform disagrees on how late the work is",
        "Make timezone that of your profile there, and late.due the assignment's due date. "
        "If it has moved or is not set there, set it there and export again, or give the student's due in --marks.",
    ),
    "odd_due": Wording(
        "The due date {due} {why}.",
        "A due date looks mistyped",
        "Correct their due in --marks, or else late.due or --due.",
    ),
    "old_download": Wording(
        "The gradebook shows work handed in {time}, and the download's seems to be older.",
        "The download may lack the latest work",
        "Download the submissions again, and grade again.",
    ),
    "old_worksheet": Wording(
        "The work has changed, and the worksheet that gives its time has not.",
        "The worksheet may be older than the work",
        "Download the worksheet again, and grade again.",
    ),
    "grade_time_unknown": Wording(
        "Moodle would skip {new}{whose}, or put it over a colleague's newer grade: its last change cannot be dated.",
        "The time of the last grade is not known",
        "Give the worksheet just as you downloaded it, or set timezone in the config to that of your Moodle profile.",
    ),
    "grader_failed": Wording(
        "Not graded: the grader itself failed. {why}",
        "The grader itself failed, so there is no score",
        "This is not the student's fault. Mend the cause, such as a full disk or a bug in a check, and grade again.",
    ),
    "not_graded": Wording(
        "{note}",
        "The work could not be graded",
        "Put the files to grade in DIR/ID/ and grade again with --mended DIR, or give an override in --marks.",
    ),
    "older_work": Wording(
        "The {columns}{whose} on {place} was not given for this work, which is {work}.",
        "A mark was given for older work",
        "Look at the work as it is now. Change or clear the marks if need be, and put its fingerprint under work.",
    ),
    "older_mending": Wording(
        "Their folder in --mended was made before they handed in this work.",
        "The mended files are of older work",
        "Remove that folder, or mend the new work in it.",
    ),
    "misnamed": Wording(
        "The row{whose} on {place} has their id, and the name '{name}'.",
        "A row of marks may be someone else's",
        "Correct the row's id, or correct or clear its name. If its letters look wrong, save the file as 'CSV UTF-8'.",
    ),
    "lower": Wording(
        "New or mended work would take the grade{whose} from {before} to {after}. Its fingerprint is {work}.",
        "A grade would fall",
        "To keep the earlier grade, give it as an override in --marks.",
    ),
    "resent": Wording(
        "The same work was sent again late, which would take the grade{whose} from {before} to {after}.",
        "A grade would fall, though the work is the same",
        "If the download is older than the gradebook, download it again. "
        "To keep the earlier grade, give them a later due, or that grade as an override, in --marks.",
    ),
    "unmarked": Wording(
        "No mark for {names}{whose}.",
        "A hand mark is missing, so there is no final grade",
        "Fill it in, in the file of marks, and grade again with --marks.",
    ),
    "withdrawn": Wording(
        "The gradebook holds '{old}'{whose} from an override that is gone, and there is no grade to replace it.",
        "An imported override was withdrawn",
        f"Clear that grade on the platform, and export again. Or: {SETTLE}",
    ),
    "work_gone": Wording(
        "An earlier run graded work of theirs, and none is matched now.",
        "Work has left the download",
        "Download every submission again, and grade again.",
    ),
    "team_held": Wording(
        "The grade is held for {waiting}, and so for the whole team.",
        "A team waits for one of its members",
        "Settle that first, unless the platform gives each member their own grade.",
    ),
}
HELD |= {kind: Wording(f"Not matched: {why}.", "Not matched to the gradebook", LINK) for kind, why in UNMATCHED.items()}
HELD_NOTES = ("answer_table", "earlier_attempt", "hand_in_ignored")  # of a report. Its other flags are only listed.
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
        "Kept the grade '{old}'{whose}. --overwrite would make it {new}.{more}",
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
    "other_marks": Wording(
        "'{unused}' has marks that no other file has, and was not used.",
        "A file of marks was not used",
        "Give it with another --marks, or delete it.",
    ),
    "empty": Wording(
        "The files hold no code of their own.", "The work is empty", "Ask whether the wrong files were handed in."
    ),
    "older_comment": Wording(
        "The comment on {place} is on a line of other work, and is left out. The work is now {work}.",
        "A comment on a line was written for older work",
        "Delete the row, or correct its line and put the fingerprint under work.",
    ),
    "counted_twice": Wording(
        "Two files of marks give the same adjustment or bonus{whose}, and both count.",
        "Points may be counted twice",
        "If one is a copy of the other, clear it.",
    ),
    "cut": Wording(
        "The adjustment{whose} passes the maximum, so {cut} of it does not count, and the grade is {grade}.",
        "An adjustment was cut at the maximum",
        "Points under bonus, in place of adjust, may pass the maximum.",
    ),
    "idle": Wording(
        "The {columns}{whose} has no effect, since {why}.",
        "A mark has no effect",
        "If the row is someone else's, correct its id. Or else put those points into an override, and clear them.",
    ),
    "no_work": Wording(
        "No work was matched, and the row is left as it was.",
        "No work",
        "Give an override of 0 or EX in --marks, or wait for the work. For a team's member, link their id.",
    ),
}
