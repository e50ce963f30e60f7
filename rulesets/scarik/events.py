"""The events of this ruleset."""

from ...common.name_matching import format_count, format_list
from ...events.vocabulary import GameEvent, Modifiers


class Inspired(GameEvent, frozen=True, tag="scarik_inspired"):
    """A passion adds `bonus` to Valorous, to `traits`, and to `skills` or else all weapons."""

    who: str
    bonus: int
    skills: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()

    def tell(self) -> str:
        stat_names = [*(self.skills or ["all weapons"]), "valorous", *self.traits]
        return f"{self.who} has +{self.bonus} to {format_list(stat_names)}"


class Engaged(GameEvent, frozen=True, tag="scarik_engaged"):
    """`who` and `foe` are engaged in melee."""

    public_fields = ("who", "foe")

    who: str
    foe: str


class Disengaged(GameEvent, frozen=True, tag="scarik_disengaged"):
    """`who` is no longer engaged with any foe."""

    public_fields = ("who",)

    who: str

    def tell(self) -> str:
        return f"{self.who} is clear of the melee"


class Placed(GameEvent, frozen=True, tag="scarik_placed"):
    """`who` is now at the position `place`, which is `gap` yards from the combatant `towards`."""

    public_fields = ("who", "place", "towards", "gap")

    who: str
    place: int
    towards: str | None = None
    gap: int = 0

    def tell(self) -> str | None:
        if self.towards is None:
            return None
        if self.gap:
            return f"{self.who} is {format_count(self.gap, 'yard')} from {self.towards}"
        return f"{self.who} reaches {self.towards}"


class DamageDiceCounted(GameEvent, frozen=True, tag="scarik_damage_dice_counted"):
    """A damage roll has `count` d6s, which `parts` itemizes by source."""

    who: str
    count: int
    parts: Modifiers

    def tell(self) -> str:
        terms = " ".join(
            f"{'-' if dice < 0 else '+'} {abs(dice)}d6 {name}" for name, dice in self.parts.items()
        )
        return f"{self.who} strikes for {self.count}d6 ({terms.removeprefix('+ ')})"
