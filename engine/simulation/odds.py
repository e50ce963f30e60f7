"""The exact probabilities of one action's results, computed by running its rule."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from ...common.errors import Refused
from ...common.name_matching import find_exact_match
from ...events import vocabulary as events
from ...events.commands import Do
from ...events.dice.distribution.convolution import sum_by_outcome
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from .outcome_enumerator import OutcomeEnumerator, Tally

_FLAGS = ("hit", "miss", "critical", "fumble", "knockdown", "defeat")
# Rounding removes the error of floating-point sums, so that seven tenths is 0.7.
_round_result = partial(round, ndigits=13)


class Choice(Struct, frozen=True):
    who: str
    purpose: str
    option: str


class Odds(Struct, frozen=True, kw_only=True):
    """Probabilities from 0 to 1. `hit`, `miss`, `critical` and `fumble` mean at least one attack.

    `knockdown`, `defeat` and `damage` are the actor's effects on others. `conditions` has each
    combatant's probability of gaining each condition. `choices` has the assumed answers, and
    `left_out` is the total probability of the pruned branches.
    """

    actor: str
    action: str
    target: str | None
    hit: float
    miss: float
    critical: float
    fumble: float
    knockdown: float
    defeat: float
    mean_damage: float
    damage: dict[int, float]
    mean_damage_taken: float
    mean_healing: float
    conditions: dict[str, dict[str, float]]
    choices: tuple[Choice, ...]
    left_out: float


def compute_odds(
    ruleset: Ruleset, state: State, command: Do, preferred_options: Sequence[str] = ()
) -> Odds:
    """A choice takes one of `preferred_options` if it is offered, or else the first option."""
    if len(command.actors) != 1:
        raise Refused("odds are for one combatant at a time", "too_many_actors")
    [actor] = command.actors
    intention = ruleset.create_intention(state, actor, command)
    tally_event = partial(_tally_event, actor, ruleset.knockdown_condition)
    enumerator = OutcomeEnumerator(ruleset, state, tally_event, preferred_options)
    outcomes = enumerator.enumerate_outcomes(state, lambda t: ruleset.preview_action(t, intention))
    for text in preferred_options:
        if not find_exact_match(text, (option for _, _, option in enumerator.choices)):
            message = f"no choice in this action offers '{text}'"
            raise Refused(message, "unknown_name", name=text, kind="option")

    tallies = [(outcome.tally, p) for p, outcome in outcomes]
    flags = sum_by_outcome((flag, p) for tally, p in tallies for flag in tally.flags)
    damage = sum_by_outcome((tally.damage_dealt, p) for tally, p in tallies)
    gains = sum_by_outcome((gain, p) for tally, p in tallies for gain in tally.conditions)
    conditions: dict[str, dict[str, float]] = {}
    for (who, condition), p in sorted(gains.items()):
        conditions.setdefault(who, {})[condition] = _round_result(p)
    return Odds(
        actor=actor,
        action=command.action,
        target=command.target,
        **{flag: _round_result(flags.get(flag, 0.0)) for flag in _FLAGS},
        mean_damage=_round_result(sum(p * tally.damage_dealt for tally, p in tallies)),
        damage={amount: _round_result(p) for amount, p in sorted(damage.items())},
        mean_damage_taken=_round_result(sum(p * tally.damage_taken for tally, p in tallies)),
        mean_healing=_round_result(sum(p * tally.healing for tally, p in tallies)),
        conditions=conditions,
        choices=tuple(Choice(*choice) for choice in enumerator.choices),
        left_out=_round_result(max(0.0, 1 - sum(p for _, p in tallies))),
    )


def _tally_event(actor: str, knockdown_condition: str, event: events.Event) -> Tally | None:
    match event:
        case events.Attacked() if event.source == actor:
            hit_or_miss = "hit" if event.outcome in ("hit", "critical") else "miss"
            return Tally(frozenset([event.outcome, hit_or_miss]))
        case events.Damaged() if event.target == actor:
            return Tally(damage_taken=event.dealt)
        case events.Damaged() if event.source == actor:
            return Tally(damage_dealt=event.dealt)
        case events.Healed() if event.source == actor:
            return Tally(healing=event.restored)
        case events.Defeated() if event.who != actor:
            return Tally(frozenset(["defeat"]))
        case events.ConditionGained():
            is_knockdown = event.condition == knockdown_condition and event.who != actor
            flags = frozenset(["knockdown"] if is_knockdown else [])
            return Tally(flags, frozenset([(event.who, event.condition)]))
        case _:
            return None
