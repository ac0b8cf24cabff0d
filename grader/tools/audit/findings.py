"""What the audit found: one row for each claim."""

from dataclasses import dataclass, field

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..handout.points import counted


@dataclass
class Finding:
    """A claim, how many times it was put to the test, and each way in which it failed."""

    id: str
    claim: str
    tried: int = 0
    gaps: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)  # equivalent mutants; tasks that a variant lacks
    warnings: list[str] = field(default_factory=list)  # worth knowing, but the audit passes

    def add(self, *gaps: str, only_warn: bool = False) -> None:
        """Count one more test of the claim, and keep any gaps that it showed."""
        self.tried += 1
        kept = self.warnings if only_warn else self.gaps
        kept += [gap for gap in gaps if gap and gap not in kept]


def print_findings(findings: list[Finding]) -> None:
    """Print each gap, then the table, then the verdict."""
    console = Console(highlight=False, markup=False, emoji=False)
    table = Table("Claim", Column("Tried", justify="right"), "Result", box=None, pad_edge=False)
    for finding in findings:
        result = Text("ok", "green")
        for warning in finding.warnings:
            console.print(Text.assemble(("warning: ", "bold yellow"), warning, "\n"), soft_wrap=True)
            result = Text(counted(len(finding.warnings), "warning"), "yellow")
        for gap in finding.gaps:
            console.print(Text.assemble((f"{finding.id}: ", "bold red"), gap, "\n"), soft_wrap=True)
            result = Text(counted(len(finding.gaps), "gap"), "bold red")
        if finding.excused:
            why = "equivalent" if finding.id == "mutants" else "left out"
            result += f", {len(finding.excused)} {why}"
        table.add_row(finding.claim, str(finding.tried), result)
    gaps = sum(len(finding.gaps) for finding in findings)
    console.print(table)
    console.print(f"\nThe audit found {counted(gaps, 'gap')}." if gaps else "\nThe audit passed.")
