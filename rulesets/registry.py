"""The ruleset registry. A ruleset is imported when it is first used."""

import warnings
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, cast

from ..common.errors import Refused
from ..common.name_matching import match_name
from .contract import Ruleset

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

ENTRY_POINT_GROUP = "combatlog.rulesets"

# These are not entry points, because reading entry points would double the start-up time.
BUILT_IN = ("spherus", "spellchrome", "sns", "scarik", "ibase", "tracker")


def list_ruleset_names() -> list[str]:
    """Return the usable rulesets. A plug-in that fails to load is omitted, with a warning."""
    return [name for name in list_registered_names() if name in BUILT_IN or _can_load_plugin(name)]


def match_ruleset(name: str) -> str:
    return name if name in BUILT_IN else match_name(name, list_registered_names(), "ruleset")


@cache
def load_ruleset(name: str) -> Ruleset:
    """Return the ruleset of exactly this name."""
    if name in BUILT_IN:
        return import_module(f".{name}", __package__).RULESET
    if name not in (installed := _read_entry_points()).names:
        message = f"the ruleset '{name}' is not installed; install the package that has it"
        raise Refused(message, "ruleset_not_installed", ruleset=name)
    entry_point = installed[name]
    failure = f"the ruleset '{name}' failed to load from {entry_point.value}"
    try:
        ruleset = entry_point.load()
    except (Exception, SystemExit) as error:
        detail = " ".join(str(error).split())
        message = f"{failure}: {type(error).__name__}: {detail}"
        raise Refused(message, "ruleset_load_failed", ruleset=name) from error
    if not isinstance(ruleset, Ruleset):
        message = f"{failure}: expected a Ruleset instance, got {type(ruleset).__name__}"
        raise Refused(message, "ruleset_load_failed", ruleset=name)
    return cast(Ruleset, ruleset)


def list_registered_names() -> list[str]:
    return list(dict.fromkeys((*BUILT_IN, *sorted(_read_entry_points().names))))


def _can_load_plugin(name: str) -> bool:
    try:
        load_ruleset(name)
    except Refused as error:
        warnings.warn(str(error), stacklevel=1)
        return False
    return True


def _read_entry_points() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINT_GROUP)
