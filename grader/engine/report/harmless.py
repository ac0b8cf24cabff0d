"""Make a student's text safe to show anywhere, and the same from one run to the next."""

import re

CUT = " [cut]"
CHANGEABLE = re.compile(r"(?<= at 0x)[\dA-Fa-f]+|/proc/\d+/fd/\d+|[^\s'\"]{0,200}[/\\]grader-\w{8}([/\\]+tmp\w{8})?")
CI_COMMAND = re.compile(r"(?<=##)(?=\w{0,9}\[)|(?<=^:)(?=:)")  # GitHub and Azure obey ::this and ##[this]


def harmless_line(text: str, longest: int = 1000) -> str:
    """Return one line with no control code, no address or scratch path, and no command for a CI runner."""
    if len(text) > longest:
        text = text[:longest] + CUT
    if not text.isprintable():
        text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text.expandtabs(4))
    if "0x" in text or "grader-" in text or "/proc/" in text:
        text = CHANGEABLE.sub("...", text)
    code = text.lstrip()
    return text[: len(text) - len(code)] + CI_COMMAND.sub(" ", code)


def harmless_output(printed: str, most_lines: int = 20) -> str:
    """Return the start of what a call printed, each line behind a bar."""
    lines = printed.splitlines()
    cut = [CUT.strip()] if len(lines) > most_lines else []
    return "\n".join(f"| {harmless_line(line)}" for line in lines[:most_lines] + cut)
