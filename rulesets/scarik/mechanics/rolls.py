"""The d20 roll against a skill, trait or passion. Modifiers change the skill, never the die."""

from typing import Literal

from msgspec import Struct

from ....events.vocabulary import Checked, Modifiers
from ...outcomes import filter_nonzero_modifiers
from ...table import Table, stage
from ..conditions import DISHEARTENED, INSPIRED
from ..sheet import HORSEMANSHIP, VALOROUS, get_weapon_skill
from ..state import ScarikCombatant, ScarikState, get_inspiration_bonus

type Grade = Literal["critical", "success", "failure", "fumble"]

PASSING_GRADES = ("critical", "success")


class CheckResult(Struct, frozen=True, gc=False):
    """Of two results the higher `score` wins. It is 20 for a critical and 0 for any failure."""

    face: int
    grade: Grade
    score: int = 0


def roll_check(
    table: Table[ScarikState], who: str, purpose: str, modifiers: Modifiers
) -> CheckResult:
    """Roll a d20 against the sum of `modifiers`."""
    skill = sum(modifiers.values())
    result = _evaluate_face(table.roll(who, purpose, "1d20").total, skill)
    score_note = f" counting as {result.score}" if result.face < result.score < 20 else ""
    verdict = f"a {result.grade}{score_note} against {skill}"
    table.emit(
        Checked(who, purpose, result.score > 0, verdict, filter_nonzero_modifiers(modifiers))
    )
    return result


@stage
def roll_grade(table: Table[ScarikState], who: str, purpose: str, modifiers: Modifiers) -> Grade:
    """Roll an unopposed check. Returning only the grade lets `odds` merge the faces."""
    return roll_check(table, who, purpose, modifiers).grade


def itemize_skill(
    combatant: ScarikCombatant, name: str, value: int, *, is_weapon: bool = False
) -> Modifiers:
    """Return the skill or trait `name`, followed by its passion modifiers."""
    modifiers = {name: value}
    if bonus := get_inspiration_bonus(combatant):
        inspiration = combatant.inspiration
        skills, traits = (inspiration.skills, inspiration.traits) if inspiration else ((), ())
        if name == VALOROUS or name in traits or name in skills or (is_weapon and not skills):
            modifiers[INSPIRED] = bonus
    if DISHEARTENED in combatant.conditions:
        modifiers[DISHEARTENED] = -5
    return modifiers


def itemize_weapon_skill(combatant: ScarikCombatant, name: str) -> Modifiers:
    return itemize_skill(combatant, name, get_weapon_skill(combatant.sheet, name), is_weapon=True)


def itemize_dex_or_horsemanship(combatant: ScarikCombatant, *, mounted: bool) -> Modifiers:
    if mounted:
        return itemize_skill(combatant, HORSEMANSHIP, combatant.sheet.skills[HORSEMANSHIP])
    return itemize_skill(combatant, "dex", combatant.sheet.dex)


def _evaluate_face(face: int, skill: int) -> CheckResult:
    score = face + max(0, skill - 20)
    if face == skill or (skill > 20 and score >= 20):
        return CheckResult(face, "critical", 20)
    if face < skill:
        return CheckResult(face, "success", score)
    return CheckResult(face, "fumble" if face == 20 else "failure")
