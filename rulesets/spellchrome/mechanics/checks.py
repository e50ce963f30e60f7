"""Saving throws and skill tests."""

from collections.abc import Iterable

from ....events.vocabulary import Checked, Modifiers, Remarked, Rolled
from ...outcomes import change_stat
from ...table import stage
from ..sheet import Skill, SpellchromeSheet
from ..state import SpellchromeTable

D20 = "1d20"


def get_skill_modifiers(sheet: SpellchromeSheet, skill: Skill) -> Modifiers:
    """Return the trained bonus, or else Dexterity, which is the key ability of every `Skill`."""
    if skill in sheet.skills:
        return {skill.replace("-", " "): sheet.skills[skill]}
    return {"dexterity": sheet.dexterity_modifier}


def is_successful_roll(roll: Rolled, target_number: int) -> bool:
    """On an attack or a save, a natural 20 always succeeds and a natural 1 always fails."""
    natural = roll.natural
    return natural == 20 or (natural != 1 and roll.total >= target_number)


@stage
def roll_reflex_save(table: SpellchromeTable, who: str, dc: int, bonus: int) -> bool:
    modifiers = {"reflex": table.state[who].sheet.reflex, "situation": bonus}
    roll = table.roll(who, "reflex save", D20, modifiers)
    return _record_dc_check(table, who, "reflex save", dc, passed=is_successful_roll(roll, dc))


@stage
def roll_skill_test(
    table: SpellchromeTable, who: str, skill: Skill, *, purpose: str, dc: int, bonus: int
) -> bool:
    modifiers = get_skill_modifiers(table.state[who].sheet, skill) | {"situation": bonus}
    total = offer_skill_point(table, who, table.roll(who, purpose, D20, modifiers).total, [dc])
    return _record_dc_check(table, who, purpose, dc, passed=total >= dc)


def offer_skill_point(
    table: SpellchromeTable, who: str, total: int, thresholds: Iterable[int]
) -> int:
    """Offer a skill point if it would raise `total` to one of `thresholds`. Return the result."""
    point_count, bonus = table.state[who].sheet.skill_points, table.state.settings.skill_point
    is_useful = point_count and any(total < threshold <= total + bonus for threshold in thresholds)
    if not (is_useful and table.confirm(who, "spend a skill point")):
        return total
    change_stat(table, who, "skill_points", point_count - 1, "spent")
    table.emit(Remarked(who, f"makes it {total} + {bonus} skill point = {total + bonus}"))
    return total + bonus


def _record_dc_check(
    table: SpellchromeTable, who: str, purpose: str, dc: int, *, passed: bool
) -> bool:
    table.emit(Checked(who, purpose, passed, f"{'passes' if passed else 'fails'} DC {dc}"))
    return passed
