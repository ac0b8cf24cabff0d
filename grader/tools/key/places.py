"""Say where in an assignment's files something stands, for the errors of its author."""

import traceback
from pathlib import Path


def place(path: Path, line: int | None = None) -> str:
    """Return a file and a line in words."""
    return f"{path}, line {line}" if line else str(path)


def place_of_text(path: Path, text: str, skip: int = 0) -> str:
    """Return the place of the first line of a file that holds some text, or of a later one."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    found = [number for number, line in enumerate(lines, 1) if text in line.partition("#")[0]]
    return place(path, found[skip] if skip < len(found) else None)


def place_of_error(error: Exception, folder: Path) -> str:
    """Return the last place within a folder that an exception passed through, if there is one."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).is_relative_to(folder)]
    return place(Path(frames[-1].filename), frames[-1].lineno) if frames else ""
