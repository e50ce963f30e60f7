"""Odds and simulation for a viewer. For redacted output they run without the hidden."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager

from ..common.errors import Forbidden
from ..engine.aggregate import FightAggregate
from ..engine.decider import AggregateState, validate_no_open_question
from ..engine.parsing.command_resolver import CommandResolver, validate_field_types
from ..engine.simulation.monte_carlo import Scenario, Simulation, run_simulation
from ..engine.simulation.odds import Odds, compute_odds
from ..events.commands import Do
from ..projections.fight_view import FightView, get_rule_state
from ..projections.redaction.view import create_withheld_error
from ..projections.redaction.visible_state import DANGLING_REFERENCE_ERRORS
from .options import SimulationOptions


def compute_view_odds(view: FightView, command: Do, preferred_options: Sequence[str]) -> Odds:
    state = get_rule_state(view)
    command = CommandResolver(view.ruleset, state).resolve_do(validate_field_types(command))
    with _protect_secrets(view):
        return compute_odds(view.ruleset, state, command, preferred_options)


def simulate_fight(
    aggregate: FightAggregate, view: FightView, runs: int, options: SimulationOptions
) -> Simulation:
    view.viewer.require_game_master("run a simulation")
    store, history = aggregate.store, aggregate.history
    start, live = history.current, history.timeline.live
    with _protect_secrets(view):
        if view.viewer.is_redacted:
            validate_no_open_question(view.questions)
            if options.get("save"):
                raise Forbidden("saved simulations hold every secret, so they cannot be shared")
            start, live = AggregateState(get_rule_state(view)), []
        scenario = Scenario(store.path, view.name, view.ruleset.name, start, live, store.clock())
        return run_simulation(scenario, runs, **options)


@contextmanager
def _protect_secrets(view: FightView) -> Generator[None]:
    """Refuse a prediction that depends on a vague or a hidden combatant."""
    if view.viewer.is_redacted and any(c.hp is None for c in view.get_status().combatants):
        raise Forbidden("the chances would give away the stats of a vague combatant")
    try:
        yield
    except DANGLING_REFERENCE_ERRORS:
        if view.viewer.is_redacted:
            raise create_withheld_error() from None
        raise
