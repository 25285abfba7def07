"""Looks at many paths in one call. Paths are bytes, and travel as latin1. Each call blocks, and runs in a thread."""

from __future__ import annotations

import json
import os
import time
import zlib
from itertools import islice

from .wire import Header

OPERATIONS = ("lstat", "listNames", "readStarts")


def describe(path: bytes) -> list[float] | None:
    try:
        info = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return [0, 0, 0, 0, 0]
    return [info.st_mode, info.st_size, info.st_ino, info.st_mtime_ns / 1e6, info.st_ctime_ns / 1e6]


def list_names(path: bytes, most: int) -> list[str] | None:
    if not os.access(path, os.X_OK):
        return None
    try:
        with os.scandir(path) as entries:
            return [
                entry.name.decode("latin1") + ("/" if entry.is_dir(follow_symlinks=False) else "")
                for entry in islice(entries, most)
            ]
    except OSError:
        return None


def read_start(path: bytes, most: int) -> str | None:
    try:
        # Opening a named pipe would wait for a writer.
        file = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            return os.pread(file, most, 0).decode("latin1")
        finally:
            os.close(file)
    except OSError:
        return None


def answer(op: str, args: Header, keys: bytes) -> bytes:
    folder = os.fsencode(args["folder"])
    paths = [os.path.join(folder, key) for key in zlib.decompress(keys).split(b"\0")]
    if op == "lstat":
        result = {"rows": [describe(path) for path in paths], "now": time.time() * 1000}
    else:
        result = [(list_names if op == "listNames" else read_start)(path, args["max"]) for path in paths]
    return zlib.compress(json.dumps(result).encode(), 1)
