"""Write a film into one web page that needs no other file."""

import json
import re
from dataclasses import asdict
from html import escape
from pathlib import Path
from string import Template

from ..model.assignment import Assignment
from .remarks import Remark
from .scenes import Film, Scene, scenes_folder

HERE = Path(__file__).parent


def page_of(assignment: Assignment, scene: Scene, film: Film, remarks: list[Remark], reference: Film | None) -> str:
    """Return the page that plays a film, with the reference's drawn over it if there is one."""
    folder = scenes_folder(assignment)
    marks = [{"frame": each.frame, "subjects": each.subjects} for each in remarks if each.subjects]
    overlay = rounded(reference) if reference else None
    data = {"scene": asdict(scene), "film": rounded(film), "reference": overlay, "marks": marks}
    return Template(read(HERE, "page.html")).substitute(
        title=escape(scene.title),
        caption=marked_up(scene.caption),
        problems="".join(map(paragraph_of, remarks)),
        controls=read(folder, "controls.html"),
        charts=read(folder, "charts.html"),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        style=read(HERE, "page.css") + read(folder, "*.css"),
        script=read(HERE, "data.js") + read(folder, "*.js") + read(HERE, "player.js"),
    )


def paragraph_of(remark: Remark) -> str:
    """Return a remark as HTML. Its time is a button that goes there."""
    time = f'<button type="button" value="{remark.frame}">{remark.time}</button>' if remark.time else ""
    return f"<p>{time}{marked_up(remark.text)}</p>"


def rounded(film: Film) -> list[list[float]]:
    """Return the frames to five figures, which is finer than a screen."""
    return [[float(f"{number:.5g}") for number in frame] for frame in film.frames]


def marked_up(text: str) -> str:
    """Return some text as HTML, with `this` as code."""
    return re.sub("`(.*?)`", r"<code>\1</code>", escape(text))


def read(folder: Path, pattern: str) -> str:
    """Return the text of every file in a folder that matches a pattern, in the order of their names."""
    return "".join(path.read_text(encoding="utf-8-sig") + "\n" for path in sorted(folder.glob(pattern)))
