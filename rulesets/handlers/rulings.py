"""The game master's rulings. They work alike in every ruleset, and trigger its consequences."""

import msgspec

from ...common.name_matching import create_unknown_name_error
from ...events import commands
from ...events import vocabulary as events
from ..contract import RULING, Ruleset
from ..outcomes import defeat_combatant, roll_amount, set_temporary_hp, validate_amount
from ..state import State, Timer
from ..table import GAME_MASTER_ROLLER, Table
from .combatants import add_entrants, complete_settings, merge_settings, validate_square
from .stat_updates import update_stats


def apply_ruling(ruleset: Ruleset, table: Table[State], ruling: commands.Ruling) -> None:
    match ruling:
        case commands.Damage() | commands.Heal():
            _change_hit_points(ruleset, table, ruling)
        case commands.StartEffect():
            _start_effect(ruleset, table, ruling)
        case commands.EndEffect():
            _end_effect(ruleset, table, ruling)
        case commands.Add():
            _add_combatants(ruleset, table, ruling)
        case commands.Remove():
            ruleset.remove_combatants(table, ruling.targets)
        case commands.SetStats():
            _set_stats(ruleset, table, ruling)
        case commands.SetVisibility():
            _set_visibility(table, ruling)
        case _:
            raise NotImplementedError(type(ruling))


def _change_hit_points(
    ruleset: Ruleset, table: Table[State], ruling: commands.Damage | commands.Heal
) -> None:
    sources = _resolve_sources(ruleset, table.state, ruling)
    roller = next(filter(None, sources.values()), GAME_MASTER_ROLLER)
    purpose = "damage" if isinstance(ruling, commands.Damage) else "healing"
    validate_amount(purpose, ruling.amount)
    amount = roll_amount(table, roller, purpose, ruling.amount)
    for target, source in sources.items():
        if isinstance(ruling, commands.Damage):
            ruleset.apply_damage(table, source, target, amount)
        elif ruling.temp:
            # Temporary hit points do not stack: the larger amount stays.
            temp_hp = max(table.state[target].temp_hp, amount)
            action = ruleset.get_credited_action(table.state, source)
            set_temporary_hp(table, source, target, action, amount, temp_hp)
        else:
            ruleset.apply_healing(table, source, target, amount)


def _start_effect(ruleset: Ruleset, table: Table[State], ruling: commands.StartEffect) -> None:
    for target, source in _resolve_sources(ruleset, table.state, ruling).items():
        if ruling.keep_longer and _has_later_expiry(table.state, target, ruling):
            table.emit(events.Remarked(target, f"is already {ruling.name} for longer"))
        else:
            table.emit(events.ConditionGained(target, ruling.name, RULING, ruling.rounds, True))
        if ruling.attribution != "turn" and ruling.name in ruleset.defeat_conditions:
            # `on_condition_imposed` takes no source, and would credit the turn's owner.
            defeat_combatant(table, target, ruling.name, RULING, source)
        ruleset.on_condition_imposed(table, target, ruling.name)


def _end_effect(ruleset: Ruleset, table: Table[State], ruling: commands.EndEffect) -> None:
    for target in ruling.targets:
        if ruling.name not in (conditions := table.state[target].conditions):
            kind = f"condition on {target} called"
            raise create_unknown_name_error(ruling.name, conditions, kind)
        ruleset.end_condition(table, target, ruling.name, RULING, ruling=True)


def _add_combatants(ruleset: Ruleset, table: Table[State], ruling: commands.Add) -> None:
    if ruling.settings:
        settings = merge_settings(msgspec.to_builtins(table.state.settings), ruling.settings)
        table.emit(events.SettingsChanged(complete_settings(ruleset, settings)))
    add_entrants(ruleset, table, ruling.entrants, ruling=True)
    if table.state.round:
        ruleset.on_combatants_added(table, [entrant.name for entrant in ruling.entrants])


def _set_stats(ruleset: Ruleset, table: Table[State], ruling: commands.SetStats) -> None:
    for target in ruling.targets:
        update_stats(ruleset, table, target, ruling)
        if ruling.at is not None:
            validate_square(ruleset, table.state, target, ruling.at)
            table.emit(events.Moved(target, "placed", 0, ruling.at, ruling=True))
        if ruling.player is not None:
            table.emit(events.PlayerChanged(target, ruling.player or None))


def _set_visibility(table: Table[State], ruling: commands.SetVisibility) -> None:
    for target in ruling.targets:
        source = table.state[target] if ruling.vague is None else ruling
        table.emit(
            events.VisibilityChanged(target, ruling.hidden, bool(source.vague), source.exact)
        )


def _resolve_sources(
    ruleset: Ruleset, state: State, ruling: commands.Damage | commands.Heal | commands.StartEffect
) -> dict[str, str | None]:
    """Return the source for each target."""
    if ruling.by or ruling.attribution == "turn":
        return dict.fromkeys(ruling.targets, ruling.by or state.turn)
    if ruling.attribution == "nobody" or state.over:
        return dict.fromkeys(ruling.targets)
    harmful = not isinstance(ruling, commands.Heal)
    return {who: ruleset.infer_source(state, who, harmful=harmful) for who in ruling.targets}


def _has_later_expiry(state: State, who: str, effect: commands.StartEffect) -> bool:
    """Return whether `who` has the condition beyond `effect.rounds`, or with no timer."""
    if effect.rounds is None or effect.name not in state[who].conditions:
        return False

    def get_expiry(timer: Timer) -> tuple[int, int, int]:
        turn_index = state.order.index(timer.turn) if timer.turn in state.order else -1
        return timer.round, timer.segment, turn_index

    new_expiry = get_expiry(state.create_timer(who, effect.name, effect.rounds))
    timers = (timer for timer in state.timers if (timer.who, timer.condition) == (who, effect.name))
    return all(get_expiry(timer) > new_expiry for timer in timers)
