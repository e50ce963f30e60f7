"""Comparing recorded events with the ones that the installed rules emit."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from ..events.vocabulary import (
    Asked,
    Checked,
    Event,
    FightStarted,
    Joined,
    Remarked,
    SettingsChanged,
)
from ..rulesets.contract import Ruleset

# Text for people. No reducer reads it, so any release can reword it. Subclasses are included.
PROSE_FIELDS: tuple[tuple[type[Event], str], ...] = (
    (Remarked, "text"),
    (Checked, "verdict"),
    (Event, "cause"),
)


def are_identical(first: Sequence[object], second: Sequence[object]) -> bool:
    """Compare the encoded forms, since a tuple in a free-form field is decoded as a list."""
    return msgspec.json.encode(first) == msgspec.json.encode(second)


def are_equivalent(first: Sequence[object], second: Sequence[object]) -> bool:
    """Return whether the two sequences are identical apart from their prose fields."""
    return are_identical(first, second) or are_identical(
        list(map(_strip_prose, first)), list(map(_strip_prose, second))
    )


def upgrade_event(ruleset: Ruleset, event: object, recorded_version: int | None = None) -> object:
    """Add defaults for the settings and stats that `ruleset` has gained since `event` was stored.

    `FightStarted.version` becomes the installed one, unless it contradicts `recorded_version`.
    """
    if isinstance(event, FightStarted) and recorded_version in (None, event.version):
        event = replace(event, version=ruleset.version)
    if isinstance(event, FightStarted | SettingsChanged):
        return replace(event, settings=_add_defaults(event.settings, ruleset.settings_type))
    if isinstance(event, Joined):
        return replace(event, sheet=_add_defaults(event.sheet, ruleset.sheet_type))
    return strip_concurrent_questions(event)


def strip_concurrent_questions(event: object) -> object:
    """They are no outcome, and a step recorded without them is as valid."""
    return replace(event, concurrent=()) if isinstance(event, Asked) else event


def _add_defaults(values: dict[str, Any], record_type: type[msgspec.Struct]) -> dict[str, Any]:
    return msgspec.to_builtins(msgspec.convert(values, record_type))


def _strip_prose(value: object) -> object:
    for base_type, field_name in PROSE_FIELDS:
        if isinstance(value, base_type) and field_name in value.__struct_fields__:
            value = replace(value, **{field_name: ""})
    return value
