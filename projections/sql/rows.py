"""The rows that the loader writes to the tables of tables.sql."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from msgspec import NODEFAULT, Raw, Struct, defstruct, field
from msgspec.structs import fields

from ...events import vocabulary as events
from ...events.steps import get_tag
from ..redaction.events import RedactedDamaged, RedactedHealed, RedactedJoined


def _create_partial_type(
    event_type: type[Struct],
    omitted_fields: Collection[str] = (),
    *,
    omit_defaults: bool = True,
    **field_types: Any,
) -> type[Struct]:
    """Return a struct like `event_type`, without `omitted_fields` and with other `field_types`."""
    definitions: list[Any] = [
        (
            info.name,
            field_types.get(info.name, info.type),
            info.default
            if info.default_factory is NODEFAULT
            else field(default_factory=info.default_factory),
        )
        for info in fields(event_type)
        if info.name not in omitted_fields
    ]
    tag = get_tag(event_type)
    return defstruct(tag, definitions, tag=tag, omit_defaults=omit_defaults, gc=False)


# A redacted type also decodes the stored event of the same tag.
_PARTIAL_TYPES: dict[type[events.Event], type[Struct]] = {
    events.Joined: _create_partial_type(RedactedJoined, ["sheet", "dice", "at"]),
    events.Attacked: _create_partial_type(events.Attacked, ["modifiers"]),
    events.Rolled: _create_partial_type(events.Rolled, ["draw"], total=int | None, modifiers=Raw),
    # An omitted 0 would load as NULL, which means a withheld amount.
    events.Damaged: _create_partial_type(RedactedDamaged, ["changes"], omit_defaults=False),
    events.Healed: _create_partial_type(RedactedHealed),
    events.StatChanged: _create_partial_type(events.StatChanged, ["stat", "value", "was", "cause"]),
    events.Moved: _create_partial_type(events.Moved, events.Moved.__struct_fields__),
}


def key_by_decoded_type[T](values: dict[type[events.Event], T]) -> dict[type[Struct], T]:
    return {_PARTIAL_TYPES.get(cls, cls): value for cls, value in values.items()}


EVENT_TABLES = key_by_decoded_type(
    {
        events.Joined: "joins",
        events.Intended: "intentions",
        events.Acted: "intentions",
        events.Attacked: "attacks",
        events.Rolled: "rolls",
        events.Damaged: "damage",
        events.Healed: "healing",
        events.Defeated: "defeats",
    }
)

type Rows = dict[str, list[Struct]]
"""Rows, by the name of their table."""


class LoadRow(Struct, gc=False):
    """`error` says why the fight has no other rows."""

    fight_id: int
    name: str
    error: str | None = None


class SourceRow(Struct, gc=False):
    """What a fight's rows were built from. No redacted viewer may read it.

    `checksum` is None if loading failed. The fields from `masked_name` on are for redacted tables.
    """

    fight_id: int
    stored_id: int
    checksum: int | None = None
    first_step_checksum: int | None = None
    is_fork: bool = False
    masked_name: str | None = None
    rules: str | None = None
    ruleset_fingerprint: str | None = None
    players: list[str] = []


class EventRow(Struct, omit_defaults=True, gc=False):
    """`assigned` marks the events of a `set` step, which are not damage or healing."""

    fight_id: int
    round: int
    step: int
    seq: int
    live: bool
    event: events.Event
    assigned: bool = False


class StepRow(Struct, omit_defaults=True, gc=False):
    """`event_rounds` has each event's round, in a step during which a round starts."""

    fight_id: int
    round: int
    step: int
    live: bool
    time: datetime
    command: str
    body: Raw
    amended_in: int | None = None
    event_rounds: list[int] | None = None


class FightRow(Struct, gc=False):
    fight_id: int
    name: str
    what_if: bool
    forked_from: str | None
    started: datetime
    last_played: datetime
    steps: int
    rules: str | None = None
    rounds: int = 0
    ended: bool = False
    winner: str | None = None
    ended_step: int | None = None


class CombatantRow(Struct, gc=False):
    fight_id: int
    who: str
    character: str
    side: str
    group: str | None
    joined_round: int
    hp: int | None
    max_hp: int | None
    defeated: bool
    hidden: bool
    player: str | None
    health: str | None
    removed: bool = False


class RoundRow(Struct, gc=False):
    fight_id: int
    round: int
    step: int
    played: bool = False


class ParticipationRow(Struct, gc=False):
    fight_id: int
    round: int
    who: str
    dealt: int


class ConditionRow(Struct, gc=False):
    fight_id: int
    round: int
    step: int
    who: str
    condition: str
    cause: str
    until_round: int | None = None
    until_step: int | None = None
