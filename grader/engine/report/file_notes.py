"""The notes on finding a student's files, by kind."""

from .wording import Wording

ASK_AGAIN = "Look at what was handed in. Ask for it again, or give a mark by hand."

# Why one file was not read. The rest of the submission is graded.
UNREAD = {
    "link": "'{file}' was refused: it is a link.",
    "link_out": "'{file}' was refused: it is a link that points out of the submission.",
    "path_out": "'{file}' was refused: its path points out of the archive.",
    "special_file": "'{file}' was refused: it is not an ordinary file.",
    "unusual_packing": "'{file}' was refused: it is packed by an unusual method.",
    "unreadable_folder": "The folder '{file}' cannot be read.",
    "damaged_file": "'{file}' cannot be read: it is damaged, locked or encrypted.",
    "damaged_zip": "'{file}' is a damaged zip, or not a zip.",
    "damaged_tar": "'{file}' is a damaged tar, or not a tar.",
    "damaged_notebook": "'{file}' is a damaged notebook, or not a notebook.",
    "notebook_code_size": "The code in '{file}' is larger than the limit of {most:g} MB.",
    "notebooks_size": "No notebook was read: the limit is {files} of them and {most:g} MB in all. Clear their outputs.",
    "archives_count": "'{file}' was not opened: the limit is {most} archives.",
    "archives_size": "'{file}' was not opened: the limit is {most:g} MB for all archives together.",
    "archive_index": "'{file}' was not opened: its list of files is larger than the limit of {most} MB.",
    "tar_entries": "'{file}' was not opened: it holds more than the limit of {most:,} entries.",
}
# Why a whole submission was refused. Each is the `why` of a "refused" note.
PAST_A_LIMIT = {
    "files_count": "It holds more than {most:,} files. Hand in only your own.",
    "python_count": "It holds {count} Python files; the limit is {most}.",
    "python_size": "'{file}' is larger than the limit of {most:g} MB.",
    "python_depth": "'{file}' lies deeper than the limit of {most} folders.",
    "python_total": "Its Python files are larger in all than the limit of {most:g} MB.",
}
FILE_NOTES = {
    **{kind: Wording(sentence, "A file was not read", ASK_AGAIN) for kind, sentence in UNREAD.items()},
    **{kind: Wording(sentence) for kind, sentence in PAST_A_LIMIT.items()},
    "graded_as": Wording("Graded '{file}' as {module}.py."),
    "notebook": Wording("Graded the code cells of '{file}' as {module}.py. Line numbers run on from cell to cell."),
    "preferred": Wording("Graded '{file}' as {module}.py, not {others}."),
    "class_case": Wording("Graded the class {theirs} in '{file}' as {name}. To Python, capital letters matter."),
    "not_found": Wording("Looked for {module}.py, and it is not there.{near}"),
    "latest_attempt": Wording("Graded the latest of {attempts} attempts{when}."),
    "mended": Wording("Graded files that staff have mended, in place of those that were handed in."),
    "refused": Wording("The submission was refused. {why}", "The work is past a limit", ASK_AGAIN),
    "hand_in_ignored": Wording(
        "Graded the files beside '{file}', and did not open it.",
        "Unfinished loose files lie beside a hand-in.zip",
        "Ask which is meant. To grade the zip, remove the loose files from the download, and grade again.",
    ),
    "missing": Wording(
        "Found some of the work, but not {wanted}.",
        "A file of the work is missing",
        "Ask whether it was left out by mistake. If so, add it to the download, and grade again.",
    ),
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
