"""The output of a command: its narration or its changes to the status, and the awaited input."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ...common.name_matching import format_count, format_list
from ...engine.amendment.service import Amendment
from ...engine.inputs.providers import filter_input_events, format_input, is_manual_input
from ...events.commands import Amend, Redo, Undo
from ...events.steps import Step
from ...events.vocabulary import ConditionGained
from ..fight_view import FightView
from ..input_syntax import format_command, format_roster_diff
from ..narration.entries import iterate_events, narrate_step
from ..status import CombatantStatus, Status
from .lines import StyledLine
from .narration import render_entries
from .status import format_hit_points, format_round, render_waiting_lines

type ConditionRounds = Mapping[tuple[str, str], int]
"""The round in which a (combatant, condition) was last gained."""


def render_step_result(view: FightView, number: int) -> Iterator[StyledLine]:
    step, status = view.get_step(number), view.get_status()
    if isinstance(command := step.command, Undo | Redo):
        verb = "Undid" if isinstance(command, Undo) else "Redid"
        if moved_steps := view.list_moved_steps(number):
            for moved in moved_steps:
                yield StyledLine(
                    f"{verb} step {moved.step}: {format_command(moved.command)}", "note"
                )
            yield from _render_status_diff(view.get_status(number - 1), view.get_status(number))
        else:
            yield StyledLine(f"{verb} {format_count(command.steps, 'step')}", "note")
    yield from render_entries(narrate_step(view, step))
    yield from render_waiting_lines(status)


def render_amendment(view: FightView, amendment: Amendment) -> Iterator[StyledLine]:
    command, is_stored = amendment.step.command, amendment.stored
    assert isinstance(command, Amend)
    yield StyledLine(f"{'Amended' if is_stored else 'Would amend'} step {command.step}", "note")
    old_view, new_view = view.create_amendment_views(amendment.step)
    if not view.viewer.is_redacted:
        for text in _describe_step_changes(command, old_view, new_view):
            yield StyledLine(text, "detail", 1)
    before, after = old_view.get_status(), new_view.get_status()
    rounds = map(_find_condition_rounds, (old_view, new_view))
    changes = list(_render_status_diff(before, after, *rounds))
    unchanged = "Nobody's hit points or conditions change" + " visibly" * view.viewer.is_redacted
    yield from changes or [StyledLine(unchanged, depth=1)]
    yield from (
        render_waiting_lines(after) if is_stored else [StyledLine("Nothing was written", "prompt")]
    )


def _render_status_diff(
    before: Status,
    after: Status,
    old: ConditionRounds | None = None,
    new: ConditionRounds | None = None,
) -> Iterator[StyledLine]:
    """Render lines such as "Jimmy: 14, now 19; no longer defeated in round 3"."""
    old_combatants = {combatant.name: combatant for combatant in before.combatants}
    for current in after.combatants:
        name = current.name
        if (previous := old_combatants.pop(name, None)) is None:
            yield StyledLine(f"{name}: now in the fight, on {format_hit_points(current)}", depth=1)
        elif changes := [
            *_describe_stat_changes(previous, current),
            *_describe_condition_changes(previous, current, old or {}, new or {}),
        ]:
            yield StyledLine(f"{name}: {'; '.join(changes)}", depth=1)
    for name in old_combatants:
        yield StyledLine(f"{name}: no longer in the fight", depth=1)
    if before.over != after.over:
        yield StyledLine(f"The fight is {'now' if after.over else 'no longer'} over", depth=1)
    elif format_round(before) != format_round(after):
        yield StyledLine(f"It is now {format_round(after)}", depth=1)


def _describe_step_changes(amend: Amend, old_view: FightView, new_view: FightView) -> Iterator[str]:
    new_steps = {step.step: step for step in new_view.steps}
    for old in old_view.steps:
        if old.step < amend.step:
            continue
        if (new := new_steps.get(old.step)) is None:
            reason = "now illegal" if old.step in amend.dropped else "no longer needed"
            outcome = "dropped" if old.step == amend.step else f"dropped, as it is {reason}"
            yield f"step {old.step} ({format_command(old.command)}): {outcome}"
        elif old.step == amend.step and new.command != old.command:
            change = (
                format_roster_diff(old.command, new.command)
                or f"{format_command(old.command)}, now {format_command(new.command)}"
            )
            yield f"step {old.step}: {change}"
        elif unused_inputs := _count_manual_inputs(old) - _count_manual_inputs(new):
            yield f"step {old.step}: no longer needs {format_list(list(unused_inputs.elements()))}"


def _count_manual_inputs(step: Step) -> Counter[str]:
    inputs = filter(is_manual_input, filter_input_events(step.events))
    return Counter(f"{format_input(event)} ({event.who}, {event.purpose})" for event in inputs)


def _describe_stat_changes(old: CombatantStatus, new: CombatantStatus) -> Iterator[str]:
    if (old_text := format_hit_points(old)) != (new_text := format_hit_points(new)):
        is_only_hp = new.hp is not None and (old.max_hp, old.temp_hp) == (new.max_hp, new.temp_hp)
        yield f"{old.hp}, now {new.hp}" if is_only_hp else f"{old_text}, now {new_text}"
    for name, value in new.figures.items():
        if old.figures.get(name, value) != value:
            yield f"{name} {old.figures[name]}, now {value}"
    if new.at and new.at != old.at:
        yield f"now at {new.at[0]},{new.at[1]}"
    if new.player != old.player:
        yield f"now played by {new.player or 'the game master'}"


def _describe_condition_changes(
    old: CombatantStatus,
    new: CombatantStatus,
    old_rounds: ConditionRounds,
    new_rounds: ConditionRounds,
) -> Iterator[str]:
    def format_condition(condition: str, rounds: ConditionRounds) -> str:
        round_number = rounds.get((new.name, condition))
        return f"{condition} in round {round_number}" if round_number else condition

    for condition in old.conditions:
        if condition not in new.conditions:
            yield f"no longer {format_condition(condition, old_rounds)}"
    for condition in new.conditions:
        text = format_condition(condition, new_rounds)
        if condition not in old.conditions or text != format_condition(condition, old_rounds):
            yield f"now {text}"


def _find_condition_rounds(view: FightView) -> ConditionRounds:
    return {
        (event.who, event.condition): round_number
        for event, _, _, round_number in iterate_events(view)
        if isinstance(event, ConditionGained)
    }
