"""Serves one link: many calls at once over standard input and output. It ends with the link, and its jobs with it."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
import time
from typing import Any, Callable

from . import family, files, many_paths
from .call import Call
from .family import end_identified, identify
from .job import Job, in_thread
from .queries import query
from .relays import attach, end_relay, list_relays, start_relayed
from .tree_calls import examine, replace_files
from .wire import WINDOW, Header, Peer, failed, stop

# A command that sshd runs gets a bare PATH.
USUAL_FOLDERS = ("~/.local/bin", "/opt/homebrew/bin", "/usr/local/bin")


async def blocking(work: Callable[..., Any], *args: Any) -> Any:
    return await asyncio.get_running_loop().run_in_executor(None, work, *args)


async def run_plain(call: Call, command: Header) -> None:
    job = Job(command, WINDOW)
    try:
        call.send({"t": "started", "process": job.identity, "relayed": False}, b"")
        job.outbox.attach(call.send, 0)
        while not job.delivered:
            job.receive(*await call.inbox.get())
    finally:
        await asyncio.shield(job.end())


class Helper:
    def __init__(self, settings: Header, sources: Header) -> None:
        self.settings = settings
        self.sources = sources
        self.peer = Peer(0, 1)
        self.calls: dict[int, tuple[Call, asyncio.Future[None]]] = {}
        self.over = asyncio.Event()

    async def run(self) -> None:
        for name in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(name, self.over.set)
        # Nothing starts here before what an earlier link left has ended, so a session never has two writers.
        leftovers = self.settings["leftovers"]
        await asyncio.gather(*(in_thread(end_identified, process) for process in leftovers["processes"]))
        await asyncio.gather(*map(end_relay, leftovers["relays"]))
        facts = {"platform": sys.platform, "home": os.path.expanduser("~"), "env": dict(os.environ)}
        self.peer.send({"t": "hello", "id": 0, "facts": facts, "process": identify(os.getpid()), "at": now()})
        listening = asyncio.ensure_future(self.listen())
        listening.add_done_callback(lambda _: self.over.set())
        await self.over.wait()
        await stop(listening, *(task for _, task in self.calls.values()))
        os._exit(0)

    async def listen(self) -> None:
        while True:
            # sshd may not notice a dead link for hours.
            silence = asyncio.get_running_loop().call_later(self.settings["silenceMs"] / 1000, self.over.set)
            frame = await self.peer.receive()
            silence.cancel()
            if frame is None:
                return
            self.dispatch(*frame)

    def dispatch(self, header: Header, body: bytes) -> None:
        number = header["id"]
        if header["t"] == "ping":
            self.peer.send({"t": "pong", "id": 0, "sent": header["sent"], "at": now()})
        elif header["t"] == "call":
            call = Call(self.peer, number)
            task = asyncio.ensure_future(self.answer(call, header["op"], header["args"]))
            self.calls[number] = call, task
            task.add_done_callback(lambda _: self.calls.pop(number))
        elif number in self.calls:
            call, task = self.calls[number]
            if header["t"] == "cancel":
                task.cancel()
            else:
                call.inbox.put_nowait((header, body))

    async def answer(self, call: Call, op: str, args: Header) -> None:
        try:
            await self.perform(call, op, args)
        except Exception as error:
            call.send(failed(error), b"")

    async def perform(self, call: Call, op: str, args: Header) -> None:
        if op == "spawn":
            if "relay" not in args or not await start_relayed(call, args, self.sources):
                await run_plain(call, args["command"])
        elif op == "attach":
            await attach(call, args)
        elif op == "relays":
            await call.reply(await list_relays())
        elif op == "endRelay":
            await call.reply(await end_relay(args["id"]))
        elif op == "query":
            await call.reply(body=await query(args))
        elif op == "stat":
            await call.reply(await blocking(files.describe_all, args["paths"]))
        elif op == "readFile":
            await call.reply(body=await blocking(files.read_file, args["path"], args["maxBytes"]))
        elif op == "writeFile":
            await call.reply(await blocking(files.write_file, args["path"], await call.upload()))
        elif op == "removeFile":
            await call.reply(await blocking(files.remove_file, args["path"]))
        elif op == "removeFolder":
            await call.reply(await blocking(files.remove_folder, args["path"]))
        elif op in many_paths.OPERATIONS:
            await call.reply(body=await blocking(many_paths.answer, op, args, await call.upload()))
        elif op == "list":
            await call.reply(await blocking(files.list_folder, args["path"]))
        elif op == "examine":
            await examine(call, args["folder"])
        elif op == "replaceFiles":
            await replace_files(call, args["folder"], args["source"])
        else:
            raise ValueError(op)


def now() -> float:
    return time.time() * 1000


def main(settings: Header, sources: Header) -> None:
    family.spared = settings["spared"]
    path = os.environ.get("PATH", os.defpath).split(os.pathsep)
    missing = [folder for folder in map(os.path.expanduser, USUAL_FOLDERS) if folder not in path]
    os.environ["PATH"] = os.pathsep.join(missing + path)

    async def run() -> None:
        await Helper(settings, sources).run()

    asyncio.run(run())
