"""The helper's side of the relays: it starts them, asks them, and passes frames to and fro."""

from __future__ import annotations

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from typing import AsyncIterator

from . import family, sockets
from .call import Call
from .family import end_identified
from .job import in_thread
from .wire import Header, Peer, stop

# Longer than it takes to end a job by force. A relay that is stuck must not hold up the link.
ANSWER_SECONDS = 8


def launch(relay: Header, sources: Header) -> None:
    with sockets.listen(relay["id"]) as listener:
        path = sockets.socket_path(relay["id"])
        settings = {**relay, "listener": listener.fileno(), "path": path, "spared": family.spared}
        subprocess.run(
            [sys.executable, "-I", "-S", "-X", "utf8", "-c", sources["loader"], "petasos-relay"],
            input=json.dumps({"entry": "relay", "settings": settings, "sources": sources}).encode() + b"\n",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            pass_fds=[listener.fileno()],
            start_new_session=True,
            check=True,
        )


@asynccontextmanager
async def visit(connection: socket.socket, request: Header) -> AsyncIterator[Peer]:
    with connection:
        peer = Peer(connection.fileno(), connection.fileno())
        peer.send(request)
        try:
            yield peer
        finally:
            await peer.finish()


async def forward(call: Call, connection: socket.socket, request: Header, process: Header | None) -> None:
    async def to_relay(peer: Peer) -> None:
        while True:
            peer.send(*await call.inbox.get())

    settled = False
    async with visit(connection, request) as peer:
        inward = asyncio.ensure_future(to_relay(peer))
        try:
            while frame := await peer.receive():
                process = frame[0].get("process", process)
                settled = settled or frame[0]["t"] in ("done", "failed", "lost")
                call.send(*frame)
        finally:
            await stop(inward)
    if not settled:
        await report_gone(call, process)


async def report_gone(call: Call, process: Header | None) -> None:
    # A relay that was killed leaves its job running.
    if process:
        await in_thread(end_identified, process)
    await list_relays()  # Clears the dead socket away.
    call.send({"t": "lost", "why": "relay"}, b"")


async def start_relayed(call: Call, args: Header, sources: Header) -> bool:
    """False if no relay can run here."""
    try:
        await in_thread(launch, args["relay"], sources)
    except (OSError, subprocess.CalledProcessError):
        await end_relay(args["relay"]["id"])
        return False
    connection = sockets.connect(args["relay"]["id"])
    if connection:
        await forward(call, connection, {"t": "start", "command": args["command"]}, None)
    return connection is not None


async def attach(call: Call, args: Header) -> None:
    connection = sockets.connect(args["relay"])
    if connection:
        await forward(call, connection, {"t": "attach", "received": args["received"]}, args["process"])
    else:
        await report_gone(call, args["process"])


async def ask(relay: str, question: str) -> Header | None:
    connection = sockets.connect(relay)
    if connection is None:
        return None
    async with visit(connection, {"t": question}) as peer:
        try:
            frame = await asyncio.wait_for(peer.receive(), ANSWER_SECONDS)
        except asyncio.TimeoutError:
            return None
    return {**frame[0], "id": relay} if frame else None


async def list_relays() -> list[Header]:
    answers = await asyncio.gather(*(ask(relay, "describe") for relay in sockets.relay_ids()))
    return [answer for answer in answers if answer]


async def end_relay(relay: str) -> None:
    await ask(relay, "end")
