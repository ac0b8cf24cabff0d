"""The notes on finding a student's files, by kind."""

from .wording import Wording

ASK_AGAIN = "Look at what was handed in. Ask for it again, or give a mark by hand."
FILE_NOTES = {
    "graded_as": Wording("Graded '{file}' as {module}.py."),
    "preferred": Wording("Graded '{file}' as {module}.py, not {others}."),
    "not_found": Wording("Looked for {module}.py, and it is not there.{near}"),
    "latest_attempt": Wording("Graded the latest of {attempts} attempts{when}."),
    "refused": Wording("The submission was refused. {why}", "The work is past a limit, or cannot be read", ASK_AGAIN),
    "file_refused": Wording("'{file}' was refused: {why}.", "A file was not read", ASK_AGAIN),
    "zip_refused": Wording("{why}", "A file was not read", ASK_AGAIN),
    "nothing": Wording("Nothing to grade. Looked for {wanted}, and found {found}.", "Nothing to grade", ASK_AGAIN),
    "two_candidates": Wording(
        "Two or more different files could be {module}.py: {files}. Hand in only one.",
        "Two files could be the same module",
        "Ask which is meant. Remove the other from the download, and grade again.",
    ),
    "earlier_attempt": Wording(
        "The latest attempt has no {files}. An earlier attempt may have.",
        "The latest attempt lacks a file",
        "If the files were handed in one by one, put them into one attempt in the download, and grade again.",
    ),
}
