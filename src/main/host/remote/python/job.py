"""A running program, on pipes or on a terminal, with numbered input and output."""

from __future__ import annotations

import asyncio
import fcntl
import math
import os
import signal
import struct
import subprocess
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable

from .family import end_family, identify
from .wire import Frame, Header, Outbox, read, read_now, stop, write

STDOUT, STDERR = 1, 2
# Enough reads to empty any pipe or terminal. What comes after them was not written by the program that exited.
LAST_READS = 256


def in_thread(work: Callable[..., Any], *args: Any) -> asyncio.Future[Any]:
    """For long waits, which would use up a pool."""
    pool = ThreadPoolExecutor(1)
    future = asyncio.wrap_future(pool.submit(work, *args))
    pool.shutdown(wait=False)
    return future


def resize(fd: int, size: Header) -> None:
    fcntl.ioctl(fd, termios.TIOCSWINSZ, struct.pack("HHHH", size["rows"], size["columns"], 0, 0))


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def environment(command: Header) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in command.get("unset", ())}
    return {**kept, **command.get("env", {})}


class Job:
    def __init__(self, command: Header, limit: int) -> None:
        """While someone is attached, the program is held back once `limit` bytes of its output wait."""
        self.on_terminal = "size" in command
        if self.on_terminal:
            master, slave = os.openpty()
            resize(master, command["size"])
            theirs = [slave, os.dup(slave), os.dup(slave)]
            self.input, self.outputs = os.dup(master), {STDOUT: master}
        else:
            stdin, stdout, stderr = os.pipe(), os.pipe(), os.pipe()
            theirs = [stdin[0], stdout[1], stderr[1]]
            self.input, self.outputs = stdin[1], {STDOUT: stdout[0], STDERR: stderr[0]}
        ours = [self.input, *self.outputs.values()]
        try:
            self.process = subprocess.Popen(
                command["argv"],
                cwd=command.get("cwd", os.path.expanduser("~")),
                env=environment(command),
                stdin=theirs[0],
                stdout=theirs[1],
                stderr=theirs[2],
                start_new_session=True,
                preexec_fn=take_terminal if self.on_terminal else None,
            )
        except Exception:
            theirs += ours
            raise
        finally:
            for fd in theirs:
                os.close(fd)
        for fd in ours:
            os.set_blocking(fd, False)

        self.identity = identify(self.process.pid)
        self.limit = limit
        self.outbox = Outbox()
        self.received = 0
        self.written = 0
        self.unwritten: asyncio.Queue[Frame] = asyncio.Queue()
        self.room = asyncio.Event()
        self.ending: asyncio.Future[None] | None = None
        self.running = asyncio.ensure_future(self.run())

    @property
    def delivered(self) -> bool:
        return self.running.done() and self.outbox.size == 0

    def receive(self, header: Header, body: bytes) -> None:
        if header["t"] == "ack":
            self.outbox.acknowledge(header["n"])
            self.room.set()
        elif header["t"] == "end":
            self.end()
        elif header["t"] == "resize":
            if not self.running.done():
                resize(self.outputs[STDOUT], header["size"])
        elif header["n"] == self.received:
            self.received += 1
            self.take(header, body)

    def take(self, header: Header, body: bytes) -> None:
        """Gets each input record once, however often it was sent."""
        self.unwritten.put_nowait((header, body))

    def emit(self, stream: int, data: bytes) -> None:
        self.outbox.put({"t": "out", "stream": stream, "at": time.time() * 1000}, data)

    def end(self) -> asyncio.Future[None]:
        if self.running.done():
            return self.running
        if self.ending is None:
            self.ending = in_thread(end_family, self.process.pid, signal.SIGHUP if self.on_terminal else signal.SIGTERM)
        return self.running

    async def feed(self) -> None:
        is_open = True
        try:
            while True:
                header, body = await self.unwritten.get()
                if is_open and header["t"] == "eof":
                    is_open = False
                    os.close(self.input)
                elif is_open and body:
                    await write(self.input, body)
                self.written += 1
                if self.outbox.send:
                    self.outbox.send({"t": "ack", "n": self.written}, b"")
        finally:
            if is_open:
                os.close(self.input)

    async def collect(self, stream: int, fd: int) -> None:
        while data := await read(fd):
            self.emit(stream, data)
            while self.outbox.send and self.outbox.size > self.limit:
                self.room.clear()
                await self.room.wait()

    async def run(self) -> None:
        pumps = [self.feed(), *(self.collect(stream, fd) for stream, fd in self.outputs.items())]
        tasks = [asyncio.ensure_future(pump) for pump in pumps]
        status = await in_thread(self.process.wait)
        self.end()
        if self.ending:
            await self.ending
        # A daemon that the program left may hold the pipes open for ever, so their end is not awaited.
        await stop(*tasks)
        for stream, fd in self.outputs.items():
            for _ in range(LAST_READS):
                data = read_now(fd)
                if not data:
                    break
                self.emit(stream, data)
            os.close(fd)
        # The exit is told even if nobody reads the output.
        self.outbox.window = math.inf
        self.outbox.put({"t": "done", "result": describe_exit(status)})


def describe_exit(status: int) -> Header:
    if status >= 0:
        return {"code": status, "signal": None}
    names = {known.value: known.name for known in signal.Signals}
    return {"code": None, "signal": names.get(-status, f"SIG{-status}")}
