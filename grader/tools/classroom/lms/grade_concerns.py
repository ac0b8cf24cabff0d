"""The words for each kind of concern about a grading or a person's marks."""

from ....engine.report.wording import Wording
from .download_concerns import SETTLE

# The notes of a report that hold its grade. The others that are flagged are only listed.
HELD_NOTES = ("answer_table", "earlier_attempt", "hand_in_ignored")
# Until one of these is settled, no grade is uploaded for the student, and the exit status is 1.
HELD = {
    "unreadable": Wording(
        "Not graded: the files could not be read. {why}",
        "The files could not be read",
        "Download this work again, and grade again.",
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
        "Correct the row's id, or correct or clear its name.",
    ),
    "lower": Wording(
        "New work would take the grade{whose} from {before} to {after}.",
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
}
OTHERS = {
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
    "older_acceptance": Wording(
        "The accept{whose} on {place} was given for other work. The work is now {work}.",
        "A flag was accepted for older work",
        "To accept it for the work as it is now, put its fingerprint under work.",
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
    "mark_for_no_work": Wording(
        "The {columns} has no effect, since they have no work.",
        "A mark was given for no work",
        "If the row is someone else's, correct its id. To give a grade with no work, give an override.",
    ),
    "idle_adjustment": Wording(
        "The adjustment or bonus{whose} has no effect, since an override sets the grade.",
        "An override hides an adjustment",
        "Put those points into the override, and clear the adjustment and the bonus.",
    ),
    "no_work": Wording(
        "No work was matched, and the row is left as it was.",
        "No work",
        "Give an override of 0 or EX in --marks, or wait for the work. For a team's member, link their id.",
    ),
}
