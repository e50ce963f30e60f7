"""A technique as an action: cost, checks, the roll to hit, the defender's reaction, damage."""

from functools import lru_cache
from typing import Annotated, Any

from ....common.name_matching import format_list
from ....events.vocabulary import Attacked, Checked, Modifiers, Remarked
from ...actions import Action, Intention, Slug, Who, about, check_opponent
from ...outcomes import filter_nonzero_modifiers, inflict_damage
from ...parts.declared_rounds import FORGO, HOLD, HOLD_ACTION, list_known_foes
from ...table import Table, fold_in_stages, stage
from ..data import index_techniques
from ..mechanics.modifiers import get_damage_modifiers, get_to_hit_modifiers, itemize_armour_class
from ..mechanics.reactions import resolve_reaction
from ..mechanics.requirements import attempt_move, find_unmet_requirement
from ..sheet import Check, SpherusState, Technique, get_skill_level, has_required_skill


class TechniqueParameters(Intention, frozen=True, kw_only=True):
    target: Who
    skill: Annotated[Slug | None, about("whose version, if two skills teach it", player=True)] = (
        None
    )
    bonus: Annotated[int, about("added to hit")] = 0
    damage_bonus: Annotated[int, about("added to damage")] = 0
    check_bonus: Annotated[int, about("added to the stat of each check")] = 0
    initiative_bonus: Annotated[int, about("taken off initiative, so the actor is sooner")] = 0
    reaction_bonus: Annotated[int, about("added to the target's block, or to its checks")] = 0


@lru_cache(maxsize=32)
def create_actions(custom_techniques: tuple[Technique, ...]) -> dict[str, Action[Any]]:
    versions_by_name = index_techniques(custom_techniques)
    actions = {name: _create_action(versions) for name, versions in versions_by_name.items()}
    return actions | {HOLD: HOLD_ACTION}


def select_technique(state: SpherusState, intention: TechniqueParameters) -> Technique:
    """Return the version of `intention.skill` if there is one, or else of the best skill."""
    versions = index_techniques(state.settings.technique)[intention.action]
    if len(versions) == 1:
        return versions[0]
    sheet = state[intention.actor].sheet
    return max(
        versions,
        key=lambda version: (
            version.skill == intention.skill,
            has_required_skill(sheet, version),
            get_skill_level(sheet, version.skill),
        ),
    )


def validate_technique(state: SpherusState, intention: TechniqueParameters) -> None:
    check_opponent(state, intention, intention.target)
    technique = select_technique(state, intention)
    if intention.skill not in (None, technique.skill):
        skills = [t.skill for t in index_techniques(state.settings.technique)[intention.action]]
        reason = f"it belongs to {format_list(skills, 'or')}, not to {intention.skill}"
        raise intention.refusal(reason, "invalid_value", key="skill", options=skills)
    if unmet := find_unmet_requirement(state[intention.actor].sheet, technique):
        raise intention.refusal(unmet.reason, unmet.code, **unmet.parameters)


def resolve_technique(table: Table[SpherusState], intention: TechniqueParameters) -> None:
    technique = select_technique(table.state, intention)
    if attempt_move(table, intention.actor, technique, intention.check_bonus):
        indexes = range(technique.attacks)
        fold_in_stages(table, _resolve_next_attack, indexes, intention.target, intention, technique)


def _resolve_next_attack(
    table: Table[SpherusState],
    target: str | None,
    _index: int,
    intention: TechniqueParameters,
    technique: Technique,
) -> str | None:
    """Attack `target` or its replacement, and return whom. None means that the rest is forgone."""
    if target is None:
        return None
    if table.state[target].defeated:
        names = [foe.name for foe in list_known_foes(table.state, intention.actor)]
        target = table.choose(intention.actor, "new target", [*names, FORGO])
        if target not in names:
            table.emit(Remarked(intention.actor, f"forgoes the rest of {technique.name}"))
            return None
    _resolve_attack(table, intention, technique, target)
    return target


@stage
def _resolve_attack(
    table: Table[SpherusState], intention: TechniqueParameters, technique: Technique, target: str
) -> None:
    actor, sheet = intention.actor, table.state[intention.actor].sheet
    modifiers = get_to_hit_modifiers(sheet, technique) | {"situation": intention.bonus}
    target_sheet = table.state[target].sheet
    armour_terms = filter_nonzero_modifiers(itemize_armour_class(target_sheet, technique.style))
    armour_class = sum(armour_terms.values())

    if not _roll_to_hit(table, actor, technique, modifiers, armour_class):
        table.emit(Attacked(actor, target, technique.name, "miss", armour_class, armour_terms))
        return
    changes = resolve_reaction(table, actor, target, technique, modifiers, intention.reaction_bonus)
    outcome = "blocked" if changes is None else "hit"
    table.emit(Attacked(actor, target, technique.name, outcome, armour_class, armour_terms))
    if changes is not None:
        modifiers = get_damage_modifiers(sheet, technique) | {"situation": intention.damage_bonus}
        rolled = table.roll(actor, "damage", technique.damage, modifiers).total
        inflict_damage(table, actor, target, technique.name, rolled, changes)


@stage
def _roll_to_hit(
    table: Table[SpherusState],
    actor: str,
    technique: Technique,
    modifiers: Modifiers,
    armour_class: int,
) -> bool:
    reached_ac = table.roll(actor, "to hit", "1d100", modifiers).total - technique.to_hit
    passed = reached_ac >= armour_class
    table.emit(Checked(actor, "to hit", passed, f"hits AC {reached_ac}"))
    return passed


def _create_action(versions: list[Technique]) -> Action[Any]:
    options = {"skill": [version.skill for version in versions]} if len(versions) > 1 else {}
    return Action(
        TechniqueParameters,
        resolve_technique,
        validate_technique,
        help="; or ".join(map(_format_technique, versions)),
        list_options=lambda _state, _actor: options,
    )


def _format_technique(technique: Technique) -> str:
    cost = f", {technique.psi} psi" if technique.psi else ""
    checks = "".join(f", check {_format_check(check)}" for check in technique.checks)
    bonus = {0: ", no skill bonus", 1: ""}.get(
        technique.skill_bonus, f", skill bonus x{technique.skill_bonus}"
    )
    return (
        f"{technique.skill} {technique.needs}: to-hit {technique.to_hit},"
        f" {technique.damage}, speed {technique.speed}{cost}{checks}{bonus}"
    )


def _format_check(check: Check) -> str:
    multiplier = f" x{check.times}" if check.times != 1 else ""
    return f"{check.stat}{multiplier}" + (f" {check.plus:+}" if check.plus else "")
