"""The free-form action: any word, with an optional target, damage, healing and outcome."""

from typing import Annotated, Literal

from ....common.errors import Refused
from ....common.limits import validate_name
from ....common.name_matching import find_exact_match
from ....events.vocabulary import Attacked
from ...actions import Action, DiceText, Intention, Slug, WhoOrGroup, about, get_parameter_fields
from ...contract import DEAD
from ...introspection import reject_misspellings, to_slug
from ...outcomes import inflict_damage, roll_amount, validate_amount
from ...table import Table
from ..mechanics.healing import heal_target
from ..state import TrackerState

# As details these keys would change no hit points, which is never the intent.
_MISSPELLINGS = {
    "dmg": "damage",
    "dam": "damage",
    "healing": "heal",
    "heals": "heal",
    "heel": "heal",
}


class FreeFormParameters(Intention, frozen=True):
    target: Annotated[WhoOrGroup | None, about("a combatant, several, a group or a side")] = None
    damage: Annotated[
        DiceText | None, about("rolled once, and dealt to each target", player=True)
    ] = None
    heal: Annotated[
        DiceText | None, about("for each target; with damage, for the actor", player=True)
    ] = None
    outcome: Annotated[
        Literal["hit", "critical", "miss", "fumble"] | None,
        about("counts it as an attack", player=True),
    ] = None
    details: Annotated[dict[Slug, str], about("any other key=value, kept in the record")] = {}


def parse_action_word(state: TrackerState, text: str) -> str:
    """Accept any word but a name, a number or a parameter, which mean that it was omitted."""
    word = to_slug(validate_name(text, "the action"))
    names = (name for c in state.combatants.values() for name in (c.name, c.group or c.name))
    if "=" in word or not any(map(str.isalpha, word)) or find_exact_match(word, names):
        message = f"'{text}' is not an action; give a word for what is done, such as attack"
        raise Refused(message, "missing_action", text=text)
    return word


def validate_free_form(state: TrackerState, intention: FreeFormParameters) -> None:
    reject_misspellings(intention.details, get_parameter_fields(FreeFormParameters), "detail")
    for key in intention.details:
        if suggestion := _MISSPELLINGS.get(key):
            message = f"the detail '{key}' would do nothing; did you mean {suggestion}?"
            raise Refused(message, "misspelt_name", name=key, suggestion=suggestion)
    if intention.target is None:
        if intention.damage or intention.outcome:
            subject = "damage" if intention.damage else "an outcome"
            raise intention.refusal(f"{subject} needs a target", "missing_target")
    elif not state.get_members(intention.target):
        reason = f"{intention.target} is not in the fight"
        raise intention.refusal(reason, "not_in_fight", name=intention.target)
    for purpose, amount in (("damage", intention.damage), ("healing", intention.heal)):
        if amount:
            validate_amount(purpose, amount)


def resolve_free_form(table: Table[TrackerState], intention: FreeFormParameters) -> None:
    """Or any other word: fireball, dodge, death-save."""
    actor = intention.actor
    targets = table.state.get_members(intention.target or actor)
    if intention.damage or intention.outcome:
        # An attack on a group skips its defeated members, unless all are defeated.
        active = [who for who in targets if not table.state[who].defeated]
        _attack_targets(table, intention, active or targets)
    if intention.heal:
        amount = roll_amount(table, actor, "healing", intention.heal)
        living = [who for who in targets if DEAD not in table.state[who].conditions]
        for target in [actor] if intention.damage else living or targets:
            heal_target(table, actor, target, intention.action, amount)


FREE_FORM_ACTION = Action(FreeFormParameters, resolve_free_form, validate_free_form)


def _attack_targets(
    table: Table[TrackerState], intention: FreeFormParameters, targets: list[str]
) -> None:
    actor, damage = intention.actor, intention.damage
    amount = roll_amount(table, actor, "damage", damage) if damage else None
    for target in targets:
        if intention.outcome:
            table.emit(Attacked(actor, target, intention.action, intention.outcome))
        if amount is not None:
            inflict_damage(table, actor, target, intention.action, amount)
