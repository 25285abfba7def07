"""Finds and ends a process with all that it started, but for the daemons that the app has named."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .wire import Header

GRACE_SECONDS = 2
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")

# The pattern of those daemons' command lines. A helper or a relay sets it once, as it starts.
spared: str | None = None


class Process(NamedTuple):
    parent: int
    group: int
    started: str
    leads_session: bool


def processes(only: int | None = None) -> dict[int, Process]:
    """Those that live. A slim container has no `ps`, and macOS has no /proc."""
    found = {}
    if BOOT_ID.exists():
        boot = BOOT_ID.read_text().strip()
        for name in [str(only)] if only else filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
                if fields[0] != b"Z":
                    parent, group, session = map(int, fields[1:4])
                    found[int(name)] = Process(parent, group, f"{boot} {int(fields[19])}", session == int(name))
        return found
    columns = [word for name in ("pid", "ppid", "pgid", "stat", "lstart") for word in ("-o", name + "=")]
    listing = subprocess.run(["ps", "-A", *columns], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    for line in listing.stdout.splitlines():
        pid, parent, group, state, started = line.split(None, 4)
        if not state.startswith("Z"):
            found[int(pid)] = Process(int(parent), int(group), started, "s" in state)
    return found


def command_line(pid: int) -> str:
    """Empty for a process that has gone."""
    line = b""
    with suppress(OSError):
        if BOOT_ID.exists():
            line = Path(f"/proc/{pid}/cmdline").read_bytes()
        else:
            ps = ["ps", "-ww", "-o", "args=", "-p", str(pid)]
            line = subprocess.run(ps, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return line.replace(b"\0", b" ").decode(errors="replace").strip()


def is_spared(pid: int, process: Process) -> bool:
    return spared is not None and process.leads_session and bool(re.search(spared, command_line(pid), re.DOTALL))


def identify(pid: int) -> Header:
    """A process id is used again in time; with the moment of its start it names one process for good."""
    process = processes(pid).get(pid)
    return {"pid": pid, "started": process.started if process else ""}


def relatives(roots: set[int], table: dict[int, Process]) -> dict[int, str]:
    members = set(roots)
    while True:
        more = {pid for pid, process in table.items() if process.parent in members or process.group in members}
        more = {pid for pid in more - members if not is_spared(pid, table[pid])}
        if not more:
            return {pid: table[pid].started for pid in members if pid in table}
        members |= more


def end_family(root: int, polite: int = signal.SIGTERM) -> None:
    members = relatives({root}, processes())
    force_at = time.monotonic() + GRACE_SECONDS
    told: set[int] = set()
    # The second limit is for what cannot be ended: a process of another user, or one stuck in the kernel.
    while members and time.monotonic() < force_at + GRACE_SECONDS:
        forcing = time.monotonic() >= force_at
        for pid in members:
            if forcing or pid not in told:
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL if forcing else polite)
        told.update(members)
        time.sleep(0.015)
        table = processes()
        living = {pid for pid, started in members.items() if pid in table and table[pid].started == started}
        members = relatives(living | {root}, table)


def end_identified(identity: Header) -> None:
    if identity["started"] and identify(identity["pid"]) == identity:
        end_family(identity["pid"])
