"""The parameters of the actions that are rolled in an exchange, which reads those of both sides."""

from typing import Annotated

from ...actions import Intention, NonNegativeInt, Positive, Slug, Who, about

MAX_FOES = 3

WeaponName = Annotated[Slug | None, about("a spare to draw; default: the one in hand", player=True)]
ExtraFoes = Annotated[
    tuple[Who, ...], about("up to two more foes to split the skill among", player=True)
]
SkillShares = Annotated[
    tuple[Positive, ...], about("each foe's share of the skill; default: even", player=True)
]


class ExchangeParameters(Intention, frozen=True, kw_only=True):
    """The base of every action that is rolled in an exchange."""

    bonus: Annotated[int, about("added to the skill")] = 0


class ParryParameters(ExchangeParameters, frozen=True, kw_only=True):
    """The base of the actions that roll a melee weapon and deal no damage."""

    weapon: WeaponName = None


class StrikeParameters(ExchangeParameters, frozen=True, kw_only=True):
    """The base of the actions that deal damage."""

    target: Who
    damage_bonus: Annotated[int, about("added to damage")] = 0
    axe_bonus: Annotated[int, about("added to what an axe takes off a shield")] = 0
    knockdown_bonus: Annotated[int, about("added to the target's DEX or Horsemanship")] = 0
    fall_bonus: Annotated[int, about("added to the damage of a fall from the saddle")] = 0
    consciousness_bonus: Annotated[
        int, about("added to the target's hit points to stay conscious")
    ] = 0
    valorous_bonus: Annotated[int, about("added to the target's Valorous")] = 0


class MeleeStrikeParameters(StrikeParameters, frozen=True, kw_only=True):
    weapon: WeaponName = None


class AttackParameters(MeleeStrikeParameters, frozen=True, kw_only=True):
    also: ExtraFoes = ()
    split: SkillShares = ()


class UncontrolledAttackParameters(MeleeStrikeParameters, frozen=True, kw_only=True):
    pass


class ChargeParameters(MeleeStrikeParameters, frozen=True, kw_only=True):
    pass


class ShootParameters(StrikeParameters, frozen=True, kw_only=True):
    yards: Annotated[NonNegativeInt | None, about("the range; default: from positions")] = None
    massed: Annotated[bool, about("the target is in a massed formation")] = False


class DefendParameters(ParryParameters, frozen=True, kw_only=True):
    target: Annotated[Who | None, about("the foe to face; default: the attackers")] = None
    also: ExtraFoes = ()
    split: SkillShares = ()


class RiseParameters(ParryParameters, frozen=True, kw_only=True):
    pass


class RearmParameters(ParryParameters, frozen=True, kw_only=True):
    pass


class EvadeParameters(ExchangeParameters, frozen=True, kw_only=True):
    target: Annotated[Who | None, about("the foe to evade; default: the attackers")] = None


class FleeParameters(EvadeParameters, frozen=True, kw_only=True):
    preposition = "from"


class DodgeParameters(ExchangeParameters, frozen=True, kw_only=True):
    target: Annotated[Who | None, about("the foe to move towards")] = None


MeleeWeaponParameters = MeleeStrikeParameters | ParryParameters
SplitParameters = AttackParameters | DefendParameters


def list_named_foes(intention: Intention) -> tuple[str, ...]:
    """Return the foes that `intention` explicitly strikes or opposes."""
    has_foe = isinstance(intention, StrikeParameters | DefendParameters | EvadeParameters)
    if not has_foe or intention.target is None:
        return ()
    if isinstance(intention, SplitParameters):
        return (intention.target, *intention.also)
    return (intention.target,)
