"""Makes the extension importable as `petasos`, from sources that arrive on standard input ahead of ACP.

Only this file is on the command line, which Windows limits to 32 KB. Nothing is written to disk.
"""

import json
import os
import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGES = ("petasos", "petasos.features")


class Sources(MetaPathFinder, Loader):
    def __init__(self, modules: dict[str, str]) -> None:
        self.modules = dict.fromkeys(PACKAGES, "") | modules

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self, is_package=fullname in PACKAGES) if fullname in self.modules else None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.modules[module.__name__], f"<{module.__name__}>", "exec"), vars(module))


def start(size: int) -> None:
    # `sys.stdin` would read ahead, into what is meant for Hermes.
    line = b""
    while len(line) < size and (more := os.read(0, size - len(line))):
        line += more
    modules: dict[str, str] = json.loads(line)["params"]
    sys.meta_path.insert(0, Sources(modules))
    features = sorted(name for name in modules if name.startswith("petasos.features."))
    sys.exit(import_module("petasos.main").run(features))
