"""The reasons for a person to look: each kind, its words, and whether it holds a grade back."""

from dataclasses import dataclass, field
from typing import Any

from ....engine.report.notes import NOTES
from ....engine.report.wording import Wording


def _kinds(cause: str, step: str, **sentences: str) -> dict[str, Wording]:
    """Return the words of some kinds that share a heading and a next step."""
    return {kind: Wording(sentence, cause, step) for kind, sentence in sentences.items()}


# Until one of these is settled, no grade is uploaded for the student, and the exit status is 1.
HOLDING = [
    _kinds(
        "Not matched to the gradebook",
        "If nothing matches, the download and the gradebook may not belong together: download both again. "
        "Or else put the student's id under gradebook_id in the file of links, with a row for each member of a "
        "team, or take work that does not count out of the download. Then grade again.",
        not_on_roster="Not on the roster: no row of the gradebook has the id {id}.",
        no_shared_id="Not matched: the download and the gradebook share no id.",
        id_of_several="Not matched: more than one student in the gradebook has the id {id}.",
        two_readings="Not matched: the name '{file}' could be that of {ids}.",
        other_name="Not matched: the gradebook's {id} is not called {name}.",
        rivals="Not matched: {count} submissions lead to the gradebook's {id}.",
        teams_alike="Not matched: the download's name fits {names} alike.",
        team_unsure="Not matched: only a team's name leads to these rows, and {why}.",
    ),
    _kinds(
        "The names contradict a link",
        "Correct the link. If it is right, put the gradebook's name beside it, in a column gradebook_name.",
        link_contradicted="Not matched: the work is from {name}, and the file of links gives it to {linked}.",
    ),
    _kinds(
        "A row of marks may be someone else's",
        "Correct the row's id or its name. If its letters look wrong, save the file as 'CSV UTF-8'.",
        misnamed="The row{whose} on {place} has their id, and the name '{name}'.",
    ),
    _kinds(
        "Cannot tell which files to grade",
        "Unzip the download, remove what does not count or name it for its student, and grade the folder.",
        stray="{file}: Not graded: it is named for no student.",
        attempts_unordered="Cannot tell which attempt is the latest ({dates}).",
    ),
    _kinds(
        "Cannot tell whether the work is late",
        "On Moodle, download the worksheet again, in English. Or give the penalty, or 0, as adjust in --marks.",
        time_unknown="The penalty cannot be worked out: {why}.",
    ),
    _kinds(
        "A due date or the time zone may be wrong",
        "Make timezone that of your profile on the platform, and correct late.due, --due or their due in --marks. "
        "If the date has moved or is not set on the platform, set it there and export again.",
        lateness_differs="Handed in {submitted} and due {due} makes {days} days late, but the gradebook {said}.",
        odd_due="The due date {due} {why}.",
    ),
    _kinds(
        "A download may be out of date",
        "Download every submission and the gradebook again, and grade again.",
        old_download="The gradebook shows work handed in {time}, and the download's seems to be older.",
        old_worksheet="The work has changed, and the worksheet that gives its time has not.",
        work_gone="An earlier run graded work of theirs, and none is matched now.",
    ),
    _kinds(
        "The time of the last grade is not known",
        "Give the worksheet just as you downloaded it, or set timezone to that of your Moodle profile.",
        grade_time_unknown="Moodle would skip {new}{whose}, or put it over a colleague's newer grade: "
        "its last change cannot be dated.",
    ),
    _kinds(
        "The grader itself failed, so there is no score",
        "This is not the student's fault. Mend the cause, such as a full disk or a bug in a check, and grade again.",
        grader_failed="Not graded: the grader itself failed. {why}",
    ),
    _kinds(
        "The work could not be graded",
        "Put the files to grade in DIR/ID/ and grade again with --mended DIR, or give an override in --marks.",
        not_graded="{note}",
    ),
    _kinds(
        "A decision was made for older work",
        "Look at the work as it is now. Change the marks if need be, and put its fingerprint under work. "
        "If they have a folder in --mended, remove it, or mend the new work in it.",
        older_work="The {columns}{whose} on {place} was not given for this work, which is {work}.",
        older_mending="Their folder in --mended was made before they handed in this work.",
    ),
    _kinds(
        "A grade would fall",
        "To keep the earlier grade, give it as an override in --marks.",
        lower="New or mended work would take the grade{whose} from {before} to {after}. Its fingerprint is {work}.",
        resent="The same work was sent again late, which would take the grade{whose} from {before} to {after}, "
        "unless the download is out of date or you give them a later due.",
    ),
    _kinds(
        "A hand mark is missing, so there is no final grade",
        "Fill it in, in the file of marks, and grade again with --marks.",
        unmarked="No mark for {names}{whose}.",
    ),
    _kinds(
        "An imported override was withdrawn",
        "Clear that grade on the platform and export again, or give an override in --marks.",
        withdrawn="The gradebook holds '{old}'{whose} from an override that is gone, and no grade replaces it.",
    ),
    _kinds(
        "A team waits for one of its members",
        "Settle that first, unless the platform gives each member their own grade.",
        team_held="The grade is held for {waiting}, and so for the whole team.",
    ),
]
# These are only listed.
LISTED = [
    _kinds(
        "The download may not be the one that you mean",
        "Download every submission again, remove any that does not count, and grade again.",
        same_id="{count} submissions have the id {id}. This one is from: {source}.",
        nameless="{file} does not say whose this is.",
        not_downloaded="The gradebook shows work, and none was matched.",
        other_column="The download is of '{title}', and the --column that was filled is '{column}'.",
    ),
    _kinds(
        "The worksheet is not in English",
        "Look for drafts and reopened attempts yourself, or switch Moodle to English and download both files again.",
        not_english="Drafts, reopened attempts and times are not read from it, and no comment is put in it.",
    ),
    _kinds(
        "A draft was graded",
        "Decide whether a draft counts. To settle it, give an override in --marks.",
        draft="This is a draft that was never submitted. It is graded as it stands.",
    ),
    _kinds(
        "An attempt was reopened",
        "Fetch the earlier attempt from the platform, and grade it by itself. "
        "To settle it, give an override in --marks.",
        reopened="The attempt was reopened, and no new one was submitted. Work from before that may be missing.",
    ),
    _kinds(
        "Part of a bonus is lost in the gradebook",
        "Give the rest in a grade item for extra credit.",
        above_maximum="The bonus{whose} passes the column's maximum, which {platform} cannot import. "
        "The row has {new}.",
    ),
    _kinds(
        "The gradebook cannot take the grade as it is",
        "Put it right on the platform itself, before you import.",
        not_assigned="The cell{whose} shows '{old}', so the import would skip {new}. "
        "Assign the work to them, or post anonymous grades. Then export and grade again.",
        locked="The grade{whose} is locked, so the import will skip {new} until you unlock it.",
        excuse_by_hand="Excused{whose}, but {platform} cannot import that. The row is left as it was.",
        team_differs="The members' grades differ, and in {platform} one member's row sets the whole group's, "
        "until you set the assignment to give each student their own grade.",
    ),
    _kinds(
        "Another grade is in the gradebook",
        "Give the right grade as an override in --marks, or use --overwrite. Until then the zip lacks their feedback.",
        kept="Kept the grade '{old}'{whose}. --overwrite would make it {new}.{more}",
    ),
    _kinds(
        "A zero was replaced",
        "If a person gave that zero, give it again as an override in --marks.",
        automatic_zero="Replaced '{old}'{whose} with {new}: the work came late, "
        "so that looks like the platform's zero for no work.",
    ),
    _kinds(
        "A mark may not count as you meant",
        "Correct or clear it, and grade again.",
        other_marks="'{unused}' has marks that no other file has, and was not used. It needs another --marks.",
        older_comment="The comment on {place} is on a line of other work, and is left out until work says {work}.",
        counted_twice="Two files of marks give the same adjustment or bonus{whose}, and both count.",
        cut="The adjustment{whose} passes the maximum, so {cut} of it does not count, and the grade is {grade}. "
        "Points under bonus may pass it.",
        idle="The {columns}{whose} has no effect, since {why}. Only an override would count.",
    ),
    _kinds(
        "The work is empty",
        "Ask whether the wrong files were handed in.",
        empty="The files hold no code of their own.",
    ),
    _kinds(
        "No work",
        "Give an override of 0 or EX in --marks, or wait for the work. For a team's member, link their id.",
        no_work="No work was matched, and the row is left as it was.",
    ),
]
OURS = {kind: wording for kinds in HOLDING + LISTED for kind, wording in kinds.items()}
HELD_NOTES = {"answer_table", "earlier_attempt", "hand_in_ignored"}  # of a report
HELD = HELD_NOTES.union(*HOLDING)
# A report's note keeps its kind, and has one fact: the sentence that the student is shown.
WORDINGS = {kind: wording._replace(sentence="{note}") for kind, wording in NOTES.items()} | OURS
# The word that accepts each kind in a file of marks. Users keep those, so no word may change.
ACCEPTED_AS = {kind: kind if kind in OURS or kind in HELD else "notes" for kind in WORDINGS}
TO_ACCEPT = " To let it stand, put {} under accept in their row of --marks, with work as in grades.csv or empty."


@dataclass(frozen=True)
class Concern:
    """One case of one kind of trouble."""

    kind: str
    facts: dict[str, str] = field(hash=False)
    cure: str = ""  # "accept", "confirm" (name the present work), "mark", "link", or just its step

    @property
    def word(self) -> str:
        """What a person writes under accept, to let it stand."""
        return ACCEPTED_AS[self.kind]

    @property
    def wording(self) -> Wording:
        """The words for its kind."""
        return WORDINGS[self.kind]

    @property
    def cause(self) -> str:
        """A heading, the same for everyone with this kind of trouble."""
        return self.wording.cause

    @property
    def step(self) -> str:
        """What to do about it."""
        return self.wording.step + (TO_ACCEPT.format(self.word) if self.cure == "accept" else "")

    @property
    def detail(self) -> str:
        """One or two sentences on this case."""
        return self.wording.sentence.format_map(self.facts)

    @property
    def blocking(self) -> bool:
        """Whether it holds a grade back until it is settled."""
        return self.kind in HELD


def concern(kind: str, cure: str = "", **facts: Any) -> Concern:
    """Return a concern, such as concern("not_on_roster", id="4821")."""
    return Concern(kind, {name: str(fact) for name, fact in facts.items()}, cure)
