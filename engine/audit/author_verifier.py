"""Verifies that the player who is recorded as a step's author was authorized to submit it."""

from msgspec.structs import replace

from ...common.errors import Forbidden, Refused
from ...common.viewers import Viewer
from ...events.commands import Answer, Do, Undo
from ...events.steps import Step
from ...events.vocabulary import Rolled
from ..authorization import Authorizer
from ..history import FightHistory
from .findings import Finding, format_error, format_excerpt


def verify_author(history: FightHistory, step: Step) -> Finding | None:
    """`step` is the one that follows `history`. The game master may submit anything."""
    if step.author is None:
        return None
    try:
        _authorize_step(history, step)
    except Forbidden as error:
        recorded = f"{format_excerpt(step.author)} {format_error(error)}"
        return Finding("author", "its author was not authorized to submit it", step.step, recorded)
    except (Refused, LookupError):
        pass  # An unknown action or combatant is for the replay to report.
    return None


def _authorize_step(history: FightHistory, step: Step) -> None:
    current, command = history.current, step.command
    authorizer = Authorizer(history.ruleset, current.state, Viewer("player", step.author))
    authorizer.authorize_command_type(command)
    if isinstance(command, Undo):
        authorizer.authorize_undo(command, history.steps[-1])
    elif isinstance(command, Answer):
        authorizer.select_question(current.list_questions(), command.question)
        for event in step.events:
            if isinstance(event, Rolled) and event.entered and not authorizer.can_answer(event.who):
                raise Forbidden(f"this player cannot type dice for {event.who}")
    else:
        # A release may change which parameters players can pass, without a new rules version.
        authorizer.authorize_command(
            replace(command, params={}) if isinstance(command, Do) else command
        )
