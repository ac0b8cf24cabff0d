"""`grader new`: start an assignment, from a teacher's own solution and tests or from the small one in example/."""

import argparse
import keyword
import re
import secrets
import shlex
import sys
from pathlib import Path

from ...engine.front.cli import save
from ...engine.model.errors import UsageError
from ...engine.report.harmless import harmless_line
from ..build.package import files_in
from ..handout.points import counted, in_words
from ..key.vetting import vet
from .adopting import Adoption, drafted
from .brought import Brought

EXAMPLE = Path(__file__).with_name("example")
PACKAGE = "mylab"  # the example's, which gives way to the folder's name
TAKEN = {"grader", "pytest", "handout", "main", "check", "hand_in", "test", *sys.stdlib_module_names}
CONFIG = """# This assignment's settings. The seed chooses the generated cases: keep it from students.
assignment = "."
seed = {seed}
"""


def new(options: argparse.Namespace) -> int:
    """Write an assignment into a new or empty folder, and return the exit status."""
    folder = options.folder
    if not options.solution and (options.tests or options.starter or options.given):
        raise UsageError("--tests, --starter and --given need --solution: each test is first run on that.")
    try:
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise UsageError(f"{folder} is not empty. Nothing was written: name a new folder.")
        files, words = adopted(folder, Brought(options)) if options.solution else example(folder)
    except OSError as error:
        raise UsageError(f"Nothing was written: {error.filename}: {error.strerror}.") from None
    for name, content in files.items():
        save(folder / name, content)
    save(folder / "course.toml", CONFIG.format(seed=secrets.randbelow(10**12)))
    print(harmless_line(f"Wrote {folder}: {words}"))
    print(harmless_line(f"See what its checks miss with: grader audit --assignment {shlex.quote(str(folder))}"))
    return 0


def example(folder: Path) -> tuple[dict[str, bytes], str]:
    """Return the example's files, and a few words on them."""
    package = package_for(folder, ["words", "bank"])
    texts = {path.relative_to(EXAMPLE).as_posix(): path.read_text(encoding="utf-8") for path in files_in(EXAMPLE)}
    files = {name.replace(PACKAGE, package): text.replace(PACKAGE, package).encode() for name, text in texts.items()}
    return files, f"a working example to make your own, in which students write the package {package}."


def adopted(folder: Path, brought: Brought) -> tuple[dict[str, bytes], str]:
    """Name each of a teacher's tests that cannot be used. Return the files that the rest make, and words on those."""
    adoption = Adoption(brought, folder.resolve().name, package_for(folder, brought.parts))
    adoption.adopt()
    for problem in adoption.unusable:
        print(harmless_line(f"Left out {problem}"))
    if not any(adoption.declared.values()):
        lacking = "no test can be used" if adoption.unusable else "the solution has no doctests. Name some --tests"
        raise UsageError(f"Nothing was written, since {lacking}.")
    files = adoption.files()
    with drafted(files) as course:
        vet(course)
        for name in sorted(set(brought.parts) - set(course.modules)):
            print(harmless_line(f"Left out {name}.py: no test is about it. If students get it, name it in --given."))
        checks = counted(sum(len(task.checks) for task in course.tasks), "check")
        handed_in = ", ".join(f"{name}.py" for name in course.modules)
        return files, f"{checks} worth {in_words(course.max_score)}. Students hand in {handed_in}."


def package_for(folder: Path, parts: list[str]) -> str:
    """Return a name that Python can import, as near to the folder's as may be."""
    name = re.sub(r"[^a-z\d]+", "_", folder.resolve().name.lower()).strip("_")
    fits = name.isidentifier() and not keyword.iskeyword(name) and name not in {*TAKEN, *parts}
    return name if fits else f"lab_{name}".rstrip("_")
