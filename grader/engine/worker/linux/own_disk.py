"""Give the fork server a small disk in memory that no other process sees, where Linux allows it.

The kernel then holds a worker to its limit, and a full disk elsewhere is nothing to it. The disk takes the place of
/dev/shm, where multiprocessing keeps its locks. The numbers are from linux/sched.h, mount.h and capability.h.
"""

import os
import struct
import sys
from contextlib import suppress

from ..scratch import MOST_SCRATCH_FILES
from .libc import call

assert sys.platform == "linux"

OWN_DISK = "/dev/shm"
NEW_MOUNTS, NEW_USERS = 0x20000, 0x10000000
NO_SUID_OR_DEVICES, REMOUNT, RECURSIVE, PRIVATE = 6, 32, 1 << 14, 1 << 18
CAPABILITIES_VERSION = 0x20080522


def get_own_disk() -> bool:
    """Mount the disk if that can be done. A child tries first, since a half-made namespace cannot be left."""
    if os.path.realpath(sys.base_prefix).startswith(f"{OWN_DISK}/"):
        return False  # it would hide Python itself
    with suppress(OSError):
        trial = os.fork()
        if trial == 0:
            try:
                os._exit(0 if mount() else 1)
            finally:
                os._exit(1)
        return os.waitpid(trial, 0)[1] == 0 and mount()
    return False


def mount() -> bool:
    """Move this process to mounts of its own, and mount the disk. An ordinary user needs a user namespace for it."""
    user, group = os.geteuid(), os.getegid()
    if call("unshare", NEW_MOUNTS | NEW_USERS if user else NEW_MOUNTS) != 0:
        return False
    if user:
        for name, text in {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}.items():
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)
    if call("mount", None, b"/", None, RECURSIVE | PRIVATE, None) != 0:  # or the next mount would be seen outside
        return False
    return call("mount", b"scratch", OWN_DISK.encode(), b"tmpfs", NO_SUID_OR_DEVICES, None) == 0 and resize(2**20)


def resize(size: int) -> bool:
    """Set what the disk can hold, and return whether the kernel has taken it."""
    options = f"size={size},nr_inodes={MOST_SCRATCH_FILES}".encode()
    call("mount", None, OWN_DISK.encode(), None, REMOUNT | NO_SUID_OR_DEVICES, options)
    disk = os.statvfs(OWN_DISK)
    return 0 <= disk.f_blocks * disk.f_frsize - size < disk.f_frsize


def give_up_capabilities() -> None:
    """Lose the powers that came with a user namespace, among them that of resizing the disk."""
    if call("capset", struct.pack("Ii", CAPABILITIES_VERSION, 0), bytes(24)) != 0:
        raise OSError("The worker could not give up its capabilities.")
