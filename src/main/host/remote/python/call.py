"""One call's share of the link."""

from __future__ import annotations

import asyncio

from .wire import Frame, Header, Outbox, Peer, chunks


class Call:
    def __init__(self, peer: Peer, number: int) -> None:
        self.peer = peer
        self.number = number
        self.inbox: asyncio.Queue[Frame] = asyncio.Queue()

    def send(self, header: Header, body: bytes) -> None:
        self.peer.send({**header, "id": self.number}, body)

    async def upload(self) -> bytes:
        data = bytearray()
        while True:
            header, body = await self.inbox.get()
            if header["t"] == "eof":
                return bytes(data)
            data += body
            self.send({"t": "ack", "n": header["n"] + 1}, b"")

    async def reply(self, result: object = None, body: bytes = b"") -> None:
        outbox = Outbox(self.send)
        for chunk in chunks(body):
            outbox.put({"t": "out", "stream": 1, "at": 0}, chunk)
        outbox.put({"t": "done", "result": result})
        while outbox.unsent:
            header, _ = await self.inbox.get()
            outbox.acknowledge(header["n"])
