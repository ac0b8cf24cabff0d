"""`grader new`: start an assignment from the small one in example/."""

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

EXAMPLE = Path(__file__).with_name("example")
PACKAGE = "mylab"  # the example's, which gives way to the folder's name
TAKEN = {"grader", "pytest", "handout", "main", "check", "hand_in", "test", "words", "bank", *sys.stdlib_module_names}


def new(folder: Path) -> int:
    """Write the example into a new or empty folder, and return the exit status."""
    try:
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise UsageError(f"{folder} is not empty. Nothing was written: name a new folder.")
    except OSError as error:
        raise UsageError(f"Cannot write {folder}: {error.strerror}.") from None
    package = package_for(folder)
    for path in files_in(EXAMPLE):
        name, text = path.relative_to(EXAMPLE).as_posix(), path.read_text(encoding="utf-8")
        text = text.replace("seed = 0", f"seed = {secrets.randbelow(10**12)}")
        save(folder / name.replace(PACKAGE, package), text.replace(PACKAGE, package))
    print(harmless_line(f"Wrote {folder}, a working example in which students write the package {package}."))
    print(harmless_line(f"Make it yours, and test it with: grader audit --assignment {shlex.quote(str(folder))}"))
    return 0


def package_for(folder: Path) -> str:
    """Return a name that Python can import, as near to the folder's as may be."""
    name = re.sub(r"[^a-z\d]+", "_", folder.resolve().name.lower()).strip("_")
    fits = name.isidentifier() and not keyword.iskeyword(name) and name not in TAKEN
    return name if fits else f"lab_{name}".rstrip("_")
