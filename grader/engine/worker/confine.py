"""Lock a Linux worker down before any student code runs: another user, Landlock and seccomp.

docs/confinement.md says what this stops and what it does not. The numbers are the kernel's own, from
linux/landlock.h, linux/seccomp.h, linux/prctl.h and the tables of system calls.
"""

import ctypes
import os
import signal
import struct
import sys

assert sys.platform == "linux"

libc = ctypes.CDLL(None, use_errno=True)
SET_PDEATHSIG, SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REFER, TRUNCATE = 1, 2, 4, 8, 1 << 13, 1 << 14
READING = EXECUTE | READ_FILE | READ_DIR
PROGRAMS = ["/usr/bin", "/bin", "/usr/lib", "/usr/lib64", "/lib", "/lib64"]
SINGLE_FILES = ["/dev/null", "/dev/urandom", "/etc/ld.so.cache"]
FIRST_USER = 61184  # of 4,000 ids that systemd keeps for passing users, so they are nobody's account

# What Landlock leaves open. Each system call's numbers on (x86-64, ARM64).
FORBIDDEN = {
    "open a socket": ([41, 425], [198, 425]),
    "change a file's mode or owner": ([90, 91, 92, 93, 94, 260, 268, 452], [52, 53, 54, 55, 452]),
    "change its times": ([132, 235, 261, 280], [88]),
    "or its attributes": ([188, 189, 190, 197, 198, 199, 463, 466, 469], [5, 6, 7, 14, 15, 16, 463, 466, 469]),
    "slow another process": ([141, 142, 144, 203, 251, 314], [140, 118, 119, 122, 30, 274]),
    "leave memory, queues or keys behind": ([29, 64, 68, 240, 248, 250], [194, 190, 186, 180, 217, 219]),
}
IGNORED = ([109, 112], [154, 157])  # setpgid and setsid do nothing, so one kill reaches every descendant
PRLIMIT = (302, 261)  # allowed on itself alone
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}


class Confinement:
    """Prepared once in the fork server, and entered by each worker."""

    def __init__(self, home: str, kit: str) -> None:
        self.user = FIRST_USER + os.getpid() % 4000 if os.geteuid() == 0 else None
        self.landlock = max(0, call(libc.syscall, CREATE_RULESET, None, 0, 1))  # its version
        moving = REFER if self.landlock >= 2 else 0  # from one folder to another, which every ruleset must allow
        self.writing = (REFER - 1) & ~READING | moving | (TRUNCATE if self.landlock >= 3 else 0)
        readable = [(home, READING | moving), *readable_paths(home, kit)]
        self.readable = self.ruleset(READING | moving, readable) if self.landlock else None
        self.filter = seccomp_filter()
        call(libc.prctl, SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def enter(self, scratch: str) -> bool:
        """Confine this process. Return whether files, signals and the network are all shut to it."""
        call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        files = False
        if self.readable is not None:
            writable = self.ruleset(self.writing, [(scratch, self.writing), ("/dev/null", WRITE_FILE)])
            files = all(call(libc.syscall, RESTRICT_SELF, rules, 0) == 0 for rules in (self.readable, writable))
            os.close(writable)
            os.close(self.readable)
        other_user = self.user is not None and become(self.user, scratch)
        call(libc.prctl, SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        program = ctypes.create_string_buffer(self.filter)
        header = struct.pack("HP", len(self.filter) // 8, ctypes.addressof(program))
        filtered = call(libc.prctl, SET_SECCOMP, 2, header, 0, 0) == 0
        if other_user:
            return files and filtered
        return files and filtered and self.landlock >= 6 and self.user is None  # before 6, it could send signals

    def ruleset(self, rights: int, allowed: list[tuple[str, int]]) -> int:
        """Return Landlock rules that deny these rights everywhere but on the allowed paths."""
        scopes = 0b11 if self.landlock >= 6 else 0  # no signals or abstract sockets to the outside
        rules = call(libc.syscall, CREATE_RULESET, struct.pack("QQQ", rights, 0, scopes), 24, 0)
        for path, granted in allowed:
            if os.path.exists(path):
                place = os.open(path, os.O_PATH)
                granted &= rights if os.path.isdir(path) else EXECUTE | WRITE_FILE | READ_FILE
                call(libc.syscall, ADD_RULE, rules, 1, struct.pack("=Qi", granted, place), 0)
                os.close(place)
        return rules


def call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes | None) -> int:
    """Call the C library with every number at its full width."""
    return int(function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)))


