"""The calls that examine and replace a folder's files. Their lists can be long, and so travel as bodies."""

from __future__ import annotations

import json
import subprocess
import threading
from contextlib import contextmanager
from typing import Generator, Iterator

from .call import Call
from .folder_tree import READ_BYTES, FolderTree
from .job import environment, in_thread
from .tree_writer import TreeWriter
from .wire import Failure, Header


async def examine(call: Call, folder: str) -> None:
    keys = json.loads(await call.upload())
    tree, asked = FolderTree(folder), set(keys)

    def occupant(key: str) -> Header | None:
        with naming(folder, key):
            return tree.occupant(key, asked)

    await call.reply(body=json.dumps(await in_thread(lambda: list(map(occupant, keys)))).encode())


async def replace_files(call: Call, folder: str, source: Header) -> None:
    replacements = json.loads(await call.upload())
    cancelled = threading.Event()
    try:
        await call.reply(await in_thread(replace_all, folder, replacements, source, cancelled))
    finally:
        cancelled.set()


def replace_all(folder: str, replacements: list[Header], source: Header, cancelled: threading.Event) -> int:
    env = environment(source)
    keys = (each["key"] for each in replacements if each["to"])
    needed = {key[:at] for key in keys for at, letter in enumerate(key) if letter == "/"}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        source["argv"], cwd=source.get("cwd"), env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=0
    ) as program:
        writer = TreeWriter(FolderTree(folder), lambda blob: read_blob(program, blob), needed)
        done = 0
        for each in replacements:
            with naming(folder, each["key"]):
                if cancelled.is_set() or not writer.replace(each["key"], each["from"], each["to"]):
                    break
            done += 1
        writer.sync()
        return done


def read_blob(program: subprocess.Popen[bytes], blob: str) -> Iterator[bytes]:
    assert program.stdin and program.stdout
    unreadable = Failure("EIO", "its saved contents could not be read")
    program.stdin.write(f"{blob}\n".encode())
    header = program.stdout.readline().strip()
    if not header.isdigit():
        raise unreadable
    left = int(header)
    while left:
        part = program.stdout.read(min(left, READ_BYTES))
        if not part:
            raise unreadable
        left -= len(part)
        yield part
    program.stdout.readline()


@contextmanager
def naming(folder: str, key: str) -> Generator[None, None, None]:
    """Makes a failure name the user's file, and not a draft or a folder above it."""
    path = f"{folder}/{key.encode('latin1').decode(errors='replace')}"
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    except Failure as error:
        raise Failure(error.code, str(error), path) from error
