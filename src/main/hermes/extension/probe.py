"""Looks up Hermes's names. They are private to Hermes, so any release may lack one."""

import inspect
from importlib import import_module
from typing import Any


class Missing(Exception):
    """Switches off the feature that raises it while it is installed. The user is shown the message."""


def locate(path: str) -> tuple[Any, str]:
    """The owner and the name of `module:name` or `module:Class.name`."""
    module, _, names = path.partition(":")
    *classes, name = names.split(".")
    try:
        owner: Any = import_module(module)
        for each in classes:
            owner = getattr(owner, each)
        getattr(owner, name)
    except (ImportError, AttributeError) as error:
        raise Missing(f"This Hermes has no `{module}.{names}`.") from error
    return owner, name


def find(path: str, *parameters: str) -> Any:
    """What `path` names. A function must take these parameters, and may take more."""
    found = getattr(*locate(path))
    for parameter in parameters:
        if not takes(found, parameter):
            raise Missing(f"In this Hermes, `{path.replace(':', '.')}` takes no `{parameter}`.")
    return found


def find_optional(path: str, *parameters: str) -> Any:
    """For a name that only some releases have. None in the others."""
    try:
        return find(path, *parameters)
    except Missing:
        return None


def takes(function: Any, parameter: str) -> bool:
    return parameter in inspect.signature(function).parameters
