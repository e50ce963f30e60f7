"""The stat block, and the settings, techniques and reactions that a roster defines."""

from typing import Annotated, Literal

from msgspec import Meta

from ..actions import DiceText, NonNegativeInt, Positive, Slug, about
from ..state import Combatant, Record, State

type Style = Literal["melee", "psi", "gun"]
type Ability = Literal["strength", "dexterity", "agility", "health", "willpower", "intelligence"]

DEFENSE = "defense"
PSI = "psi"


class Check(Record, frozen=True):
    """Passed by rolling 1d100 below `times` the stat, `plus` a number."""

    stat: Ability
    times: int = 1
    plus: int = 0


class Move(Record, frozen=True, kw_only=True):
    """The base of techniques and reactions: the skill requirement, the cost and the checks."""

    name: Slug
    skill: Slug
    needs: NonNegativeInt = 1
    psi: NonNegativeInt = 0
    checks: tuple[Check, ...] = ()


class Technique(Move, frozen=True, kw_only=True):
    to_hit: int
    damage: DiceText
    speed: int
    style: Style = "melee"
    attacks: Annotated[int, Meta(ge=1, le=100)] = 1
    skill_bonus: NonNegativeInt = 1
    ammunition: Slug | None = None
    shots: Positive | None = None


class Reaction(Move, frozen=True, kw_only=True):
    """Escapes a hit altogether or, with `absorbs`, takes that much off its damage."""

    against: tuple[Style, ...] = ("melee", "psi", "gun")
    absorbs: DiceText | None = None


class Sheet(Record, frozen=True, kw_only=True):
    strength: NonNegativeInt
    dexterity: NonNegativeInt
    agility: NonNegativeInt
    health: NonNegativeInt
    willpower: NonNegativeInt
    intelligence: NonNegativeInt
    level: Positive = 1
    hp: Annotated[Positive | None, about("hit points; give this or base_hp")] = None
    psi: Annotated[
        NonNegativeInt | None, about("psipoints left; psi users give this or base_psi")
    ] = None
    base_hp: Annotated[Positive | None, about("hit points before the bonus for Health")] = None
    base_psi: Annotated[
        NonNegativeInt | None, about("psipoints before the bonus for Willpower")
    ] = None
    armour: Annotated[NonNegativeInt, about("armour class from worn armour, which psi ignores")] = 0
    skills: Annotated[
        dict[Slug, NonNegativeInt], about("street-brawl, art, psi, defense or any other")
    ] = {}
    ammunition: Annotated[dict[Slug, NonNegativeInt], about("shots left, by kind")] = {}


class Settings(Record, frozen=True):
    teleport_psi: Annotated[NonNegativeInt, about("the cost of a teleport")] = 10
    teleport_check: Annotated[int, about("added to Willpower for a teleport's check")] = 50
    teleport_needs: Annotated[NonNegativeInt, about("the psi skill that a teleport needs")] = 1
    technique: Annotated[tuple[Technique, ...], about("the roster's own techniques")] = ()
    reaction: Annotated[tuple[Reaction, ...], about("the roster's own reactions")] = ()


type SpherusState = State[Combatant[Sheet], Settings]


def get_skill_level(sheet: Sheet, name: str) -> int:
    return sheet.skills.get(name, 0)


def has_required_skill(sheet: Sheet, move: Move) -> bool:
    return get_skill_level(sheet, move.skill) >= move.needs
