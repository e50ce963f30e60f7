"""How stances restrict each other and attacks."""

from typing import Annotated

from ...actions import Intention, about, check_opponent
from ...outcomes import gain_condition
from ..conditions import FIGHTING_DEFENSIVELY, STANCES, TOTAL_DEFENCE
from ..state import SpellchromeState, SpellchromeTable

Defensively = Annotated[bool, about("-4 on attacks and +2 AC until their next turn", player=True)]


def validate_stance(state: SpellchromeState, intention: Intention, stance: str) -> None:
    for other_stance in STANCES:
        if other_stance != stance and other_stance in state[intention.actor].conditions:
            reason = f"{stance} cannot be combined with {other_stance}"
            raise intention.refusal(reason, "conflicting_stance", stance=other_stance)


def validate_hostile_action(
    state: SpellchromeState, intention: Intention, target: str, *, defensively: bool = False
) -> None:
    """Validate the preconditions of every attack and manoeuvre."""
    check_opponent(state, intention, target)
    if TOTAL_DEFENCE in state[intention.actor].conditions:
        raise intention.refusal("total defence allows no attacks", "actor_in_total_defence")
    if defensively:
        validate_stance(state, intention, FIGHTING_DEFENSIVELY)


def apply_defensive_stance(
    table: SpellchromeTable, intention: Intention, defensively: bool
) -> None:
    if defensively:
        gain_condition(table, intention.actor, FIGHTING_DEFENSIVELY, intention.action)
