"""Read-only SQLite queries that can be stopped."""

from __future__ import annotations

import asyncio
import base64
import json
import math
import os
import sqlite3
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from .wire import Failure, Header

LANES = {"page": ThreadPoolExecutor(4), "scan": ThreadPoolExecutor(2)}
# About a millisecond of work.
STEPS_BETWEEN_CHECKS = 20_000
BUSY_SECONDS = 3
# Python names SQLite's errors only from 3.11 on.
CODES = {"is locked": "SQLITE_BUSY", "image is malformed": "SQLITE_CORRUPT", "not a database": "SQLITE_NOTADB"}
NO_SIDE_FILES = ("unable to open database file", "attempt to write a readonly database")


def to_wire(value: Any) -> Any:
    if isinstance(value, bytes):
        return {"blob": base64.b64encode(value).decode()}
    if isinstance(value, float) and math.isinf(value):
        return {"infinity": math.copysign(1, value)}
    return value


def from_wire(value: Any) -> Any:
    return base64.b64decode(value["blob"]) if isinstance(value, dict) else value


def authorize(action: int, *_: object) -> int:
    # A read-only connection could still create a file by ATTACH or VACUUM INTO.
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


def read(address: str, statements: list[Header], abandoned: threading.Event) -> list[Header]:
    with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True, isolation_level=None)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.set_progress_handler(abandoned.is_set, STEPS_BETWEEN_CHECKS)
        database.set_authorizer(authorize)
        database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN")
        tables = []
        for statement in statements:
            cursor = database.execute(statement["sql"], [from_wire(value) for value in statement["params"]])
            rows = [[to_wire(value) for value in row] for row in cursor]
            tables.append({"columns": [column[0] for column in cursor.description or []], "rows": rows})
        return tables


def read_file(path: str, statements: list[Header], abandoned: threading.Event) -> list[Header]:
    """A reader cannot make a WAL's side files in a read-only folder, and with Apple's SQLite it cannot anywhere.

    Without them nothing has the database open, so it is read with no locks, and again if a writer came meanwhile.
    """
    address = Path(path).as_uri() + "?mode=ro"
    while True:
        written = os.stat(path).st_mtime_ns
        try:
            return read(address, statements, abandoned)
        except sqlite3.OperationalError as error:
            in_use = os.path.exists(path + "-wal") or os.path.exists(path + "-journal")
            if in_use or not any(words in str(error) for words in NO_SIDE_FILES):
                raise
        tables = read(address + "&immutable=1", statements, abandoned)
        if os.stat(path).st_mtime_ns == written:
            return tables


def run(path: str, statements: list[Header], abandoned: threading.Event) -> bytes:
    # SQLite gives one message for both. Opening the file to find out would drop this process's locks on it.
    os.stat(path)
    if not os.access(path, os.R_OK):
        raise Failure("EACCES", "Permission denied", path)
    try:
        tables = read_file(path, statements, abandoned)
    except (sqlite3.Error, sqlite3.Warning, OverflowError) as error:
        code = next((code for words, code in CODES.items() if words in str(error)), "SQLITE_ERROR")
        raise Failure(code, str(error), path) from error
    return zlib.compress(json.dumps(tables, ensure_ascii=False, separators=(",", ":")).encode(), 1)


async def query(args: Header) -> bytes:
    abandoned = threading.Event()
    work = LANES[args["lane"]].submit(run, args["path"], args["statements"], abandoned)
    try:
        return await asyncio.wrap_future(work)
    finally:
        abandoned.set()
