"""Tell the machine's fault from the student's. The judge measures for itself, and takes no worker's word.

The rule is the same throughout: the machine is at fault if it cannot give a worker what the limits allow it.
"""

import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

from ..model.errors import GraderFault
from ..worker.scratch import MOST_SCRATCH_FILES, Use, size_of, use_of

FEW_FILES = 100  # a disk that can hold no more new files than this is full


class SharedDisk:
    """Keeps watch on a scratch folder that lies on a disk which others use too."""

    def __init__(self, scratch: str, most: int, group: int) -> None:
        self.scratch, self.most, self.group = scratch, most, group
        self.disk = os.path.dirname(scratch)
        self.free_at_start = self.free().size
        self.overfull = False  # the worker has passed its limit
        self.short = False  # the disk has lacked room for all that the worker may write

    def free(self) -> Use:
        """Return the room that is left on the disk."""
        if sys.platform == "win32":
            return Use(shutil.disk_usage(self.disk).free, FEW_FILES)
        disk = os.statvfs(self.disk)
        return Use(disk.f_bavail * disk.f_frsize, disk.f_favail if disk.f_files else FEW_FILES)

    def measure(self) -> None:
        """Look at the folder and at the disk. What the worker has itself used never makes the disk short."""
        with suppress(OSError):
            before, (size, files) = self.free(), use_of(self.scratch)
            if before.size < max(self.most, self.free_at_start - self.most):
                size += unnamed_size(self.group, os.stat(self.disk).st_dev)
            free = max(before, self.free())
            self.overfull |= size > self.most or files > MOST_SCRATCH_FILES
            self.short |= free.size + size < self.most or free.files + files < FEW_FILES

    def require_room(self) -> None:
        """Raise GraderFault if the disk has been short, unless the worker has passed its own limit."""
        self.measure()
        if self.short and not self.overfull:
            raise GraderFault(
                f"The disk of the temporary folder is full: grading needs {self.most / 2**20:.0f} MB free there. "
                "Make room, or set TMPDIR to another folder."
            )


def members(group: int) -> list[str]:
    """Return the /proc folder of each process in a group. Only Linux has them."""
    found = []
    if sys.platform == "linux":
        for name in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError):
                if os.getpgid(int(name)) == group:
                    found.append(f"/proc/{name}")
    return found


def unnamed_size(group: int, device: int) -> int:
    """Return the size of the files on a disk that a group of processes has removed but keeps open."""
    sizes = {}
    for process in members(group):
        with suppress(OSError):
            for handle in os.listdir(f"{process}/fd"):
                with suppress(OSError):
                    status = os.stat(f"{process}/fd/{handle}")
                    if status.st_nlink == 0 and status.st_dev == device:
                        sizes[status.st_ino] = size_of(status)
    return sum(sizes.values())


def require_threads(count: int) -> None:
    """Raise GraderFault unless this machine can start so many threads, which it counts as it does processes."""
    done, started = threading.Event(), []
    try:
        for _ in range(count):
            thread = threading.Thread(target=done.wait, daemon=True)
            thread.start()
            started.append(thread)
    except RuntimeError:
        raise GraderFault("This machine cannot start more processes. Close some programs, or use fewer jobs.") from None
    finally:
        done.set()
        for thread in started:
            thread.join()


def memory_kills() -> int:
    """Return how many processes Linux has killed for want of memory since it started."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_bytes().partition(b"\noom_kill ")[2].split()[0])
    return 0
