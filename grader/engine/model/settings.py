"""Every key of course.toml, with its type, its default and what it may be. docs/config.md says what each does."""

from dataclasses import dataclass, field
from typing import Any

from ...rubric import Part


def setting(default: Any, *, table: str = "", secret: bool = False, **rule: Any) -> Any:
    """Declare a key, which stands in a `table` or else at the top. Students' downloads hold none that is `secret`.

    The rule for a number is its `least` and `most`. That for a text is a `pattern`, with the words `wanted` for it.
    """
    return field(default=default, metadata={"table": table, "secret": secret, **rule})


@dataclass(frozen=True)
class Limits:
    """The table [limits]: how much a submission may hold and use."""

    cpu_seconds: float = setting(2, least=0.1)
    simulation_cpu_seconds: float = setting(10, least=0.1)
    memory_mb: int = setting(512, least=64)
    processes: int = setting(48, least=1)
    scratch_file_mb: float = setting(10, least=0.001)
    scratch_mb: float = setting(50, least=0.001)
    output_kb: float = setting(4, least=0.001)
    files: int = setting(200, least=1)
    file_mb: float = setting(1, least=0.001)
    folder_depth: int = setting(8, least=1)
    submission_mb: float = setting(20, least=0.001)
    notebook_mb: float = setting(50, least=0.001)
    archive_mb: float = setting(2048, least=0.001)
    students: int = setting(5000, least=1)

    def seconds(self, part: Part) -> float:
        """Return the CPU time for one import, or one check's calls."""
        return self.simulation_cpu_seconds if part.simulates else self.cpu_seconds


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a course can choose."""

    title: str = setting("")
    parts: tuple[str, ...] = setting(())
    seed: int = setting(0, secret=True)
    show_generated: bool = setting(True)
    show_hints: bool = setting(True)
    refunds: bool = setting(True)
    rescue: bool = setting(True)
    python: str = setting("", pattern=r"(3\.[1-9]\d)?", wanted='a version from "3.10" on, such as "3.12"')
    timezone: str = setting("", secret=True)
    due: str = setting("", table="late", secret=True)  # kept in ISO form
    percent_per_day: float = setting(0, table="late", secret=True, least=0, most=100)
    grace_minutes: int = setting(0, table="late", secret=True, least=0)
    most_percent: float = setting(100, table="late", secret=True, least=0, most=100)
    column: str = setting("", table="gradebook", secret=True)
    visibility: str = setting(
        "visible",
        table="gradescope",
        secret=True,
        pattern="visible|hidden|after_due_date|after_published",
        wanted="one of visible, hidden, after_due_date, after_published",
    )
    limits: Limits = Limits()
    points: dict[str, float] = field(default_factory=dict)  # by task
    by_hand: dict[str, float] = field(default_factory=dict, metadata={"secret": True})  # the most of each hand mark
