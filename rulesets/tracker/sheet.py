"""Tracker stat blocks and settings."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from ..actions import DiceText, Positive, Slug, about
from ..state import Record

INITIATIVE = "initiative"


class Sheet(Record, frozen=True):
    hp: Annotated[Positive, about("the most hit points")]
    initiative: Annotated[
        int | DiceText,
        Meta(extra={"base_dice": "1d20"}),
        about("the highest goes first; +2 is 1d20+2"),
    ]
    keeps_turn: Annotated[bool, about("still has a turn when down, as for death saves")] = False
    ac: Annotated[int | None, about("armour class, shown in `status`")] = None
    figures: Annotated[dict[Slug, int | str], about("anything else to show in `status`")] = {}
    damage: Annotated[DiceText, about("what they deal each turn in a simulation")] = "1d6"


class Settings(Record, frozen=True):
    figures: Annotated[tuple[Slug, ...], about("if given, the only figures allowed")] = ()
    ends_itself: Annotated[bool, about("over once one side is left, without `end`")] = False
    # UNSET is not serialised, so the opening event of a fight that lacks this key is reproducible.
    heals_from_negative: Annotated[
        bool | UnsetType, about("healing adds to negative hit points, instead of starting from 0")
    ] = UNSET
