"""A detached process that owns one job's pipes, so that the job outlives the link. Helpers attach to its socket."""

from __future__ import annotations

import asyncio
import json
import os
import signal
import socket
import time
from contextlib import suppress

from . import family
from .job import STDOUT, Job
from .sockets import remove_socket
from .wire import Header, Outbox, Peer, failed, ready


class Requests:
    """Follows which JSON-RPC requests have no response yet: `open` are those to the job, and `asked` its own."""

    def __init__(self, longest_line: int) -> None:
        self.open: set[str | int] = set()
        self.asked: set[str | int] = set()
        self.longest_line = longest_line
        self.partial = {True: bytearray(), False: bytearray()}

    def watch(self, data: bytes, to_job: bool) -> None:
        line = self.partial[to_job]
        *ends, rest = data.split(b"\n")
        for end in ends:
            line += end
            if b'"id"' in line:
                with suppress(ValueError, RecursionError):  # Programs print other things too.
                    self.note(json.loads(line), to_job)
            line.clear()
        if len(line) < self.longest_line:
            line += rest

    def note(self, message: object, to_job: bool) -> None:
        if not isinstance(message, dict) or not isinstance(message.get("id"), (str, int)):
            return
        if "method" in message:
            (self.open if to_job else self.asked).add(message["id"])
        else:
            (self.asked if to_job else self.open).discard(message["id"])


class RelayedJob(Job):
    def __init__(self, command: Header, limit: int) -> None:
        super().__init__(command, limit)
        self.label = ""
        self.awaited: str | int | None = None
        self.requests = Requests(longest_line=256 * 1024 * 1024)
        self.working = False
        self.started_at = self.turn_at = time.time()
        self.resumable = True

    def take(self, header: Header, body: bytes) -> None:
        super().take(header, body)
        self.requests.watch(body, to_job=True)
        if header["t"] == "label":
            self.label = header["text"]
        elif header["t"] == "await":
            self.awaited = header["request"]
        self.update()
        if header["t"] == "leave":
            self.leave()

    def emit(self, stream: int, data: bytes) -> None:
        if stream == STDOUT:
            self.requests.watch(data, to_job=False)
            self.update()
        if self.resumable:
            super().emit(stream, data)
            if self.outbox.send is None and self.outbox.size > self.limit:
                self.drop_backlog()
        else:
            self.refuse_requests()

    def refuse_requests(self) -> None:
        """Nobody can attach any more, and a job may wait for an answer for ever. Hermes takes an error as a no."""
        error = {"code": -32800, "message": "The user is no longer there to answer."}
        while self.requests.asked:
            response = json.dumps({"jsonrpc": "2.0", "id": self.requests.asked.pop(), "error": error})
            # The link may have broken in the middle of a line.
            start = "\n" if self.requests.partial[True] else ""
            self.unwritten.put_nowait(({"t": "in"}, f"{start}{response}\n".encode()))

    def update(self) -> None:
        # The id alone does not count: the link may have broken between it and its request.
        working = self.awaited in self.requests.open
        if working != self.working:
            self.working = working
            self.turn_at = time.time()

    def describe(self) -> Header:
        age = time.time() - (self.turn_at if self.working else self.started_at)
        return {"label": self.label, "working": self.working, "ageMs": age * 1000}

    def leave(self) -> None:
        if not self.working:
            self.end()
        if self.outbox.send:
            self.outbox.send({"t": "lost", "why": "left"}, b"")
        self.drop_backlog()

    def drop_backlog(self) -> None:
        self.resumable = False
        self.outbox = Outbox()
        self.room.set()
        self.refuse_requests()


class Relay:
    def __init__(self, settings: Header) -> None:
        self.settings = settings
        self.job: RelayedJob | None = None
        self.attached: Peer | None = None
        self.over = asyncio.Event()

    async def run(self) -> None:
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.over.set)
        tasks = [asyncio.ensure_future(self.accept()), asyncio.ensure_future(self.expire())]
        try:
            await self.over.wait()
            if self.job:
                await self.job.end()
        finally:
            remove_socket(self.settings["path"])
            for task in tasks:
                task.cancel()
            os._exit(0)

    async def expire(self) -> None:
        linger = self.settings["lingerMs"] / 1000
        needed_at = time.monotonic()
        while time.monotonic() - needed_at < linger:
            await asyncio.sleep(linger / 20)
            if self.attached or (self.job and self.job.working and not self.job.running.done()):
                needed_at = time.monotonic()
        self.over.set()

    async def accept(self) -> None:
        listener = socket.socket(fileno=self.settings["listener"])
        visits = set()
        while True:
            await ready(listener.fileno())
            with suppress(ConnectionError):
                visit = asyncio.ensure_future(self.serve(listener.accept()[0]))
                visits.add(visit)
                visit.add_done_callback(visits.discard)

    async def serve(self, connection: socket.socket) -> None:
        with connection:
            peer = Peer(connection.fileno(), connection.fileno())
            frame = await peer.receive()
            if frame:
                await self.answer(peer, frame[0])
            await peer.finish()

    async def answer(self, peer: Peer, request: Header) -> None:
        if request["t"] == "start":
            try:
                self.job = RelayedJob(request["command"], self.settings["backlogBytes"])
            except Exception as error:
                peer.send(failed(error))
                await peer.finish()
                self.over.set()
                return
            self.job.running.add_done_callback(self.end_if_spent)
            peer.send({"t": "started", "process": self.job.identity, "relayed": True})
            await self.attend(peer, self.job, 0)
        elif request["t"] == "end":
            self.over.set()
            await peer.receive()  # The socket closes with this process, which tells the caller that all is gone.
        elif self.job is None:
            return
        elif request["t"] == "describe":
            if not self.job.running.done():
                peer.send({**self.job.describe(), "attached": self.attached is not None})
        elif self.job.resumable:
            peer.send({"t": "ack", "n": self.job.written})
            await self.attend(peer, self.job, request["received"])
        else:
            if not self.job.working:
                await asyncio.shield(self.job.end())
            peer.send({"t": "lost", "why": "backlog"})
            await peer.finish()
            self.end_if_spent()

    def end_if_spent(self, *_: object) -> None:
        if self.job and self.job.running.done() and not self.job.resumable:
            self.over.set()

    async def attend(self, peer: Peer, job: RelayedJob, received: int) -> None:
        self.attached = peer
        job.outbox.attach(peer.send, received)
        job.room.set()
        while job.resumable and (frame := await peer.receive()) and self.attached is peer:
            job.receive(*frame)
            if job.delivered:
                self.over.set()
        if self.attached is peer:
            self.attached = None
            job.outbox.send = None
            job.room.set()
            await peer.finish()
            self.end_if_spent()


def main(settings: Header, sources: Header) -> None:
    # After the fork this is nobody's child, so that ending the helper with its family spares it.
    if os.fork():
        os._exit(0)
    family.spared = settings["spared"]

    async def run() -> None:
        await Relay(settings).run()

    asyncio.run(run())
