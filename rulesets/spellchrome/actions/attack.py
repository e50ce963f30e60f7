"""The attack and the full attack, with one weapon or two."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from ....common.errors import Refused
from ....events.vocabulary import Modifiers, Remarked
from ...actions import Slug, Who, about
from ...parts.battlefield import (
    can_touch,
    is_in_reach,
    measure_feet,
    remove_hidden_foes,
    validate_reach,
)
from ...parts.geometry import SQUARE_FEET, is_within_reach
from ...table import fold_in_stages
from ..mechanics.action_economy import ActionParameters
from ..mechanics.attack_rolls import AttackContext, make_weapon_attack
from ..mechanics.equipment import select_weapon
from ..mechanics.opportunity import (
    Threats,
    list_engaging_foes,
    list_provoked_by_melee,
    provoke_foes,
    validate_threats,
)
from ..mechanics.stances import Defensively, apply_defensive_stance, validate_hostile_action
from ..sheet import UNARMED, Weapon, get_weapon_names
from ..state import SpellchromeState, SpellchromeTable
from .movement import StepParameters, plan_step, resolve_step

FORGO = "forgo"


class WeaponAttackParameters(ActionParameters, frozen=True, kw_only=True):
    target: Who
    weapon: Annotated[
        Slug | None, about("one in hand, or unarmed; else the first", player=True)
    ] = None
    bonus: Annotated[int, about("added to hit")] = 0
    damage_bonus: Annotated[int, about("added to damage")] = 0
    threats: Threats = ()


class AttackSequenceParameters(WeaponAttackParameters, frozen=True, kw_only=True):
    dual: Annotated[bool, about("follow with the weapon in the other hand", player=True)] = False
    moving: Annotated[bool, about("their mount or vehicle is already moving", player=True)] = False


class AttackParameters(AttackSequenceParameters, frozen=True, kw_only=True):
    defensively: Defensively = False


class FullAttackParameters(AttackSequenceParameters, frozen=True, kw_only=True):
    default_cost = "full-round"


class _AttackPhase(Struct, frozen=True, gc=False):
    """Half of one attack. An attack is two stages, so that `odds` merges branches after each.

    `index` counts all earlier attacks of the action, and `weapon_index` those with `weapon`.
    """

    name: Literal["prepare", "roll"]
    weapon: Weapon
    index: int
    weapon_index: int


class _SequenceState(Struct, frozen=True, gc=False):
    """`to_hit` is set only while an attack is prepared. `provoked_foes` are not asked again."""

    target: str
    threats: tuple[str, ...]
    provoked_foes: tuple[str, ...] = ()
    to_hit: Modifiers | None = None


def list_attack_options(state: SpellchromeState, who: str) -> Mapping[str, Sequence[str | bool]]:
    return {"weapon": [*get_weapon_names(state[who].ready_weapons), UNARMED], "dual": [False, True]}


def validate_attack(state: SpellchromeState, attack: AttackSequenceParameters) -> None:
    defensively = isinstance(attack, AttackParameters) and attack.defensively
    validate_hostile_action(state, attack, attack.target, defensively=defensively)
    validate_threats(state, attack, attack.threats)
    validate_reach(state, attack, attack.target, _select_weapons(state, attack)[0].max_distance)
    if attack.moving and not state[attack.actor].ridden_mount:
        raise attack.refusal("moving applies to a rider, and they are on foot", "not_mounted")


def resolve_attack(table: SpellchromeTable, attack: AttackParameters) -> None:
    """Strike or shoot once, or once with each of two weapons."""
    apply_defensive_stance(table, attack, attack.defensively)
    _resolve_sequence(table, attack, attacks_per_weapon=1)


def resolve_full_attack(table: SpellchromeTable, attack: FullAttackParameters) -> None:
    """Make every attack that base attack gives, each 5 lower than the last (a full round)."""
    first_weapon = _select_weapons(table.state, attack)[0]
    attack_count = table.state[attack.actor].sheet.count_full_attacks(first_weapon)
    _resolve_sequence(table, attack, attacks_per_weapon=attack_count)


def _select_weapons(state: SpellchromeState, attack: AttackSequenceParameters) -> list[Weapon]:
    """Return the one or two weapons of `attack`, in the order of use."""
    weapons = state[attack.actor].ready_weapons
    first_weapon = select_weapon(attack, attack.weapon, [*weapons, state.unarmed_weapon], "ready")
    if not attack.dual:
        return [first_weapon]
    if len(weapons) < 2 or first_weapon not in weapons:
        raise attack.refusal("dual needs a weapon in each hand", "two_weapons_required")
    return weapons if weapons[0] == first_weapon else weapons[::-1]


def _resolve_sequence(
    table: SpellchromeTable, attack: AttackSequenceParameters, *, attacks_per_weapon: int
) -> None:
    weapons = _select_weapons(table.state, attack)
    phases = [
        _AttackPhase(name, weapon, hand_index * attacks_per_weapon + weapon_index, weapon_index)
        for hand_index, weapon in enumerate(weapons)
        for weapon_index in range(attacks_per_weapon)
        for name in ("prepare", "roll")
    ]
    initial = _SequenceState(attack.target, attack.threats)
    has_several_attacks = len(weapons) * attacks_per_weapon > 1
    fold_in_stages(table, _resolve_phase, phases, initial, attack, has_several_attacks)


def _resolve_phase(
    table: SpellchromeTable,
    sequence: _SequenceState,
    phase: _AttackPhase,
    attack: AttackSequenceParameters,
    has_several_attacks: bool,
) -> _SequenceState:
    if phase.name == "roll":
        return _roll_prepared_attack(table, sequence, phase.weapon, attack)
    who, weapon = attack.actor, phase.weapon
    if table.state[who].defeated:
        return sequence
    target = _choose_target(table, who, weapon, sequence.target) if phase.index else attack.target
    if target is None:
        return sequence
    if has_several_attacks:
        table.emit(Remarked(who, f"attacks with the {weapon.name}"))
    return _prepare_attack(table, sequence, phase, attack, target)


def _prepare_attack(
    table: SpellchromeTable,
    sequence: _SequenceState,
    phase: _AttackPhase,
    attack: AttackSequenceParameters,
    target: str,
) -> _SequenceState:
    """Compute the penalties, and resolve the attacks of opportunity that the attack provokes."""
    state, who = table.state, attack.actor
    penalties = _get_penalties(state, attack, phase.weapon, sequence.threats)
    if phase.weapon.range:
        foes = list_engaging_foes(state, who, sequence.threats) if "engaged" in penalties else []
    else:
        foes = list_provoked_by_melee(state, who, target)
    new_foes = [foe for foe in foes if foe not in sequence.provoked_foes]
    if not provoke_foes(table, who, new_foes):
        return sequence
    to_hit = {"later attack": -5 * phase.weapon_index, **penalties, "situation": attack.bonus}
    return _SequenceState(target, sequence.threats, (*sequence.provoked_foes, *new_foes), to_hit)


def _roll_prepared_attack(
    table: SpellchromeTable,
    sequence: _SequenceState,
    weapon: Weapon,
    attack: AttackSequenceParameters,
) -> _SequenceState:
    if sequence.to_hit is None:
        return sequence
    who, target, threats = attack.actor, sequence.target, sequence.threats
    context = AttackContext(who, target, attack.action)
    make_weapon_attack(table, context, weapon, sequence.to_hit, {"situation": attack.damage_bonus})
    if target not in threats and _implies_engagement(table.state, who, target, weapon):
        threats = (*threats, target)
    return replace(sequence, threats=threats, to_hit=None)


def _implies_engagement(state: SpellchromeState, who: str, target: str, weapon: Weapon) -> bool:
    """Without positions, a melee attack implies that its target has the attacker in reach too."""
    has_no_positions = measure_feet(state, who, target) is None
    return weapon.is_melee and has_no_positions and weapon.reach <= state[target].melee_reach


def _get_penalties(
    state: SpellchromeState,
    attack: AttackSequenceParameters,
    weapon: Weapon,
    threats: Sequence[str],
) -> Modifiers:
    actor = state[attack.actor]
    feats = actor.sheet.feats
    penalties: Modifiers = {}
    if attack.dual and weapon.dual_wield_feat not in feats:
        penalties["dual weapons"] = -4
    if weapon.range:
        if "guarded-ranged-attack" not in feats and list_engaging_foes(state, actor.name, threats):
            penalties["engaged"] = -4
        is_moving = attack.moving or state.turn_budget.moves
        if actor.ridden_mount and is_moving and "riding-attack" not in feats:
            penalties["on the move"] = -4
    return penalties


def _choose_target(
    table: SpellchromeTable, who: str, weapon: Weapon, previous_target: str
) -> str | None:
    """Return the target of a later attack: a visible foe in reach, or in reach after a step."""
    state = table.state
    foes = [foe.name for foe in remove_hidden_foes(state, who, previous_target).get_foes(who)]
    names = dict.fromkeys(foes if state[previous_target].defeated else [previous_target, *foes])
    names_in_reach = [name for name in names if is_in_reach(state, who, name, weapon.max_distance)]
    steps_by_option = {
        f"step to {name}": step
        for name in names
        if name not in names_in_reach and (step := _find_step_into_reach(state, who, name, weapon))
    }
    if len(names_in_reach) < 2 and not steps_by_option:
        return next(iter(names_in_reach), None)
    options = [*names_in_reach, *steps_by_option, FORGO]
    option = table.choose(who, f"target for the {weapon.name}", options)
    if (step := steps_by_option.get(option)) and step.target:
        resolve_step(table, step)
        # A hidden foe on the destination square stops the step.
        return step.target if is_in_reach(table.state, who, step.target, weapon.reach) else None
    return option if option in names_in_reach else None


def _find_step_into_reach(
    state: SpellchromeState, who: str, target: str, weapon: Weapon
) -> StepParameters | None:
    origin, target_square = state[who].at, state[target].at
    if not (weapon.is_melee and origin and target_square):
        return None
    if not is_within_reach(origin, target_square, weapon.reach + 2 * SQUARE_FEET):
        return None
    step = StepParameters(actor=who, action="step", target=target)
    try:
        route = plan_step(state, step)
    except Refused:
        return None
    return step if can_touch(state, target, route.path[-1].square, weapon.reach) else None
