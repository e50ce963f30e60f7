"""The immutable state of a fight. A ruleset subclasses these to add its own fields."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from ..events.vocabulary import DiceMode, Intended, Square


class Record(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The base of anything that a roster defines: stat blocks, settings, weapons, spells."""


class Combatant[Sheet: Record = Any](Struct, frozen=True, gc=False):
    """The `sheet` holds what outlasts the fight. A subclass's fields hold what does not.

    `player` controls the combatant. `exact` overrides the default that foes are vague.
    """

    name: str
    side: str
    sheet: Sheet
    hp: int
    max_hp: int
    dice: DiceMode
    group: str | None = None
    at: Square | None = None
    temp_hp: int = 0
    conditions: tuple[str, ...] = ()
    defeated: bool = False
    hidden: bool = False
    vague: bool = False
    exact: bool = False
    player: str | None = None


class Timer(Struct, frozen=True, gc=False):
    """A condition's expiry: the start of this round, segment and turn."""

    who: str
    condition: str
    round: int
    segment: int
    turn: str | None


class State[C: Combatant = Any, Settings: Record = Any](Struct, frozen=True, gc=False):
    """`round` is 0 until the fight begins, and `segment` is 0 in a game without segments.

    `departed` has each removed combatant as they last were. `called` means ended with `end`.
    """

    settings: Settings
    dice: DiceMode = "engine"
    combatants: dict[str, C] = {}
    round: int = 0
    segment: int = 0
    turn: str | None = None
    order: tuple[str, ...] = ()
    initiative: dict[str, int] = {}
    intentions: dict[str, Intended] = {}
    last_intentions: dict[str, Intended] = {}
    timers: tuple[Timer, ...] = ()
    departed: dict[str, C] = {}
    over: bool = False
    called: bool = False
    winner: str | None = None

    def __getitem__(self, name: str) -> C:
        return self.combatants[name]

    @property
    def in_progress(self) -> bool:
        return self.round > 0 and not self.over

    def changing(self, name: str, **changes: Any) -> Self:
        """Return this state with the given fields of one combatant changed."""
        return self.with_combatant(replace(self.combatants[name], **changes))

    def with_combatant(self, combatant: C) -> Self:
        """Return this state with `combatant` added or replaced. It is faster than `changing`."""
        combatants = self.combatants.copy()
        combatants[combatant.name] = combatant
        return replace(self, combatants=combatants)

    def create_timer(self, who: str, condition: str, rounds: int) -> Timer:
        """Return a timer that expires `rounds` rounds after the current segment and turn."""
        return Timer(who, condition, max(self.round, 1) + rounds, self.segment, self.turn)

    def get_active_combatants(self) -> list[C]:
        """Return the combatants who can still fight, in the order of joining."""
        return [combatant for combatant in self.combatants.values() if not combatant.defeated]

    def get_foes(self, name: str) -> list[C]:
        """Return the active combatants of other sides."""
        side = self.combatants[name].side
        return [foe for foe in self.combatants.values() if foe.side != side and not foe.defeated]

    def sort_foes_by_hp(self, name: str) -> list[C]:
        """Return the active foes, weakest first. Ties keep the order of joining."""
        return sorted(self.get_foes(name), key=lambda foe: foe.hp)

    def get_allies(self, name: str) -> list[C]:
        """Return the other active combatants of the same side."""
        side = self.combatants[name].side
        return [c for c in self.get_active_combatants() if c.side == side and c.name != name]

    def get_members(self, label: str) -> list[str]:
        """Expand a combatant, a group, a side, or comma-separated names, into names."""
        if label in self.combatants:
            return [label]
        members = [c.name for c in self.combatants.values() if label in (c.group, c.side)]
        names = label.split(",")
        return members or (names if all(name in self.combatants for name in names) else [])

    def get_sides(self) -> list[str]:
        return list(dict.fromkeys(combatant.side for combatant in self.combatants.values()))

    def get_active_sides(self) -> list[str]:
        """Return the sides that can still fight."""
        return list({c.side: None for c in self.combatants.values() if not c.defeated})

    def get_dice_mode(self, who: str) -> DiceMode:
        """A side rolls as its members do if they agree. Other rollers roll as the fight does."""
        if who in self.combatants:
            return self.combatants[who].dice
        modes: list[DiceMode] = [c.dice for c in self.combatants.values() if c.side == who]
        return modes[0] if modes and self.dice not in modes else self.dice
