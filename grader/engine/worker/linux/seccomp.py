"""The filter of system calls that shuts what Landlock leaves open.

The numbers are the kernel's own, from linux/seccomp.h, linux/filter.h and the tables of system calls.
Each system call has its numbers on (x86-64, ARM64).
"""

import os
import struct
import sys

assert sys.platform == "linux"

FORBIDDEN = {
    "open a socket, or io_uring, which can": ([41, 425], [198, 425]),
    "connect one, or give it a name": ([42, 49], [203, 200]),
    "change a file's owner": ([92, 93, 94, 260], [54, 55]),
    "or its attributes": ([188, 189, 190, 197, 198, 199, 463, 466, 469], [5, 6, 7, 14, 15, 16, 463, 466, 469]),
    "slow another process": ([141, 142, 144, 203, 251, 314], [140, 118, 119, 122, 30, 274]),
    "use System V's shared memory": ([29, 30, 31], [194, 196, 195]),
    "its semaphores": ([64, 65, 66, 220], [190, 193, 191, 192]),
    "or its queues": ([68, 69, 70, 71], [186, 189, 188, 187]),
    "keep files in memory, outside its scratch folder": ([319, 447], [279, 447]),
    "use POSIX's queues": ([240, 241], [180, 181]),
    "use the kernel's keys": ([248, 249, 250], [217, 218, 219]),
}
IGNORED = {  # these seem to work, and do nothing
    "leave its process group, so one kill reaches every descendant": ([109, 112], [154, 157]),
    "change a file's mode, as shutil.copy and shelve do": ([90, 91, 268, 452], [52, 53, 452]),
    "change its times": ([132, 235, 261, 280], [88]),
}
WHOLE = 0xFFFFFFFF
# Calls that are allowed only if each (argument, mask, value) holds.
RESTRICTED = {
    (302, 261): [(0, WHOLE, 0)],  # prlimit, on itself
    # socketpair, for a Unix stream, as asyncio and multiprocessing make. Unlike a datagram, it reaches only its twin.
    (53, 199): [(0, WHOLE, 1), (1, 0xF, 1)],
    (44, 206): [(5, WHOLE, 0)],  # sendto, with no address
}
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

# A step is (operation, steps to skip if true, steps to skip if false, number).
LOAD, AND, IF_EQUAL, IF_AT_LEAST, GIVE = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, REFUSE, PRETEND = (GIVE, 0, 0, 0x7FFF0000), (GIVE, 0, 0, 0x50001), (GIVE, 0, 0, 0x50000)


def seccomp_filter() -> bytes:
    """Return the BPF program that refuses the forbidden calls. It is empty on a machine of another kind."""
    if os.uname().machine not in MACHINES or sys.maxsize < 2**32:
        return b""
    column, architecture = MACHINES[os.uname().machine]
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), REFUSE]  # no way round by 32-bit calls
    steps += [(LOAD, 0, 0, 0), (IF_AT_LEAST, 0, 1, 0x40000000), REFUSE]  # nor by x32 calls
    for table, verdict in [(FORBIDDEN, REFUSE), (IGNORED, PRETEND)]:
        for number in [number for numbers in table.values() for number in numbers[column]]:
            steps += [(IF_EQUAL, 0, 1, number), verdict]
    for pair, conditions in RESTRICTED.items():
        tests = []
        for argument, mask, value in conditions:
            tests += [(LOAD, 0, 0, 16 + 8 * argument), (AND, 0, 0, mask), (IF_EQUAL, 1, 0, value), REFUSE]
        steps += [(IF_EQUAL, 0, len(tests) + 1, pair[column]), *tests, ALLOW]
    return b"".join(struct.pack("HBBI", *step) for step in [*steps, ALLOW])
