"""Stands for an agent: each prompt gets a stream of words, a request for permission, more words, and a response."""

import hashlib
import json
import os
import sys

heard = hashlib.sha256()


def listen():
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit(0)
    heard.update(line)
    return json.loads(line)


def say(**message):
    sys.stdout.buffer.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()


def stream(turn, sizes):
    for number, size in enumerate(sizes):
        say(method="words", params=f"{turn}.{number} " + "é😀" * size)


say(method="hello", params=os.getpid())
while True:
    prompt = listen()
    turn, params = prompt["id"], prompt["params"]
    print("turn", turn, file=sys.stderr, flush=True)
    stream(turn, params.get("before", []))
    if "gate" in params:
        open(params["gate"]).close()
    else:
        # Each side numbers its own requests, so this id is also that of the prompt.
        say(id=turn, method="permission")
        listen()
    stream(turn, params.get("after", []))
    say(id=turn, result=heard.hexdigest())
