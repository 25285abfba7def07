"""Where relays listen: one Unix socket each, in a folder that only this user can enter."""

from __future__ import annotations

import os
import socket
import stat
from contextlib import suppress


def folder() -> str:
    # Not XDG_RUNTIME_DIR, which goes with the user's last session: just when a relay is needed.
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", f"petasos-{os.getuid()}")


def is_private() -> bool:
    try:
        info = os.lstat(folder())
    except OSError:
        return False
    return stat.S_ISDIR(info.st_mode) and info.st_uid == os.getuid() and not info.st_mode & 0o077


def socket_path(relay: str) -> str:
    return os.path.join(folder(), os.path.basename(relay))


def relay_ids() -> list[str]:
    with suppress(FileNotFoundError):
        return sorted(os.listdir(folder())) if is_private() else []
    return []


def listen(relay: str) -> socket.socket:
    while True:
        with suppress(FileExistsError):
            os.mkdir(folder(), 0o700)
        if os.path.lexists(folder()) and not is_private():
            raise PermissionError(f"{folder()} is not a folder of this user alone")
        listener = socket.socket(socket.AF_UNIX)
        try:
            listener.bind(socket_path(relay))
        except FileNotFoundError:  # The last relay took the folder with it just now.
            listener.close()
            continue
        listener.listen()
        return listener


def connect(relay: str) -> socket.socket | None:
    """None if that relay is gone."""
    if not is_private():
        return None
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(2)
    try:
        connection.connect(socket_path(relay))
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        remove_socket(socket_path(relay))
        return None
    return connection


def remove_socket(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
    with suppress(OSError):  # Other relays still listen there.
        os.rmdir(os.path.dirname(path))
