"""The actions that raise armour class: total defence, tumble and defend another."""

from typing import Annotated

from ....events.vocabulary import Checked, Remarked
from ...actions import Who, about
from ...outcomes import gain_condition
from ...parts.battlefield import is_in_reach
from ..conditions import DEFENDING, TOTAL_DEFENCE, TUMBLING
from ..events import Tumbled, WardChanged
from ..mechanics.action_economy import ActionParameters
from ..mechanics.checks import D20, get_skill_modifiers, offer_skill_point
from ..mechanics.stances import validate_stance
from ..state import SpellchromeState, SpellchromeTable


class TumbleParameters(ActionParameters, frozen=True, kw_only=True):
    bonus: Annotated[int, about("added to the test")] = 0


class DefendAnotherParameters(ActionParameters, frozen=True, kw_only=True):
    target: Who


def validate_total_defence(state: SpellchromeState, intention: ActionParameters) -> None:
    validate_stance(state, intention, TOTAL_DEFENCE)


def resolve_total_defence(table: SpellchromeTable, intention: ActionParameters) -> None:
    """+4 AC until their next turn, with no attacks, not even of opportunity."""
    gain_condition(table, intention.actor, TOTAL_DEFENCE, "+4 AC")


def validate_tumble(state: SpellchromeState, tumble: TumbleParameters) -> None:
    if "tumble" not in state[tumble.actor].sheet.skills:
        reason = "it cannot be done untrained, and they lack the tumble skill"
        raise tumble.refusal(reason, "insufficient_skill", skill="tumble")
    validate_stance(state, tumble, TUMBLING)


def resolve_tumble(table: SpellchromeTable, tumble: TumbleParameters) -> None:
    """A test of the tumble skill raises AC until their next turn."""
    who, results = tumble.actor, table.state.settings.tumbling
    modifiers = get_skill_modifiers(table.state[who].sheet, "tumble") | {"situation": tumble.bonus}
    total = table.roll(who, "tumble", D20, modifiers).total
    total = offer_skill_point(table, who, total, [result.test for result in results])
    bonus = max([result.ac for result in results if total >= result.test], default=0)
    table.emit(Checked(who, "tumble", bonus > 0, f"+{bonus} AC" if bonus else "gains nothing"))
    if bonus:
        table.emit(Tumbled(who, bonus))
        gain_condition(table, who, TUMBLING, f"+{bonus} AC")


def validate_defend_another(state: SpellchromeState, defend: DefendAnotherParameters) -> None:
    if defend.target == defend.actor:
        reason = "it protects an ally; total-defence protects oneself"
        raise defend.refusal(reason, "target_is_actor")
    if state[defend.target].side != state[defend.actor].side:
        raise defend.refusal(f"{defend.target} is not their ally", "target_not_ally")


def resolve_defend_another(table: SpellchromeTable, defend: DefendAnotherParameters) -> None:
    """+4 AC to an ally while they are adjacent, until the protector's next turn."""
    table.emit(WardChanged(defend.actor, defend.target))
    gain_condition(table, defend.actor, DEFENDING, defend.action)
    if not is_in_reach(table.state, defend.actor, defend.target):
        table.emit(Remarked(defend.target, "gains nothing until the two are adjacent"))
