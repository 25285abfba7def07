"""File operations. Each blocks, and runs in a thread."""

from __future__ import annotations

import os
import shutil
import stat
from contextlib import suppress

from .wire import Failure, Header


def kind(mode: int) -> str:
    return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "other"


def describe(path: str) -> Header | None:
    try:
        info = os.stat(path)
    except (OSError, ValueError):  # ValueError is for a character that no path can hold.
        return None
    return {
        "type": kind(info.st_mode),
        "size": info.st_size,
        "modifiedMs": info.st_mtime_ns / 1e6,
        "executable": stat.S_ISREG(info.st_mode) and os.access(path, os.X_OK),
        "realPath": os.path.realpath(path),
    }


def describe_all(paths: list[str]) -> list[Header | None]:
    return [describe(path) for path in paths]


def read_file(path: str, max_bytes: int) -> bytes:
    # Opening a named pipe would wait for a writer.
    if kind(os.stat(path).st_mode) != "file":
        raise Failure("EINVAL", "Not a file", path)
    data = bytearray()
    with open(path, "rb") as file:
        while part := file.read(min(max_bytes - len(data), 1024 * 1024)):
            data += part
    return bytes(data)


def make_folders(path: str) -> None:
    """os.makedirs gives its mode to the last folder only."""
    if not os.path.exists(path):
        make_folders(os.path.dirname(path))
        with suppress(FileExistsError):
            os.mkdir(path, 0o700)


def write_file(path: str, data: bytes) -> None:
    target = os.path.realpath(path)
    make_folders(os.path.dirname(target))
    draft = os.path.join(os.path.dirname(target), f".petasos-{os.urandom(6).hex()}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            with suppress(FileNotFoundError):
                os.fchmod(file.fileno(), stat.S_IMODE(os.stat(target).st_mode))
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        remove_file(draft)
        raise OSError(error.errno, error.strerror, path) from error


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def remove_folder(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    else:
        remove_file(path)


def list_folder(path: str) -> list[Header]:
    def entry_kind(name: str) -> str:
        try:
            return kind(os.stat(os.path.join(path, name)).st_mode)
        except OSError:  # A link that leads nowhere.
            return "other"

    return [{"name": name, "type": entry_kind(name)} for name in sorted(os.listdir(path))]
