"""The words for each kind of concern about a grading or a person's marks."""

from ....engine.report.wording import Wording
from .download_concerns import SETTLE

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
    "marks_dropped": Wording(
        "An earlier run into this folder had the marks in '{file}', and this one has none.",
        "The marks were left out",
        "If they still hold, grade again with --marks before you upload. If not, give a file with only its header.",
    ),
    "other_marks": Wording(
        "'{unused}' was filled in later than '{used}', and was not used.",
        "There are two files of marks",
        "Move what you typed into the file that you give, and delete the other.",
    ),
    "work_changed": Wording(
        "The override{whose} was given when the score was: {then}. Now it is: {now}. The override still stands.",
        "The work has changed since its override",
        "Remove the override. If it should stand, change its comment to say so.",
    ),
    "idle_adjustment": Wording(
        "The adjustment{whose} has no effect, since an override sets the grade.",
        "An override hides an adjustment",
        "Give this student an override of their own, and no adjustment.",
    ),
    "no_work": Wording(
        "No work was matched, and the row is left as it was.",
        "No work",
        "Give an override of 0 or EX in --marks, or wait for the work. For a team's member, link their id.",
    ),
}
