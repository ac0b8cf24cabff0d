"""Lock a Linux worker down before any student code runs: another user, Landlock and seccomp.

docs/confinement.md says what this stops and what it does not. The numbers are the kernel's own, from
linux/landlock.h and linux/prctl.h.
"""

import ctypes
import os
import signal
import struct
import sys

from ..terms import Terms
from .libc import call
from .seccomp import seccomp_filter

assert sys.platform == "linux"

SET_PDEATHSIG, SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REFER, TRUNCATE = 1, 2, 4, 8, 1 << 13, 1 << 14
READING = EXECUTE | READ_FILE | READ_DIR
SYSTEM_FOLDERS = ["/usr/bin", "/bin", "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/zoneinfo"]
SINGLE_FILES = ["/dev/null", "/dev/urandom", "/etc/ld.so.cache"]
FIRST_USER = 61184  # of 4,000 ids that systemd keeps for passing users, so they are nobody's account


class Confinement:
    """Prepared in the fork server, and entered by each worker. `home` holds the scratch folder, and nothing else."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.user = FIRST_USER + os.getpid() % 4000 if os.geteuid() == 0 else None
        self.landlock = max(0, call("syscall", CREATE_RULESET, None, 0, 1))  # its version
        self.moving = REFER if self.landlock >= 2 else 0  # from one folder to another, which every ruleset must allow
        self.writing = (REFER - 1) & ~READING | self.moving | (TRUNCATE if self.landlock >= 3 else 0)
        self.filter = seccomp_filter()
        call("prctl", SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        # The rules for reading are slow to make. These suit most courses, and are made while the judge starts.
        self.usual = readable_paths([], [os.path.dirname(home)])
        self.readable = self.reading_rules(self.usual)
        self.made_for: tuple[list[str], list[str]] = [], []  # the packages and the hidden folders

    def reading_rules(self, paths: list[tuple[str, int]]) -> int | None:
        """Return the rules that allow reading in the home and on some paths, if there is Landlock."""
        rights = READING | self.moving
        return self.ruleset(rights, [(self.home, rights), *paths]) if self.landlock else None

    def adopt(self, terms: Terms) -> None:
        """Make the rules for reading anew, if these terms allow packages or hide a folder that was readable."""
        packages, hidden = package_paths(terms), [os.path.realpath(folder) for folder in terms["hidden"]]
        open_folders = tuple(f"{path}/" for path, rights in self.usual if rights == READING)
        if not packages and not any(f"{folder}/".startswith(open_folders) for folder in hidden):
            hidden = []
        if (packages, hidden) != self.made_for:
            rules = self.reading_rules(readable_paths(packages, [*hidden, os.path.dirname(self.home)]))
            if self.readable is not None:
                os.close(self.readable)
            self.readable, self.made_for = rules, (packages, hidden)

    def enter(self, terms: Terms, writable: str) -> bool:
        """Confine this process, which is in its scratch folder. Return whether files, signals and network are shut."""
        call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        files = False
        if self.readable is not None:
            writing = self.ruleset(self.writing, [(writable, self.writing), ("/dev/null", WRITE_FILE)])
            files = all(call("syscall", RESTRICT_SELF, rules, 0) == 0 for rules in (self.readable, writing))
            os.close(writing)
            os.close(self.readable)
        other_user = self.user is not None and become(self.user, terms)
        call("prctl", SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        program = ctypes.create_string_buffer(self.filter)
        header = struct.pack("HP", len(self.filter) // 8, ctypes.addressof(program))
        filtered = call("prctl", SET_SECCOMP, 2, header, 0, 0) == 0
        if other_user:
            return files and filtered
        return files and filtered and self.landlock >= 6 and self.user is None  # before 6, it could send signals

    def ruleset(self, rights: int, allowed: list[tuple[str, int]]) -> int:
        """Return Landlock rules that deny these rights everywhere but on the allowed paths."""
        scopes = 0b11 if self.landlock >= 6 else 0  # no signals or abstract sockets to the outside
        rules = call("syscall", CREATE_RULESET, struct.pack("QQQ", rights, 0, scopes), 24, 0)
        for path, granted in allowed:
            if os.path.exists(path):
                place = os.open(path, os.O_PATH)
                granted &= rights if os.path.isdir(path) else EXECUTE | WRITE_FILE | READ_FILE
                call("syscall", ADD_RULE, rules, 1, struct.pack("=Qi", granted, place), 0)
                os.close(place)
        return rules


def readable_paths(packages: list[str], secrets: list[str]) -> list[tuple[str, int]]:
    """Return Python, the allowed packages and the system's programs and libraries, less what is hidden inside those."""
    python = [*sys.path, f"{sys.base_prefix}/lib", os.path.realpath(sys.executable)]
    roots = {os.path.realpath(path) for path in python + SYSTEM_FOLDERS if os.path.exists(path)}
    pythons = [path for root in roots for path in [root, *children(root)] if "/python3" in path[path.rfind("/") :]]
    hidden = [f"{path}/{name}" for path in pythons for name in ("site-packages", "dist-packages")]
    hidden = [os.path.realpath(path) for path in secrets + hidden if os.path.isdir(path)]
    allowed = [(path, READING) for path in SINGLE_FILES]
    waiting = [*roots, *packages]
    while waiting:
        path = waiting.pop()
        if path in hidden:
            continue
        if any(secret.startswith(f"{path}/") for secret in hidden):
            allowed.append((path, READ_DIR))
            waiting += [child for child in children(path) if not os.path.islink(child)]
        else:
            allowed.append((path, READING))
    return allowed


def package_paths(terms: Terms) -> list[str]:
    """Return every file and folder of the allowed packages."""
    return [path for paths in [*terms["packages"].values(), terms["extras"]] for path in paths]


def children(path: str) -> list[str]:
    """Return the paths in a folder; a file has none."""
    return [f"{path}/{name}" for name in os.listdir(path)] if os.path.isdir(path) else []


def become(user: int, terms: Terms) -> bool:
    """Give up root for a user who owns nothing but the working folder. Return whether that was allowed."""
    prefix = os.path.realpath(sys.base_prefix)
    doors = {folder: os.open(folder, os.O_PATH) for folder in {prefix, *map(os.path.dirname, package_paths(terms))}}
    try:
        os.setgroups([])
        os.chown(".", user, user)
        os.setgid(user)
        os.setuid(user)
    except OSError:  # a container in which no other user exists
        return False
    # Python, or a package, may lie under a folder that only root may enter. Reach it through a handle opened above.
    ways_in = {}
    for folder, door in doors.items():
        if os.access(folder, os.X_OK):
            os.close(door)
        else:
            call("prctl", SET_DUMPABLE, 1, 0, 0, 0)
            ways_in[folder] = f"/proc/{os.getpid()}/fd/{door}"
    for paths in [*terms["packages"].values(), terms["extras"]]:
        paths[:] = [f"{ways_in.get(folder, folder)}/{name}" for folder, name in map(os.path.split, paths)]
    if prefix in ways_in:
        for paths in [sys.path, *(vars(module).get("__path__", []) for module in list(sys.modules.values()))]:
            paths[:] = [path.replace(sys.base_prefix, ways_in[prefix], 1) for path in paths]
        sys.executable = sys.executable.replace(prefix, ways_in[prefix], 1)
        os.environ["LD_LIBRARY_PATH"] = f"{ways_in[prefix]}/lib"
    return True
