"""Swaps the files of a folder for other versions, as local/tree-writer.ts does on the user's computer."""

from __future__ import annotations

import os
import posixpath
import re
import stat
from contextlib import contextmanager, suppress
from typing import Callable, Generator, Iterator

from .folder_tree import DRAFT_PREFIX, FolderTree, is_folder
from .wire import Header

DRAFT = re.compile(re.escape(DRAFT_PREFIX) + "([0-7]+)-[0-9a-f]{12}")


class TreeWriter:
    def __init__(self, tree: FolderTree, read_blob: Callable[[str], Iterator[bytes]], needed: set[str]) -> None:
        """The needed folders stay even while they are empty, and so keep their modes."""
        self.tree = tree
        self.needed = needed
        self.read_blob = read_blob
        self.swept: set[str] = set()
        self.changed_folders: set[str] = set()

    def replace(self, key: str, old: Header | None, new: Header | None) -> bool:
        """False if the path is not at the old version, and was left alone."""
        folder = posixpath.dirname(key)
        if folder not in self.swept and self.is_folder(folder):
            self.sweep(folder)
        if key.endswith("/"):
            if new:
                self.make_folders(folder)
        elif old != new and not (self.write(key, old, new) if new else self.remove(key, old)):
            return False
        if not new:
            self.prune(folder)
        return True

    def sync(self) -> None:
        """Makes the new names last through a power cut, in the folders that are still there and allow it."""
        for folder in self.changed_folders:
            with suppress(OSError):
                descriptor = os.open(self.tree.path(folder), os.O_RDONLY | os.O_DIRECTORY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def remove(self, key: str, old: Header | None) -> bool:
        if not self.is_at(key, old):
            return False
        with self.writable(posixpath.dirname(key)):
            os.unlink(self.tree.path(key))
        return True

    def write(self, key: str, old: Header | None, new: Header) -> bool:
        folder = posixpath.dirname(key)
        if not (self.is_folder(folder) if old else self.make_folders(folder)):
            return False
        info = self.tree.info(key)
        if is_folder(info) and (old or not self.remove_empty_folders(key)):
            return False
        with self.writable(folder) as folder_mode:
            draft = self.tree.path(posixpath.join(folder, f"{DRAFT_PREFIX}{folder_mode:o}-{os.urandom(6).hex()}"))
            try:
                self.fill(draft, new, info)
                if not self.is_at(key, old):
                    return False
                os.replace(draft, self.tree.path(key))
                return True
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft)

    def fill(self, draft: bytes, new: Header, replaced: os.stat_result | None) -> None:
        if stat.S_ISLNK(new["mode"]):
            os.symlink(b"".join(self.read_blob(new["blob"])), draft)
            return
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.writelines(self.read_blob(new["blob"]))
            file.flush()
            if replaced and stat.S_ISREG(replaced.st_mode):
                # Only root may give a file away. This comes first, as it clears the set-user-id bit.
                with suppress(OSError):
                    os.fchown(file.fileno(), replaced.st_uid, replaced.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(new["mode"]))
            os.fsync(file.fileno())

    def is_at(self, key: str, version: Header | None) -> bool:
        reached, info = self.tree.descend(key)
        return reached == key and version == (info and self.tree.version(key, info))

    def is_folder(self, key: str) -> bool:
        return not key or is_folder(self.tree.descend(key)[1])

    def make_folders(self, key: str) -> bool:
        if not key:
            return True
        if not self.make_folders(posixpath.dirname(key)):
            return False
        if info := self.tree.info(key):
            return is_folder(info)
        with self.writable(posixpath.dirname(key)):
            os.mkdir(self.tree.path(key))
        return True

    def prune(self, folder: str) -> None:
        while folder and folder not in self.needed and (not self.is_folder(folder) or self.remove_if_empty(folder)):
            folder = posixpath.dirname(folder)

    def remove_empty_folders(self, folder: str) -> bool:
        self.sweep(folder)
        keys = (posixpath.join(folder, name) for name in self.tree.names(folder))
        is_empty = all(is_folder(self.tree.info(key)) and self.remove_empty_folders(key) for key in keys)
        return is_empty and self.remove_if_empty(folder)

    def remove_if_empty(self, folder: str) -> bool:
        try:
            with self.writable(posixpath.dirname(folder)):
                os.rmdir(self.tree.path(folder))
        except OSError:
            return False
        return True

    def sweep(self, folder: str) -> None:
        """Removes the drafts of a run that was cut. Their names tell if it had made a read-only folder writable."""
        self.swept.add(folder)
        for draft in filter(None, map(DRAFT.fullmatch, self.tree.names(folder))):
            with self.writable(folder), suppress(FileNotFoundError):
                os.unlink(self.tree.path(posixpath.join(folder, draft[0])))
            mode = int(draft[1], 8)
            if not mode & stat.S_IWUSR:
                os.chmod(self.tree.path(folder), mode)

    @contextmanager
    def writable(self, folder: str) -> Generator[int, None, None]:
        """A read-only folder is writable for as long as the work takes."""
        path = self.tree.path(folder)
        mode = stat.S_IMODE(os.stat(path).st_mode)
        self.changed_folders.add(folder)
        if mode & stat.S_IWUSR:
            yield mode
            return
        os.chmod(path, mode | stat.S_IWUSR)
        try:
            yield mode
        finally:
            os.chmod(path, mode)
