"""A fight's narration and step log as data. Every output format renders these entries."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import Refused
from ...common.name_matching import format_count, match_name
from ...events import commands
from ...events import vocabulary as events
from ...events.steps import Step, get_tag
from ...rulesets.contract import Ruleset
from ..fight_view import FightView, get_rule_state
from ..input_syntax import format_command, format_roster_diff
from .events import describe_event, format_verdict

MAX_SUMMARY_ITEMS = 4

# In these events, `who` is the one affected.
_STATE_CHANGES = (
    events.Joined,
    events.Left,
    events.ConditionGained,
    events.ConditionLost,
    events.Defeated,
    events.Recovered,
    events.StatChanged,
)


class NarrationEntry(Struct, frozen=True, kw_only=True):
    """One sentence about the event at `event_index` of a step, as the viewer gets that step.

    `kind` is the event's tag, `game_event` for a ruleset's own event, or `hit_points_set` for a
    `healed` event that heals nothing. `round` is 0 before the first round. `text` is not escaped.
    """

    step: int
    event_index: int
    kind: str
    actor: str | None
    target: str | None
    text: str
    round: int
    is_ruling: bool


class LogEntry(Struct, frozen=True, kw_only=True):
    """One step. `author` is a player, or None for the game master.

    In a redacted view, `command` is only the command's tag. `summary` says what the step was about
    where `command` does not. `replaced_in` and `rerun_in` are the step numbers of amendments.
    """

    step: int
    time: datetime
    author: str | None
    command: str
    summary: str
    is_ruling: bool
    is_undone: bool
    replaced_in: int | None
    rerun_in: int | None


def narrate_step(view: FightView, step: Step | int) -> list[NarrationEntry]:
    """Narrate a step number, or a step taken from `view`. No other step is read."""
    step = view.get_step(step) if isinstance(step, int) else step
    round_starts = (event for event in step.events if isinstance(event, events.RoundStarted))
    if round_start := next(round_starts, None):
        round_number = round_start.round - 1
    elif step.events:
        round_number = view.get_status(None if step.step == view.step_count else step.step).round
    else:
        return []
    return create_entries(view.ruleset, step.events, step=step.step, round_number=round_number)


def narrate_fight(
    view: FightView, first: int | None = None, last: int | None = None
) -> list[NarrationEntry]:
    """Narrate the live timeline from round `first` to round `last`."""
    rounds = resolve_round_range(view, first, last)
    entries: list[NarrationEntry] = []
    for step in view.steps:
        round_number = entries[-1].round if entries else 0
        entries += create_entries(
            view.ruleset, step.events, step=step.step, round_number=round_number
        )
    return [entry for entry in entries if entry.round in rounds]


def narrate_combatant(view: FightView, who: str) -> list[NarrationEntry]:
    """Narrate each change to a combatant's hit points, conditions and stats, with its cause."""
    joined_names = (
        event.who
        for step in view.steps
        for event in step.events
        if isinstance(event, events.Joined)
    )
    name = match_name(who, dict.fromkeys(joined_names), "combatant")
    return [
        _create_entry(event, text + _format_source(event), step, index, round_number)
        for event, step, index, round_number in iterate_events(view)
        if (
            (isinstance(event, _STATE_CHANGES) and event.who == name)
            or (isinstance(event, events.Damaged | events.Healed) and event.target == name)
        )
        and (text := describe_event(view.ruleset, event))
    ]


def list_log_entries(view: FightView) -> list[LogEntry]:
    """Return an entry for every step that the viewer may see, oldest first."""
    log = list(view.iterate_log())
    steps = [step for step, _ in log]
    amended_in = {step.step: step.amended_in for step in view.steps if step.amended_in}
    replaced_in = {
        step.command.step: step.step
        for step, is_undone in log
        if isinstance(step.command, commands.Amend) and not is_undone
    }
    is_redacted = view.viewer.is_redacted
    return [
        LogEntry(
            step=step.step,
            time=step.time,
            author=step.author,
            command=get_tag(type(step.command)) if is_redacted else format_command(step.command),
            summary=_summarize_events(view, step) if is_redacted else _summarize_step(step, steps),
            is_ruling=isinstance(step.command, commands.Ruling),
            is_undone=is_undone,
            replaced_in=replaced_in.get(step.step) if step.step in amended_in else None,
            rerun_in=None if step.step in replaced_in else amended_in.get(step.step),
        )
        for step, is_undone in log
    ]


