"""The properties that derive from a creature's `kind` and `hit_dice`."""

import re
from functools import lru_cache

from ....common.errors import Refused
from ..data import KNOWN_KINDS, SKELETON, SMALL_KINDS, UNDEAD_KINDS
from ..sheet import Build, Sheet


def get_build(sheet: Sheet) -> Build:
    if sheet.build:
        return sheet.build
    base_kind = _find_base_kind(sheet.kind)
    return "halfling" if base_kind in SMALL_KINDS else "dwarf" if base_kind == "dwarf" else "human"


def is_undead(sheet: Sheet) -> bool:
    return _find_base_kind(sheet.kind) in UNDEAD_KINDS if sheet.undead is None else sheet.undead


def is_skeleton(sheet: Sheet) -> bool:
    return _find_base_kind(sheet.kind) == SKELETON


def parse_hit_dice(sheet: Sheet) -> tuple[int, bool]:
    """Return the whole hit dice, and whether `*` marks a special power. A character has 1."""
    text = str(sheet.hit_dice or 1)
    if not (match := re.fullmatch(r"([1-9]\d{0,8})(?:/[248]|[+-]\d+)?(\**)", text)):
        message = f"hit_dice must have a form such as 1, 2*, 3+1 or 1/2, got '{text}'"
        raise Refused(message, "invalid_value", key="hit_dice", value=text)
    return int(match[1]), bool(match[2])


@lru_cache(maxsize=256)
def _find_base_kind(kind: str) -> str | None:
    """Return the last known word: `goblin` for `goblin-chief`, `zombie` for `goblin-zombie`."""
    return next((word for word in reversed(kind.split("-")) if word in KNOWN_KINDS), None)
