"""Makes modules of the sources that came with it, in memory, and runs one."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Dict, Optional


class MemoryImporter:
    def __init__(self, modules: Dict[str, str]) -> None:
        self.sources = {"petasos": "", **{f"petasos.{name}": source for name, source in modules.items()}}

    def find_spec(self, name: str, *_: object) -> Optional[ModuleSpec]:
        return ModuleSpec(name, self, is_package=name == "petasos") if name in self.sources else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.sources[module.__name__], module.__name__, "exec"), module.__dict__)


def boot(start: Dict[str, Any]) -> None:
    sys.meta_path.insert(0, MemoryImporter(start["sources"]["modules"]))
    import_module("petasos." + start["entry"]).main(start["settings"], start["sources"])