def resolve_round_range(view: FightView, first: int | None, last: int | None) -> range:
    """Refuse rounds that the fight does not have. Round 1 includes everything before it."""
    round_count = get_rule_state(view).round
    if first is not None and not 1 <= first <= min(round_count, first if last is None else last):
        raise Refused(
            f"there are no such rounds: {view.name} has {format_count(round_count, 'round')}",
            "out_of_range",
            round_count=round_count,
        )
    return range(first if first and first > 1 else 0, (last or round_count) + 1)


def iterate_events(view: FightView) -> Iterator[tuple[events.Event, int, int, int]]:
    """Yield each event of the live timeline with its step number, event index and round."""
    round_number = 0
    for step in view.steps:
        for index, event in enumerate(step.events):
            if isinstance(event, events.RoundStarted):
                round_number = event.round
            yield event, step.step, index, round_number


def create_entries(
    ruleset: Ruleset,
    step_events: Iterable[events.Event],
    *,
    step: int,
    round_number: int,
) -> list[NarrationEntry]:
    """Narrate the events of a step that begins in round `round_number`.

    A verdict joins its roll, and a defeat that repeats a condition is omitted.
    """
    entries: list[NarrationEntry] = []
    previous: events.Event | None = None
    for index, event in enumerate(step_events):
        match previous, event:
            case events.Rolled() as roll, events.Checked() as check if roll.who == check.who:
                text = f"{entries[-1].text}, {format_verdict(check)}"
                entries[-1] = replace(entries[-1], text=text)
            case events.ConditionGained(who, "dead" | "defeated"), events.Defeated(defeated) if (
                who == defeated
            ):
                pass
            case _:
                if isinstance(event, events.RoundStarted):
                    round_number = event.round
                if text := describe_event(ruleset, event):
                    entries.append(_create_entry(event, text, step, index, round_number))
        previous = event
    return entries


def _create_entry(
    event: events.Event, text: str, step: int, event_index: int, round_number: int
) -> NarrationEntry:
    if isinstance(event, _STATE_CHANGES):
        actor, target = _get_name(event, "by"), event.who
    else:
        actor = _get_name(event, "who") or _get_name(event, "source")
        target = _get_name(event, "target")
    return NarrationEntry(
        step=step,
        event_index=event_index,
        kind=_get_kind(event),
        actor=actor,
        target=target,
        text=text,
        round=round_number,
        is_ruling=bool(getattr(event, "ruling", False)),
    )


def _get_name(event: events.Event, field: str) -> str | None:
    # A ruleset's own event may use the field's name for another type.
    value: Any = getattr(event, field, None)
    return value if isinstance(value, str) else None


def _get_kind(event: events.Event) -> str:
    match event:
        case events.GameEvent():
            return "game_event"
        case events.Healed(adjustment=True) | events.Healed(temporary=True, restored=0):
            return "hit_points_set"
        case _:
            return get_tag(type(event))


def _format_source(event: events.Event) -> str:
    if isinstance(event, events.Damaged | events.Healed) and event.action != "ruling":
        return f" ({event.source}'s {event.action})" if event.source else f" ({event.action})"
    return f" (by {event.by})" if isinstance(event, events.Defeated) and event.by else ""


def _summarize_step(step: Step, steps: Sequence[Step]) -> str:
    """Say what an `answer`, `next` or `amend` was about, so that a step to amend can be found."""
    if isinstance(command := step.command, commands.Amend):
        return format_roster_diff(steps[command.step - 1].command, command.command)
    items: list[str] = []
    for event in step.events if isinstance(command, commands.Answer | commands.Next) else ():
        match event:
            case events.Rolled(entered=True) | events.Chose():
                items.append(f"{event.who}, {event.purpose}")
            case events.RoundStarted():
                items.append(f"round {event.round}")
            case events.TurnStarted():
                items.append(f"{event.who}'s turn")
            case _:
                pass
    return "; ".join(items[:MAX_SUMMARY_ITEMS]) + "; ..." * (len(items) > MAX_SUMMARY_ITEMS)


def _summarize_events(view: FightView, step: Step) -> str:
    entries = create_entries(view.ruleset, step.events, step=step.step, round_number=0)
    return entries[0].text if entries else ""
