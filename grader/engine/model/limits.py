"""How much a submission may hold and use."""

from dataclasses import dataclass

from ...rubric import Part


@dataclass(frozen=True)
class Limits:
    """The [limits] of course.toml."""

    cpu_seconds: float = 2
    simulation_cpu_seconds: float = 10
    memory_mb: int = 512
    processes: int = 48
    scratch_file_mb: float = 10
    scratch_mb: float = 50
    output_kb: float = 4
    files: int = 200
    file_mb: float = 1
    folder_depth: int = 8
    submission_mb: float = 20
    notebook_mb: float = 50
    archive_mb: float = 2048
    students: int = 5000

    def seconds(self, part: Part) -> float:
        """Return the CPU time for one import, or one check's calls."""
        return self.simulation_cpu_seconds if part.simulates else self.cpu_seconds
