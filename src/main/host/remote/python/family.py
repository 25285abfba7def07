"""Finds and ends a process with all that it started."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .wire import Header

GRACE_SECONDS = 2
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Process(NamedTuple):
    parent: int
    group: int
    started: str


def processes() -> dict[int, Process]:
    """Those that live. A slim container has no `ps`, and macOS has no /proc."""
    found = {}
    if BOOT_ID.exists():
        boot = BOOT_ID.read_text().strip()
        for name in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
                if fields[0] != b"Z":
                    found[int(name)] = Process(int(fields[1]), int(fields[2]), f"{boot} {int(fields[19])}")
        return found
    columns = [word for name in ("pid", "ppid", "pgid", "stat", "lstart") for word in ("-o", name + "=")]
    listing = subprocess.run(["ps", "-A", *columns], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    for line in listing.stdout.splitlines():
        pid, parent, group, state, started = line.split(None, 4)
        if not state.startswith("Z"):
            found[int(pid)] = Process(int(parent), int(group), started)
    return found


def identify(pid: int) -> Header:
    """A process id is used again in time; with the moment of its start it names one process for good."""
    process = processes().get(pid)
    return {"pid": pid, "started": process.started if process else ""}


def relatives(roots: set[int], table: dict[int, Process]) -> dict[int, str]:
    members = set(roots)
    while True:
        more = {pid for pid, process in table.items() if process.parent in members or process.group in members}
        if more <= members:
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
