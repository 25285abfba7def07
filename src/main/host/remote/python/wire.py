"""Frames over a pair of file descriptors: two big-endian lengths, a JSON header, then bytes."""

from __future__ import annotations

import asyncio
import errno
import json
import os
import struct
from collections import deque
from typing import Any, Callable, Dict, Iterator, Tuple

Header = Dict[str, Any]
Frame = Tuple[Header, bytes]
Send = Callable[[Header, bytes], None]

LENGTHS = struct.Struct(">II")
CHUNK = 32 * 1024
# What one stream may have in flight, and so the most that it can put ahead of another.
WINDOW = 256 * 1024
# Counted for each record, so that a run of tiny ones fills the window too.
OVERHEAD = 64


class Failure(Exception):
    def __init__(self, code: str, message: str, path: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.path = path


def failed(error: Exception) -> Header:
    if isinstance(error, Failure):
        return {"t": "failed", "code": error.code, "message": str(error), "path": error.path}
    if isinstance(error, OSError) and error.errno in errno.errorcode:
        return {"t": "failed", "code": errno.errorcode[error.errno], "message": error.strerror, "path": error.filename}
    return {"t": "failed", "code": "unexpected", "message": repr(error), "path": None}


def chunks(data: bytes) -> Iterator[bytes]:
    return (data[start : start + CHUNK] for start in range(0, len(data), CHUNK))


async def ready(fd: int, writing: bool = False) -> None:
    loop = asyncio.get_running_loop()
    add, remove = (loop.add_writer, loop.remove_writer) if writing else (loop.add_reader, loop.remove_reader)
    event = asyncio.Event()
    add(fd, event.set)
    try:
        await event.wait()
    finally:
        remove(fd)


def read_now(fd: int) -> bytes | None:
    """None while nothing waits, and no bytes at the end."""
    try:
        return os.read(fd, CHUNK)
    except BlockingIOError:
        return None
    except OSError:  # A terminal or a socket tells of its end by an error.
        return b""


async def read(fd: int) -> bytes:
    while True:
        await ready(fd)
        data = read_now(fd)
        if data is not None:
            return data


async def write(fd: int, data: bytes) -> None:
    """Drops the data if the reader has gone: whoever reads from that side sees its end."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(fd, rest) :]
        except BlockingIOError:
            await ready(fd, writing=True)
        except OSError:
            return


async def stop(*tasks: asyncio.Future[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


class Peer:
    """Sending never waits. The windows of the streams bound what can pile up here."""

    def __init__(self, read_fd: int, write_fd: int) -> None:
        os.set_blocking(read_fd, False)
        os.set_blocking(write_fd, False)
        self.read_fd = read_fd
        self.write_fd = write_fd
        self.incoming = bytearray()
        self.outgoing = bytearray()
        self.writer: asyncio.Future[None] | None = None

    async def receive(self) -> Frame | None:
        while True:
            if len(self.incoming) >= LENGTHS.size:
                header_size, body_size = LENGTHS.unpack_from(self.incoming)
                body_start = LENGTHS.size + header_size
                end = body_start + body_size
                if len(self.incoming) >= end:
                    frame = json.loads(self.incoming[LENGTHS.size : body_start]), bytes(self.incoming[body_start:end])
                    del self.incoming[:end]
                    return frame
            data = await read(self.read_fd)
            if not data:
                return None
            self.incoming += data

    def send(self, header: Header, body: bytes = b"") -> None:
        text = json.dumps(header, separators=(",", ":")).encode()
        self.outgoing += LENGTHS.pack(len(text), len(body)) + text + body
        if self.writer is None or self.writer.done():
            self.writer = asyncio.ensure_future(self.flush())

    async def flush(self) -> None:
        while self.outgoing:
            data, self.outgoing = bytes(self.outgoing), bytearray()
            await write(self.write_fd, data)

    async def finish(self) -> None:
        """Gives what was sent a moment to leave. After this the descriptors may be closed."""
        if self.writer:
            await asyncio.wait([self.writer], timeout=1)
            await stop(self.writer)


class Outbox:
    """Numbers records and keeps each until it is acknowledged, so that a new link can take up where one broke."""

    def __init__(self, send: Send | None = None) -> None:
        self.send = send
        self.sent: deque[Frame] = deque()
        self.unsent: deque[Frame] = deque()
        self.count = 0
        self.size = 0
        self.in_flight = 0
        self.window: float = WINDOW

    def put(self, header: Header, body: bytes = b"") -> None:
        self.unsent.append(({**header, "n": self.count}, body))
        self.count += 1
        self.size += len(body) + OVERHEAD
        self.pump()

    def acknowledge(self, count: int) -> None:
        while self.sent and self.sent[0][0]["n"] < count:
            cost = len(self.sent.popleft()[1]) + OVERHEAD
            self.size -= cost
            self.in_flight -= cost
        self.pump()

    def attach(self, send: Send, received: int) -> None:
        self.send = None
        self.acknowledge(received)
        self.unsent.extendleft(reversed(self.sent))
        self.sent.clear()
        self.in_flight = 0
        self.send = send
        self.pump()

    def pump(self) -> None:
        while self.send and self.unsent and self.in_flight < self.window:
            header, body = record = self.unsent.popleft()
            self.sent.append(record)
            self.in_flight += len(body) + OVERHEAD
            self.send(header, body)
