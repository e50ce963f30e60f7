"""Resolves one intention against only the foes that it names, for `odds`."""

from ....common.errors import Refused
from ....events.vocabulary import Intended
from ...actions import Intention
from ...contract import Ruleset
from ...table import Table, stage
from ..state import ScarikState
from .exchange import resolve_unopposed_strike
from .exchange_phase import ExchangePhase, is_uncontrolled_attack_cancelled
from .parameters import (
    AttackParameters,
    ChargeParameters,
    DodgeParameters,
    ExchangeParameters,
    ShootParameters,
    list_named_foes,
)
from .stances import Stance, are_opposed, create_stances


def preview_exchange(
    table: Table[ScarikState], ruleset: Ruleset[ScarikState], intention: ExchangeParameters
) -> None:
    """Resolve `intention`. Each named foe uses their declaration, or else counterattacks."""
    intentions = _add_responses(table, ruleset, intention)
    if not (stances := _start_mutual_strikes(table, ruleset, intentions)):
        ExchangePhase(table, intentions, ruleset.resolve_action).resolve_exchanges(intention.actor)
        return
    first, second = stances
    is_cancelled = _strike_in_isolation(table, first, second)
    if not (is_cancelled and second.is_uncontrolled and not first.is_uncontrolled):
        _strike_in_isolation(table, second, first)


@stage
def _add_responses(
    table: Table[ScarikState], ruleset: Ruleset[ScarikState], intention: ExchangeParameters
) -> list[ExchangeParameters]:
    """Return `intention` and its foes' responses. As a stage, it runs once for all branches."""
    ruleset.validate_rule(table.state, intention)
    foe_names = list_named_foes(intention)
    if isinstance(intention, DodgeParameters) and intention.target:
        foe_names = (intention.target,)
    candidates = (_find_response(ruleset, table.state, name, intention) for name in foe_names)
    responses = [response for response in candidates if isinstance(response, ExchangeParameters)]
    attacks = [response for response in responses if intention.actor in list_named_foes(response)]
    if len(foe_names if isinstance(intention, AttackParameters) else attacks) > 1:
        raise Refused(
            "a split skill has too many outcomes to enumerate;"
            " try each foe alone, with bonus=-N for the points that go to the others",
            "too_many_outcomes",
        )
    return [intention, *responses]


def _find_response(
    ruleset: Ruleset[ScarikState], state: ScarikState, who: str, intention: ExchangeParameters
) -> Intention | None:
    """Return the first legal response of `who` to `intention`."""
    if declaration := state.intentions.get(who):
        candidates = [declaration]
    elif isinstance(intention, DodgeParameters):
        candidates = [Intended(who, "shoot", intention.actor)]
    else:
        may_charge = isinstance(intention, ChargeParameters | ShootParameters)
        actions = ["charge", "attack"] if may_charge else ["attack"]
        candidates = [Intended(who, action, intention.actor) for action in actions]
    responses = (ruleset.create_intention(state, who, candidate) for candidate in candidates)
    return next((response for response in responses if ruleset.is_allowed(state, response)), None)


@stage
def _start_mutual_strikes(
    table: Table[ScarikState], ruleset: Ruleset[ScarikState], intentions: list[ExchangeParameters]
) -> list[Stance] | None:
    """If two actors strike each other unopposed, start both and return them in striking order."""
    if len(intentions) != 2:
        return None
    stances = create_stances(table.state, intentions)
    first, second = (stances[intention.actor] for intention in intentions)
    if are_opposed(first, second) or not (first.is_striking(second) and second.is_striking(first)):
        return None
    for intention in intentions:
        ruleset.resolve_action(table, intention)
    return sorted((first, second), key=lambda stance: stance.is_uncontrolled)


@stage
def _strike_in_isolation(table: Table[ScarikState], actor: Stance, foe: Stance) -> bool:
    """Return whether the strike cancels an uncontrolled attack by `foe`, and restore the state."""
    initial_state = table.state
    is_hit = resolve_unopposed_strike(table, actor, foe)
    is_cancelled = is_uncontrolled_attack_cancelled(table.state[foe.name], hit_by_target=is_hit)
    table.state = initial_state
    return is_cancelled
