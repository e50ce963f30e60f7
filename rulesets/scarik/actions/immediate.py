"""The actions that resolve when they are declared: `inspire`, `test` and `surrender`."""

from collections.abc import Collection
from typing import Annotated

from ....common.name_matching import format_list
from ....events.vocabulary import Checked
from ...actions import Intention, Slug, about
from ...outcomes import defeat_combatant, gain_condition
from ...table import Table
from ..conditions import DISHEARTENED, INSPIRED, MADDENED, RESOLUTE
from ..data import index_weapons
from ..events import Inspired
from ..mechanics.morale import apply_surrender, force_surrender_check, is_subject_to_surrender
from ..mechanics.rolls import itemize_skill, roll_check
from ..sheet import VALOROUS
from ..state import INSPIRATION_BONUS, ScarikState


class InspireParameters(Intention, frozen=True, kw_only=True):
    passion: Annotated[Slug | None, about("default: the highest", player=True)] = None
    skills: Annotated[tuple[Slug, ...], about("the linked skills; default: all weapons")] = ()
    traits: Annotated[tuple[Slug, ...], about("traits it adds to, besides Valorous")] = ()
    bonus: Annotated[int, about("added to the passion")] = 0


class SkillTestParameters(Intention, frozen=True, kw_only=True):
    of: Annotated[Slug, about("the skill or trait")]
    bonus: Annotated[int, about("added to the skill or trait")] = 0
    surrender: Annotated[bool, about("an enemy's Valorous roll is a surrender check")] = True


def list_passion_options(state: ScarikState, who: str) -> dict[str, list[str]]:
    return {"passion": list(state[who].sheet.passions)}


def validate_inspire(state: ScarikState, inspire: InspireParameters) -> None:
    actor = state[inspire.actor]
    if not actor.sheet.passions:
        raise inspire.refusal("they have no passions", "no_passions")
    for condition in (INSPIRED, DISHEARTENED):
        if condition in actor.conditions:
            reason = f"they are {condition} already"
            raise inspire.refusal(reason, "passion_already_rolled", condition=condition)
    if inspire.passion is not None:
        _validate_stat_name(inspire, inspire.passion, actor.sheet.passions, "passion")
    for skill in inspire.skills:
        _validate_stat_name(inspire, skill, actor.sheet.skills, "skill")
    for trait in inspire.traits:
        _validate_stat_name(inspire, trait, actor.sheet.traits, "trait")


def resolve_inspire(table: Table[ScarikState], inspire: InspireParameters) -> None:
    """Roll a passion, at once: +10 on a success, +20 on a critical, -5 on a failure."""
    who = inspire.actor
    passions = table.state[who].sheet.passions
    passion = inspire.passion or max(passions, key=passions.__getitem__)
    modifiers = {passion: passions[passion], "situation": inspire.bonus}
    grade = roll_check(table, who, "passion", modifiers).grade
    if grade == "fumble":
        defeat_combatant(table, who, MADDENED, passion, None)
    elif grade == "failure":
        gain_condition(table, who, DISHEARTENED, passion)
    else:
        gain_condition(table, who, INSPIRED, passion)
        bonus = 2 * INSPIRATION_BONUS if grade == "critical" else INSPIRATION_BONUS
        table.emit(Inspired(who, bonus, inspire.skills, inspire.traits))


def list_skill_test_options(state: ScarikState, who: str) -> dict[str, list[str]]:
    sheet = state[who].sheet
    return {"of": list(sheet.skills | sheet.traits)}


def validate_skill_test(state: ScarikState, test: SkillTestParameters) -> None:
    sheet = state[test.actor].sheet
    _validate_stat_name(test, test.of, sheet.skills | sheet.traits, "skill or trait")


def resolve_skill_test(table: Table[ScarikState], test: SkillTestParameters) -> None:
    """Roll any skill or trait, at once. An enemy's Valorous roll is a surrender check."""
    actor, name = table.state[test.actor], test.of
    if name == VALOROUS and RESOLUTE in actor.conditions:
        table.emit(Checked(test.actor, name, True, "an automatic success, being resolute"))
        return
    purpose = name
    if name == VALOROUS and is_subject_to_surrender(actor) and not table.state.over:
        if test.surrender:
            force_surrender_check(table, test.actor, test.bonus)
            return
        # A distinct purpose, so that this roll does not set `near_death_checked`.
        purpose = f"{VALOROUS} test"
    value = (actor.sheet.skills | actor.sheet.traits)[name]
    is_weapon = name in index_weapons(table.state.settings.weapon)
    modifiers = itemize_skill(actor, name, value, is_weapon=is_weapon)
    roll_check(table, test.actor, purpose, modifiers | {"situation": test.bonus})


def resolve_surrender(table: Table[ScarikState], surrender: Intention) -> None:
    """Give up the fight, at once."""
    apply_surrender(table, surrender.actor, "by choice", None)


def _validate_stat_name(
    intention: Intention, name: str, valid_names: Collection[str], stat_type: str
) -> None:
    if name not in valid_names:
        hint = f"; choose {format_list(list(valid_names), 'or')}" if valid_names else ""
        reason = f"they have no {stat_type} '{name}'{hint}"
        raise intention.refusal(reason, "unknown_name", name=name, kind=stat_type)
