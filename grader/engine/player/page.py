"""Write a film into one web page that needs no other file."""

import json
import re
from dataclasses import asdict
from html import escape
from pathlib import Path
from string import Template

from ...checks.scenes.remarks import remarks_on
from ...checks.scenes.setups import Scene
from .film import Film

HERE = Path(__file__).parent


def page_of(scene: Scene, film: Film, reference: Film | None = None) -> str:
    """Return the page that plays a film, with the reference's drawn over it if there is one."""
    data = {"scene": asdict(scene), "film": rounded(film), "reference": reference and rounded(reference)}
    return Template(read("page.html")).substitute(
        title=escape(scene.title),
        caption=marked_up(scene.caption),
        problems="".join(f"<p>{escape(problem)}</p>" for problem in remarks_on(scene, film)),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        style=read("page.css"),
        script="\n".join(map(read, ["../../checks/scenes/stage.js", "../../checks/scenes/charts.js", "player.js"])),
    )


def rounded(film: Film) -> list[list[float]]:
    """Return the frames to five figures, which is finer than a screen."""
    return [[float(f"{number:.5g}") for number in frame] for frame in film.frames]


def marked_up(caption: str) -> str:
    """Return a caption as HTML, with `this` as code."""
    return re.sub("`(.*?)`", r"<code>\1</code>", escape(caption))


def read(name: str) -> str:
    """Return one of the files that the page is made from."""
    return (HERE / name).read_text(encoding="utf-8")
