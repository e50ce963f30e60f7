"""The events of S&S. Their tags and field names are the stored format."""

from typing import Literal

from msgspec import Struct

from ...events.vocabulary import GameEvent, Square

type AttackKind = Literal["attack", "trip", "push-back", "knock-down"]


class AttackSpec(Struct, frozen=True, omit_defaults=True, gc=False):
    """How one attack is used, with the game master's bonuses. Empty `weapons` means the main one.

    `resist_bonus` is added to the target's save or opposed roll.
    """

    kind: AttackKind = "attack"
    weapons: tuple[str, ...] = ()
    bonus: int = 0
    damage_bonus: int = 0
    defence_bonus: int = 0
    resist_bonus: int = 0


DEFAULT_ATTACK = AttackSpec()


class ChargeBegun(GameEvent, frozen=True, tag="sns_charge_begun"):
    """`feet` is the distance to run, for a charge without positions.

    `run_up` is the length in feet of the charge that this one continues.
    """

    who: str
    target: str | None = None
    to: Square | None = None
    feet: int | None = None
    blow: AttackSpec = DEFAULT_ATTACK
    back: bool = False
    run_up: int = 0


class ChargeEnded(GameEvent, frozen=True, tag="sns_charge_ended"):
    """`struck` means that the charge's one attack follows."""

    public_fields = ("who", "feet", "cause", "struck")

    who: str
    feet: int
    cause: str
    struck: bool = False

    def tell(self) -> str:
        return f"{self.who}'s charge ends after {self.feet} feet ({self.cause})"


class WeaponBraced(GameEvent, frozen=True, tag="sns_weapon_braced"):
    """`blow` is the attack that meets a charger while `who` is braced."""

    who: str
    blow: AttackSpec


class AttackSpent(GameEvent, frozen=True, tag="sns_attack_spent"):
    who: str


class StoodUp(GameEvent, frozen=True, tag="sns_stood_up"):
    """Standing up has used this segment."""

    who: str


class DiagonalsCounted(GameEvent, frozen=True, tag="sns_diagonals_counted"):
    """After an `odd` number of diagonal steps, the next one costs double."""

    who: str
    odd: bool


class Engaged(GameEvent, frozen=True, tag="sns_engaged"):
    """`who` has attacked `foe`, and at least one of them has no position."""

    who: str
    foe: str
