"""Run the examples of a docstring, as doctest does."""

import re
from importlib import import_module
from typing import Any

from ..model.plain_test import PlainTest
from .importing import Importer, Lost


class WrongOutput(AssertionError):
    """An example has not printed what the docstring shows. `sources` are the examples as far as that one."""

    def __init__(self, sources: list[str], gave: str, expected: str, error: BaseException | None) -> None:
        self.sources, self.gave, self.expected, self.error = sources, gave, expected, error


def run_examples(test: PlainTest, importer: Importer) -> list[WrongOutput]:
    """Return how each example fails. They see those of the module's names that the solution has."""
    import doctest

    own, fence = importer.link.task.part.name, importer.link.fence
    module, text = import_module(own), "".join(source + printed for source, printed in test.examples)
    words = set(re.findall(r"\w+", text))
    names = {name: getattr(module, name) for name in importer.names_of(own) if name in words and name[:2] != "__"}
    importer.is_importing = False
    importer.link.patches.watch(text, ())
    parsed = doctest.DocTestParser().get_doctest(text, names | {"__name__": "examples"}, test.name, None, None)
    fence.modules.add("examples")
    fence.files |= {f"<doctest {test.name}[{index}]>" for index in range(len(parsed.examples))}
    errors: list[WrongOutput] = []

    class Runner(doctest.DocTestRunner):
        def report_failure(self, out: Any, test: Any, example: Any, got: str, error: Any = None) -> None:
            sources = [source for source, _ in examples[: parsed.examples.index(example) + 1]]
            errors.append(WrongOutput(sources, got, example.want, fence.cause or error))
            if importer.names is None:  # the author is told of every example that cannot be used
                fence.cause = None

        def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
            self.report_failure(out, test, example, "", exc_info[1])

    examples = test.examples
    if lost := [value for value in names.values() if type(value) is Lost]:
        fence.stop(lost[0].__lost__[1])
    Runner(verbose=False, optionflags=doctest.FAIL_FAST if importer.names is not None else 0).run(parsed)
    return errors