def readable_paths(home: str, kit: str) -> list[tuple[str, int]]:
    """Return Python and the system's programs and libraries: no package, no temporary file, and not the kit."""
    python = [*sys.path, f"{sys.base_prefix}/lib", os.path.realpath(sys.executable)]
    roots = {os.path.realpath(path) for path in python + PROGRAMS if os.path.exists(path)}
    pythons = [path for root in roots for path in [root, *children(root)] if "/python3" in path[path.rfind("/") :]]
    hidden = [f"{path}/{name}" for path in pythons for name in ("site-packages", "dist-packages")]
    hidden = [os.path.realpath(path) for path in [kit, os.path.dirname(home), *hidden] if os.path.isdir(path)]
    allowed = [(path, READING) for path in SINGLE_FILES]
    waiting = list(roots)
    while waiting:
        path = waiting.pop()
        if any(secret.startswith(f"{path}/") for secret in hidden):
            allowed.append((path, READ_DIR))
            waiting += [child for child in children(path) if not os.path.islink(child)]
        elif path not in hidden:
            allowed.append((path, READING))
    return allowed


def children(path: str) -> list[str]:
    """Return the paths in a folder; a file has none."""
    return [f"{path}/{name}" for name in os.listdir(path)] if os.path.isdir(path) else []


def become(user: int, scratch: str) -> bool:
    """Give up root for a user who owns nothing but the scratch folder. Return whether that was allowed."""
    prefix = os.path.realpath(sys.base_prefix)
    door = os.open(prefix, os.O_PATH)
    try:
        os.setgroups([])
        os.chown(scratch, user, user)
        os.setgid(user)
        os.setuid(user)
    except OSError:  # a container in which no other user exists
        return False
    if os.access(os.__file__, os.R_OK):
        os.close(door)
        return True
    # Python lies under a folder that only root may enter. Reach it through the handle opened above.
    call(libc.prctl, SET_DUMPABLE, 1, 0, 0, 0)
    way_in = f"/proc/{os.getpid()}/fd/{door}"
    for paths in [sys.path, *(vars(module).get("__path__", []) for module in list(sys.modules.values()))]:
        paths[:] = [path.replace(sys.base_prefix, way_in, 1) for path in paths]
    sys.executable = sys.executable.replace(prefix, way_in, 1)
    os.environ["LD_LIBRARY_PATH"] = f"{way_in}/lib"
    return True


def seccomp_filter() -> bytes:
    """Return the BPF program that refuses the forbidden calls. It is empty on a machine of another kind."""
    if os.uname().machine not in MACHINES or sys.maxsize < 2**32:
        return b""
    column, architecture = MACHINES[os.uname().machine]
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, refuse, pretend = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x50001), (give, 0, 0, 0x50000)
    steps = [(load, 0, 0, 4), (if_equal, 1, 0, architecture), refuse]  # no way round by 32-bit calls
    steps += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]  # nor by x32 calls
    for numbers, verdict in [*((row, refuse) for row in FORBIDDEN.values()), (IGNORED, pretend)]:
        for number in numbers[column]:
            steps += [(if_equal, 0, 1, number), verdict]
    steps += [(if_equal, 0, 3, PRLIMIT[column]), (load, 0, 0, 16), (if_equal, 1, 0, 0), refuse, allow]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
