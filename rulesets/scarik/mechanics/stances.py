"""A snapshot of each combatant at the start of a round, and of whom they roll against."""

from collections.abc import Mapping, Sequence
from typing import Self

from msgspec import Struct

from ..conditions import PANICKED
from ..data import Weapon
from ..state import ScarikCombatant, ScarikState, get_mount_dice, get_weapon, measure_yards
from .gear import must_rearm, select_weapon
from .movement import get_shot_range
from .parameters import (
    MAX_FOES,
    AttackParameters,
    ChargeParameters,
    DefendParameters,
    DodgeParameters,
    EvadeParameters,
    ExchangeParameters,
    MeleeStrikeParameters,
    MeleeWeaponParameters,
    ParryParameters,
    RearmParameters,
    ShootParameters,
    StrikeParameters,
    UncontrolledAttackParameters,
    list_named_foes,
)


class Stance(Struct, gc=False, kw_only=True):
    """`mount_dice` is 0 on foot. `opponents` are the names that the combatant rolls against."""

    combatant: ScarikCombatant
    intention: ExchangeParameters | None
    weapon: Weapon
    is_rearming: bool
    mount_dice: int
    shot_range: int
    opponents: tuple[str, ...] = ()
    arrives_at_round_end: bool = False

    @property
    def name(self) -> str:
        return self.combatant.name

    @property
    def rolls_weapon(self) -> bool:
        return isinstance(self.intention, StrikeParameters | ParryParameters)

    @property
    def is_lance_charge(self) -> bool:
        return self.weapon.kind == "lance" and isinstance(self.intention, ChargeParameters)

    @property
    def is_uncontrolled(self) -> bool:
        return isinstance(self.intention, UncontrolledAttackParameters)

    @property
    def has_shield(self) -> bool:
        return self.combatant.sheet.shield and not self.weapon.two_handed

    def is_striking(self, foe: Self) -> bool:
        return isinstance(self.intention, StrikeParameters) and foe.name in self.opponents


def create_stances(
    state: ScarikState, intentions: Sequence[ExchangeParameters]
) -> dict[str, Stance]:
    """Return a stance for the actor of each intention, and for each target of a strike."""
    by_actor = {intention.actor: intention for intention in intentions}
    stances = {who: _create_stance(state, who, intention) for who, intention in by_actor.items()}
    attackers_by_target: dict[str, list[Stance]] = {}
    for strike in intentions:
        if not isinstance(strike, StrikeParameters):
            continue
        stance = stances[strike.actor]
        targets = [
            foe for foe in list_named_foes(strike) if _can_reach(state, strike, foe, by_actor)
        ]
        is_charge = isinstance(strike, ChargeParameters)
        if targets and is_charge and _takes_whole_round(state, strike, by_actor):
            stance.arrives_at_round_end = True
            continue
        stance.opponents = tuple(targets)
        for target in targets:
            attackers_by_target.setdefault(target, []).append(stance)
    for who, attackers in attackers_by_target.items():
        if who not in stances:
            stances[who] = _create_stance(state, who, None)
        elif not isinstance(stances[who].intention, StrikeParameters):
            stances[who].opponents = _select_opponents(stances[who], attackers)
    return stances


def are_opposed(first: Stance, second: Stance) -> bool:
    """Return whether the two make an opposed roll."""
    if second.name not in first.opponents or first.name not in second.opponents:
        return False
    intention_types = (type(first.intention), type(second.intention))
    if ShootParameters in intention_types:
        return DodgeParameters in intention_types or ChargeParameters in intention_types
    return UncontrolledAttackParameters not in intention_types


def _create_stance(state: ScarikState, who: str, intention: ExchangeParameters | None) -> Stance:
    combatant = state[who]
    if isinstance(intention, MeleeWeaponParameters):
        weapon = select_weapon(state, intention)
    else:
        weapon = get_weapon(state, combatant.sheet.weapon)
    is_shot = isinstance(intention, ShootParameters)
    return Stance(
        combatant=combatant,
        intention=intention,
        weapon=weapon,
        is_rearming=must_rearm(combatant, weapon),
        mount_dice=get_mount_dice(state, combatant),
        shot_range=get_shot_range(state, intention) if is_shot else 0,
    )


def _can_reach(
    state: ScarikState,
    strike: StrikeParameters,
    target: str,
    intentions: Mapping[str, ExchangeParameters],
) -> bool:
    response = intentions.get(target)
    if isinstance(strike, ChargeParameters):
        # The `yards` parameter of a shot overrides the two positions.
        if isinstance(response, ShootParameters) and response.target == strike.actor:
            return get_shot_range(state, response) <= state.settings.ride
        return True
    if isinstance(strike, ShootParameters) or not measure_yards(state[strike.actor], state[target]):
        return True
    return isinstance(response, ChargeParameters) and response.target == strike.actor


def _takes_whole_round(
    state: ScarikState, charge: StrikeParameters, intentions: Mapping[str, ExchangeParameters]
) -> bool:
    """Return whether the target gets this round to act before the charge strikes."""
    target, response = state[charge.target], intentions.get(charge.target)
    yards = measure_yards(state[charge.actor], target)
    if isinstance(response, ShootParameters) and response.target == charge.actor:
        return get_shot_range(state, response) >= state.settings.ride
    if isinstance(response, RearmParameters) and get_weapon(state, target.sheet.weapon).is_missile:
        return yards > 0
    return yards >= state.settings.ride and not _meets_charge(state, charge, response)


def _meets_charge(
    state: ScarikState, charge: StrikeParameters, response: ExchangeParameters | None
) -> bool:
    """Return whether the target of `charge` chooses melee with the rider or moves towards them."""
    if isinstance(response, MeleeStrikeParameters | DefendParameters):
        return response.target is None or charge.actor in list_named_foes(response)
    declaration = state.intentions.get(charge.target)
    if declaration is None:
        return False
    return declaration.action in ("close", "dodge") and declaration.target == charge.actor


def _select_opponents(defender: Stance, attackers: Sequence[Stance]) -> tuple[str, ...]:
    """Return the named foes, or else the first `MAX_FOES` attackers that `defender` can oppose."""
    intention = defender.intention
    if isinstance(intention, EvadeParameters) and PANICKED in defender.combatant.conditions:
        return ()
    if intention and (named_foes := list_named_foes(intention)):
        return named_foes
    if defender.rolls_weapon and defender.weapon.is_missile:
        return ()
    is_dodge = isinstance(intention, DodgeParameters)
    opposable_types = ShootParameters if is_dodge else (AttackParameters, ChargeParameters)
    names = [stance.name for stance in attackers if isinstance(stance.intention, opposable_types)]
    return tuple(names[:MAX_FOES])
