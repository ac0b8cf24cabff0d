"""Run the examples of a docstring, as doctest does."""

import doctest
import re
from importlib import import_module
from typing import Any

from ..model.outcome import Unmet
from .failures import text_of
from .importing import Importer
from .tape import is_timed


class Runner(doctest.DocTestRunner):
    """Ends at the first example that fails."""

    def __init__(self, importer: Importer) -> None:
        super().__init__(verbose=False)
        self.link = importer.link

    def report_start(self, out: Any, test: Any, example: doctest.Example) -> None:
        self.link.transcript.examples.append(example.source.rstrip().replace("\n", "\n... "))

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.link.fence.stop(Unmet(gave=text_of(got.rstrip()), expected=example.want.rstrip()))

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        raise exc_info[1]


def run_examples(importer: Importer) -> None:
    """Raise if an example fails. They see those of the module's names that the solution has."""
    link, test = importer.link, importer.link.test
    module = import_module(link.task.part.name)
    text = "".join(source + printed for source, printed in test.examples)
    words = set(re.findall(r"\b(?!__)\w+", text))
    names = {name: getattr(module, name) for name in test.names[link.task.part.name] if name in words}
    importer.require(names.values())
    link.patches.watch(text, ())
    link.tape.is_timed |= is_timed(text)
    parsed = doctest.DocTestParser().get_doctest(text, names | {"__name__": "examples"}, test.name, None, None)
    link.fence.modules.add("examples")
    link.fence.files |= {f"<doctest {test.name}[{index}]>" for index in range(len(parsed.examples))}
    Runner(importer).run(parsed)
