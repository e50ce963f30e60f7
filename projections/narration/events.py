"""Describes one event as a sentence, with the arithmetic of every roll."""

from collections.abc import Mapping
from typing import Any

from ...common.name_matching import format_count
from ...events import vocabulary as events
from ...events.dice import describe_faces
from ...rulesets.contract import Ruleset
from ..input_syntax import format_intention, format_value
from ..redaction.events import (
    RedactedDamaged,
    RedactedHealed,
    RedactedIntended,
    RedactedJoined,
    RedactedLeft,
    RedactedRolled,
)

_OUTCOME_TEXTS = {
    "hit": "hits",
    "critical": "lands a critical hit on",
    "miss": "misses",
    "fumble": "fumbles against",
    "blocked": "is foiled by",
}


def describe_event(ruleset: Ruleset, event: events.Event) -> str | None:
    """Return None for an event that is not narrated."""
    match event:
        case events.FightStarted():
            return f"A fight under {event.rules} rules, with {event.dice} dice"
        case events.FightEnded():
            return "The fight is over" + (f": victory for {event.winner}" if event.winner else "")
        case events.FightResumed():
            return "The fight goes on"
        case events.RoundStarted():
            return f"Round {event.round}"
        case events.SegmentStarted():
            return f"Segment {event.segment}"
        case events.TurnStarted():
            return f"{event.who}'s turn"
        case events.OrderSet() if event.order:
            order = (name + _format_suffix(event.initiative.get(name, "")) for name in event.order)
            return f"Order: {', '.join(order)}"
        case events.SettingsChanged():
            return "The settings change"
        case events.Noted():
            return f"{'Secret note' if event.secret else 'Note'}: {event.text}"
        case RedactedIntended():
            return f"{event.who} has declared"
        case events.Intended():
            return f"{event.who} declares {format_intention(ruleset, event)}"
        case events.Acted():
            return f"{event.who}: {format_intention(ruleset, event)}"
        case events.Rolled():
            faces = f": {describe_faces(event.faces, event.dropped)}" if event.faces[1:] else ""
            terms = f"{event.natural} {_format_terms(event.modifiers)} = " * bool(event.modifiers)
            is_redacted = isinstance(event, RedactedRolled)
            total = f"{event.natural} before modifiers" if is_redacted else event.total
            return f"{event.who}, {event.purpose} ({event.dice}{faces}): {terms}{total}"
        case events.Chose():
            return f"{event.who}, {event.purpose}: {event.option}"
        case events.Checked():
            return f"{event.who}, {event.purpose}: {format_verdict(event)}"
        case events.Attacked():
            terms = f": {_format_sum(event.modifiers)}" if event.modifiers else ""
            defence = "" if event.defence is None else f" (defence {event.defence}{terms})"
            return f"{event.source} {_OUTCOME_TEXTS[event.outcome]} {event.target}{defence}"
        case events.Remarked():
            return f"{event.who} {event.text}"
        case events.GameEvent():
            return event.tell()
        case events.Joined():
            return _describe_joining(event)
        case RedactedLeft():
            return f"{event.who} is no longer seen"
        case events.Left():
            return f"{event.who} leaves the fight"
        case events.PlayerChanged():
            return f"{event.who} is played by {event.player or 'the game master'}"
        case events.VisibilityChanged():
            visibility = "is seen, with hit points as a word" if event.vague else "is revealed"
            return f"{event.who} {'is hidden' if event.hidden else visibility}"
        case events.Damaged():
            return _describe_damage(event)
        case events.Healed():
            return _describe_healing(event)
        case events.ConditionGained():
            duration = f" for {format_count(event.rounds, 'round')}" if event.rounds else ""
            return f"{event.who} is {event.condition}{duration}{_format_cause(event)}"
        case events.ConditionLost():
            return f"{event.who} is no longer {event.condition}{_format_cause(event)}"
        case events.Defeated():
            return f"{event.who} is out of the fight"
        case events.Recovered():
            return f"{event.who} can fight again"
        case events.Obstructed():
            return f"{event.who} stops short of an unseen obstacle"
        case events.Moved(feet=0, to=(_, _), ruling=False):
            return f"{event.who} stays at {format_value(event.to)} ({event.how})"
        case events.Moved():
            distance = f" {event.feet} feet" if event.feet else ""
            destination = f" to {format_value(event.to)}" if event.to else ""
            return f"{event.who} moves{distance}{destination} ({event.how})"
        case events.StatChanged(stat="hp"):
            return f"{event.who}'s maximum is now {event.value} hp"
        case events.StatChanged():
            change = f"{_format_stat(event.was)}, now {_format_stat(event.value)}"
            return f"{event.who}'s {event.stat}: {change}{_format_cause(event)}"
        case _:
            return None


def format_verdict(checked: events.Checked) -> str:
    verdict = checked.verdict or ("succeeds" if checked.passed else "fails")
    return verdict + _format_suffix(_format_sum(checked.modifiers))


def _describe_joining(event: events.Joined) -> str:
    hit_points = "" if isinstance(event, RedactedJoined) else f" with {event.hp} hp"
    tags = ", ".join((*event.conditions, *["hidden"] * event.hidden))
    return f"{event.who} joins {event.side}{hit_points}{_format_suffix(tags)}"


def _describe_damage(event: events.Damaged) -> str:
    is_withheld = isinstance(event, RedactedDamaged) and event.dealt is None
    text = f"{event.target} takes {'' if is_withheld else f'{event.dealt} '}damage"
    if event.ruling and event.source:
        text += f" from {event.source}"
    if event.changes and not isinstance(event, RedactedDamaged):
        increase = sum(change for change in event.changes.values() if change > 0)
        text += f" ({event.rolled - increase} {_format_terms(event.changes)})"
    return f"{text}: {_format_remaining(event)}"


def _describe_healing(event: events.Healed) -> str:
    target, remaining = event.target, _format_remaining(event)
    if event.adjustment:
        return f"{target}'s hit points are set: {remaining}"
    if isinstance(event, RedactedHealed) and event.restored is None:
        return f"{target} is healed: {remaining}"
    if event.temporary and not event.restored:
        return f"{target} has {event.temp_hp} temporary hp"
    gain = f"gains {event.restored} temporary" if event.temporary else f"regains {event.restored}"
    is_capped = not isinstance(event, RedactedHealed) and event.restored != event.rolled
    return f"{target} {gain} hp{f' (of {event.rolled})' if is_capped else ''}: {remaining}"


def _format_remaining(event: events.Damaged | events.Healed) -> str:
    if isinstance(event, RedactedDamaged | RedactedHealed) and event.health:
        return event.health
    return f"now on {event.hp} hp" + (f" and {event.temp_hp} temporary" if event.temp_hp else "")


def _format_stat(value: Any) -> str:
    return "none" if value in ([], (), {}) else format_value(value)


def _format_cause(event: events.ConditionGained | events.ConditionLost | events.StatChanged) -> str:
    return "" if event.ruling else _format_suffix(event.cause)


def _format_suffix(value: object) -> str:
    return f" ({value})" if value != "" else ""


def _format_terms(modifiers: Mapping[str, int]) -> str:
    """Return text such as "+ 3 strength - 1 prone"."""
    return " ".join(
        f"{'-' if amount < 0 else '+'} {abs(amount)} {label}" for label, amount in modifiers.items()
    )


def _format_sum(modifiers: Mapping[str, int]) -> str:
    """Return text such as "3 strength - 1 prone"."""
    terms = _format_terms(modifiers)
    return terms[2:] if terms.startswith("+") else terms.replace("- ", "-", 1)
