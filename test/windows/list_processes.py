"""Stands in for wine's PowerShell, which does nothing. It prints the listing that windows-tree.ts asks for."""

import json
import sys
from ctypes import Structure, byref, c_uint64, c_void_p, c_wchar, sizeof, windll
from ctypes.wintypes import DWORD, HANDLE, LONG

ALL_PROCESSES = 2
MAY_QUERY = 0x1000

kernel = windll.kernel32


class Entry(Structure):
    _fields_ = [
        ("size", DWORD),
        ("usage", DWORD),
        ("pid", DWORD),
        ("heap", c_void_p),
        ("module", DWORD),
        ("threads", DWORD),
        ("parent", DWORD),
        ("priority", LONG),
        ("flags", DWORD),
        ("program", c_wchar * 260),
    ]


def started_ms(pid: int) -> float:
    times = [c_uint64() for _ in range(4)]
    kernel.GetProcessTimes(HANDLE(kernel.OpenProcess(MAY_QUERY, False, pid)), *map(byref, times))
    return times[0].value / 1e4


def listing() -> list[dict[str, object]]:
    snapshot, entry = HANDLE(kernel.CreateToolhelp32Snapshot(ALL_PROCESSES, 0)), Entry(size=sizeof(Entry))
    found: list[dict[str, object]] = []
    while (kernel.Process32NextW if found else kernel.Process32FirstW)(snapshot, byref(entry)):
        found.append(dict(pid=entry.pid, parent=entry.parent, started=started_ms(entry.pid), command=entry.program))
    return found


if "Win32_Process" not in sys.argv[-1]:
    sys.exit("This PowerShell only lists processes.")
print(json.dumps(listing()))
