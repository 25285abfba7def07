"""Looks at the files below one folder by their keys, and follows no link. The folder's own key is empty."""

from __future__ import annotations

import hashlib
import os
import posixpath
import stat
import unicodedata

from .wire import Header

DRAFT_PREFIX = ".petasos-undo-"
# On macOS a link has permission bits of its own, which mean nothing and which no snapshot holds.
LINK_MODE = 0o120777
READ_BYTES = 1024 * 1024


def is_folder(info: os.stat_result | None) -> bool:
    return info is not None and stat.S_ISDIR(info.st_mode)


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode("latin1").decode(errors="replace")).upper()


class FolderTree:
    def __init__(self, folder: str) -> None:
        self.folder = os.fsencode(folder)
        self.listings: dict[str, set[str]] = {}

    def path(self, key: str) -> bytes:
        return self.folder + b"/" + key.encode("latin1")

    def info(self, key: str) -> os.stat_result | None:
        try:
            return os.lstat(self.path(key))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def names(self, key: str) -> list[str]:
        return [name.decode("latin1") for name in os.listdir(self.path(key))]

    def descend(self, key: str) -> tuple[str, os.stat_result | None]:
        """Goes down to the key for as long as there are folders, and gives where that ends and what is there."""
        reached, info = "", None
        for name in key.split("/"):
            reached = posixpath.join(reached, name)
            info = self.info(reached)
            if not is_folder(info):
                break
        return reached, info

    def occupant(self, key: str, asked: set[str]) -> Header | None:
        reached, info = self.descend(key)
        if info is None:
            return None
        spelt = self.spelling(reached)
        if is_folder(info):
            return self.first_other(spelt, asked)
        return {"key": spelt, **(self.version(key, info) if reached == key else {"mode": info.st_mode, "blob": None})}

    def version(self, key: str, info: os.stat_result) -> Header:
        return {"mode": LINK_MODE if stat.S_ISLNK(info.st_mode) else info.st_mode, "blob": self.blob(key, info)}

    def blob(self, key: str, info: os.stat_result) -> str | None:
        """None for what is no file or link, or may not be read."""
        if stat.S_ISLNK(info.st_mode):
            target = os.readlink(self.path(key))
            return hashlib.sha1(b"blob %d\0%s" % (len(target), target)).hexdigest()
        if not stat.S_ISREG(info.st_mode):
            return None
        digest = hashlib.sha1(b"blob %d\0" % info.st_size)
        try:
            with open(self.path(key), "rb") as file:
                while part := file.read(READ_BYTES):
                    digest.update(part)
        except (PermissionError, FileNotFoundError):
            return None
        return digest.hexdigest()

    def first_other(self, folder: str, asked: set[str]) -> Header | None:
        for name in sorted(self.names(folder)):
            key = posixpath.join(folder, name)
            info = self.info(key)
            if is_folder(info):
                if other := self.first_other(key, asked):
                    return other
            elif info and key not in asked and not name.startswith(DRAFT_PREFIX):
                return {"key": key, "mode": info.st_mode, "blob": None}
        return None

    def spelling(self, key: str) -> str:
        """A disk that ignores letter case finds a file by names that its folder does not list."""
        if not key:
            return key
        parent, name = posixpath.split(key)
        folder = self.spelling(parent)
        if folder not in self.listings:
            self.listings[folder] = set(self.names(folder))
        names = self.listings[folder]
        if name not in names:
            name = next((listed for listed in names if folded(listed) == folded(name)), name)
        return posixpath.join(folder, name)
