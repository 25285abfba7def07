"""The end of what a running command has printed, made as safe to show as its result will be."""

import re
from collections.abc import Callable

SHOWN_CHARS = 4000
# Hermes knows some secrets only by what stands before them, so more is kept than is shown.
KEPT_CHARS = 16_000

CUT_LINE = re.compile(r"[^\r\n]{0,8000}")
WORKING_FOLDER = re.compile(r"\n?(__HERMES_CWD_\w+?__).*?\1\n?")
COLOR = re.compile(r"(\x1b\[[0-9;]*m)")
KEY_EDGE = re.compile(r"-----(BEGIN|END)[A-Z ]*PRIVATE KEY-----")
HIDDEN_KEY = "[REDACTED PRIVATE KEY]"


class OutputTail:
    """One thread adds to it, and never waits. Any other may read it."""

    def __init__(self, strip_ansi: Callable[[str], str], redact: Callable[[str], str], password: str) -> None:
        self.kept = ""
        self._strip_ansi = strip_ansi
        self._redact = redact
        self._password = password

    def add(self, text: str) -> None:
        self.kept = (self.kept + text)[-KEPT_CHARS:]

    def shown(self, has_ended: bool) -> str:
        text = self.kept
        if len(text) == KEPT_CHARS:
            text = CUT_LINE.sub("", text, count=1)
        text = WORKING_FOLDER.sub("", text)
        if not has_ended:
            text = without_unfinished_word(self._without_password_start(text))
        # A change of color inside a key would hide it from Hermes's patterns, so text with a secret goes without.
        plain = self._strip_ansi(text)
        safe = without_halved_keys(self._redact(plain.replace(self._password, "***") if self._password else plain))
        if safe == plain:
            safe = "".join(piece if COLOR.fullmatch(piece) else self._strip_ansi(piece) for piece in COLOR.split(text))
            safe = safe if COLOR.sub("", safe) == plain else plain
        return last_lines(safe)

    def _without_password_start(self, text: str) -> str:
        starts = (self._password[:length] for length in range(len(self._password) - 1, 0, -1))
        return text.removesuffix(next((start for start in starts if text.endswith(start)), ""))


def without_unfinished_word(text: str) -> str:
    """Half of a secret fits no pattern. Dots and figures show at once, and a progress line stays one step behind."""
    word = "" if text[-1:].isspace() else "".join(text.rsplit(maxsplit=1)[-1:])
    if not any(character.isalpha() for character in COLOR.sub("", word)):
        return text
    redrawn_at = text.rfind("\r")
    return text[:redrawn_at] if redrawn_at > text.rfind("\n") else text.removesuffix(word)


def without_halved_keys(text: str) -> str:
    """Hermes hides a private key only where it sees both its first line and its last."""
    edges = list(KEY_EDGE.finditer(text))
    if edges and edges[-1][1] == "BEGIN":
        text = text[: edges[-1].start()] + HIDDEN_KEY
    if edges and edges[0][1] == "END":
        text = HIDDEN_KEY + text[edges[0].end() :]
    return text


def last_lines(text: str) -> str:
    if len(text) <= SHOWN_CHARS:
        return text
    end = text[-SHOWN_CHARS:]
    return "…\n" + (end.partition("\n")[2] or end)
