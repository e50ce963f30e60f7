"""The click commands, one module for each topic. A module is imported only when it is needed."""

from functools import cache
from importlib import import_module

import click

from ...common.name_matching import create_unknown_name_error

# Rulings are not listed: any other name is looked up in their module.
_NAMES_BY_MODULE = {
    "demo": ("demo",),
    "setup": ("rules", "new", "fork"),
    "turns": ("do", "answer", "next", "end", "roll", "undo", "redo"),
    "rulings": (),
    "amend": ("amend",),
    "play": ("play",),
    "inspection": ("status", "actions", "log", "fights", "replay", "why"),
    "analytics": ("stats", "query", "parquet", "report"),
    "simulation": ("odds", "simulate"),
    "transfer": ("audit", "export", "import", "schema"),
}


def list_command_names() -> list[str]:
    modules = _NAMES_BY_MODULE.items()
    return [name for module, names in modules for name in names or _import_commands(module)]


def load_command(name: str) -> click.Command | None:
    modules = (module for module, names in _NAMES_BY_MODULE.items() if name in names)
    return _import_commands(next(modules, "rulings")).get(name)


def require_command(name: str) -> click.Command:
    if (command := load_command(name)) is None:
        raise create_unknown_name_error(name, list_command_names(), "command")
    return command


def is_amendable(name: str) -> bool:
    """Return whether `name` is a `PlayCommand` that can replace a step."""
    return getattr(load_command(name), "is_amendable", False)


@cache
def _import_commands(module: str) -> dict[str, click.Command]:
    members = vars(import_module(f".{module}", __package__)).values()
    return {str(member.name): member for member in members if isinstance(member, click.Command)}
