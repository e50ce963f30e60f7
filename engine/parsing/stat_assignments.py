"""Parses the `key=value` pairs of `set`.

A user writes `hp` for the remaining hit points and `max_hp` for the maximum. The stored command
has `current_hp` and `hp`, as a roster does.
"""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.inspect import Field

from ...common.errors import Refused
from ...common.limits import validate_name
from ...common.name_matching import create_unknown_name_error, find_exact_match
from ...events.commands import SetStats
from ...rulesets.contract import Ruleset
from ...rulesets.handlers.stat_updates import CURRENT_HP, TEMP_HP
from ...rulesets.introspection import flatten_keys, get_fields, is_mapping_type
from .containers import create_duplicate_key_error, reject_operator_keys
from .roster import PLAYER, RosterEntry
from .values import ValueParser, parse_integer

_STORED_KEYS = {"hp": CURRENT_HP, "max_hp": "hp"}
_TYPED_KEYS = {stored: typed for typed, stored in _STORED_KEYS.items()}
_FIXED_KEYS = frozenset(["name", "side", "dice", "conditions", "hidden", "vague"])
_SIGNS = {"+": 1, "-": -1}


def get_settable_fields(ruleset: Ruleset) -> dict[str, Field]:
    """Return what `set` can change, by the keys that a user types."""
    sheet, entry = get_fields(ruleset.sheet_type), get_fields(RosterEntry)
    fields = sheet | {"hp": entry[CURRENT_HP], TEMP_HP: entry[TEMP_HP]}
    fields |= {"max_hp": sheet["hp"]} if "hp" in sheet else {}
    return {PLAYER: entry[PLAYER]} | fields | ({"at": entry["at"]} if ruleset.has_grid else {})


def to_stored_keys(assignments: Mapping[str, Any]) -> dict[str, Any]:
    return _rename_keys(assignments, _STORED_KEYS)


def list_assignments(command: SetStats) -> dict[str, Any]:
    """Return the pairs that a user would type for `command`. A relative key ends in its sign."""
    deltas = {path + "+-"[delta < 0]: abs(delta) for path, delta in command.deltas.items()}
    others = {"at": command.at, PLAYER: command.player}
    assignments = _rename_keys(command.stats | deltas, _TYPED_KEYS)
    return assignments | {key: value for key, value in others.items() if value is not None}


def resolve_stat_update(ruleset: Ruleset, command: SetStats) -> SetStats:
    if not (assignments := list_assignments(command)):
        raise Refused("no stat was given: write them as key=value", "empty_value")
    fields = get_settable_fields(ruleset)
    relative = {key: value for key, value in assignments.items() if key.strip()[-1:] in _SIGNS}
    absolute = {key: value for key, value in assignments.items() if key not in relative}
    reject_operator_keys(absolute)
    for key, value in assignments.items():
        if fixed_key := find_exact_match(key.rstrip("+"), _FIXED_KEYS - fields.keys()):
            raise Refused(f"{fixed_key} is not a settable stat", "key_not_settable", key=fixed_key)
        is_hit_points = key in absolute and find_exact_match(key, ("hp", "max_hp", TEMP_HP))
        if is_hit_points and (value is None or str(value).strip().startswith("+")):
            message = f"{key}={value} is not a total; write {key}=N, or {key}+=N for a gain"
            raise Refused(message, "ambiguous_value", key=key)
    values = ValueParser("stat").parse_fields(fields, absolute, optional=fields)
    at, player = values.pop("at", None), None
    if PLAYER in values and PLAYER not in get_fields(ruleset.sheet_type):
        name = values.pop(PLAYER)
        player = validate_name(name, "the player's name") if name else ""
    stats: dict[str, Any] = {}
    for stat, value in values.items():
        # A table such as `skills` is changed key by key, so that its other entries stay.
        stats |= (
            flatten_keys({stat: value}) if is_mapping_type(fields[stat].type) else {stat: value}
        )
    stats = to_stored_keys(stats)
    deltas = _parse_deltas(fields, relative, stats)
    return SetStats(
        command.targets, stats, at and tuple(at), deltas, adjustment=True, player=player
    )


def _parse_deltas(
    fields: Mapping[str, Field], relative: Mapping[str, Any], assigned_keys: Collection[str]
) -> dict[str, int]:
    """Parse `{"HP-": "3"}` to `{"current_hp": -3}`."""
    deltas: dict[str, int] = {}
    for key, value in relative.items():
        typed_path, sign = key.strip()[:-1].strip(), key.strip()[-1]
        typed_stat, dot, subpath = typed_path.partition(".")
        if (stat := find_exact_match(typed_stat, fields)) is None:
            raise create_unknown_name_error(typed_stat, fields, "stat")
        if stat == "at":
            raise Refused(f"at is a square, so {sign}= does not apply", "invalid_value")
        stat = _STORED_KEYS.get(stat, stat)
        path = stat + dot + subpath
        if find_exact_match(path, [*assigned_keys, *deltas]) or stat in assigned_keys:
            raise create_duplicate_key_error(typed_path)
        deltas[path] = _SIGNS[sign] * parse_integer(value, f"the value of {key}=")
    return deltas


def _rename_keys(assignments: Mapping[str, Any], new_keys: Mapping[str, str]) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    for key, value in assignments.items():
        stem = key.strip().rstrip("+-")
        if old_key := find_exact_match(stem, new_keys):
            key = new_keys[old_key] + key.strip().removeprefix(stem)
        if key in renamed:
            raise create_duplicate_key_error(stem)
        renamed[key] = value
    return renamed
