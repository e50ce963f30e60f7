"""The one path for a command: resolve names, authorize, validate, decide and append."""

from contextlib import nullcontext

from msgspec.structs import replace

from ..common.errors import CombatlogError, FightMovedOn, Refused
from ..common.limits import MAX_NAME_LENGTH, validate_text
from ..common.viewers import Viewer
from ..engine.aggregate import FightAggregate, FightCommand
from ..engine.amendment.service import resolve_amendment
from ..engine.authorization import Authorizer
from ..engine.history import FightHistory
from ..engine.inputs.question import Question
from ..engine.parsing.command_resolver import CommandResolver, validate_field_types
from ..events import commands
from ..events.steps import Step
from ..events.vocabulary import Intended, RoundStarted
from ..projections.campaign_view import create_view


def execute_command(
    aggregate: FightAggregate,
    command: FightCommand,
    viewer: Viewer,
    expected_step: int | None = None,
    request_id: str | None = None,
    *,
    dry_run: bool = False,
) -> Step:
    """Return the unredacted step. Errors are redacted for `viewer`."""
    command = _validate_request(command, request_id)
    last_seen = _get_precondition(aggregate, command, viewer)
    try:
        with nullcontext(aggregate.refresh_history()) if dry_run else aggregate.open_transaction():
            is_replayable = request_id and viewer.role != "spectator"
            if is_replayable and (step := aggregate.find_request(viewer.name, request_id or "")):
                if type(step.command) is not type(command):
                    message = f"the request id '{request_id}' was used for another type of command"
                    raise Refused(message, "request_id_reused")
                return step
            aggregate.validate_expected_step(expected_step)
            if expected_step is None and last_seen != _get_precondition(aggregate, command, viewer):
                raise _create_moved_on_error(command, len(aggregate.history.steps))
            if viewer.is_game_master:
                step = _decide_game_master_step(aggregate, command, viewer, request_id)
            else:
                from .player_commands import PlayerCommandHandler

                step = PlayerCommandHandler(aggregate, viewer, request_id).decide_step(command)
            return step if dry_run else aggregate.append_step(step)
    except CombatlogError as error:
        if not viewer.is_redacted:
            raise
        if viewer.is_game_master or not isinstance(error, Refused):
            raise create_view(aggregate, viewer).redact_error(error) from None
        raise error.with_message(str(error), is_redacted=True) from None


def _validate_request(command: object, request_id: str | None) -> FightCommand:
    if request_id is not None:
        validate_text(request_id, "the request id", MAX_NAME_LENGTH)
    if not isinstance(command, commands.BaseCommand) or isinstance(command, commands.Fork):
        raise Refused(f"a fight cannot execute a {type(command).__name__}", "invalid_command")
    return validate_field_types(command)  # pyright: ignore[reportReturnType]


def _decide_game_master_step(
    aggregate: FightAggregate, command: FightCommand, viewer: Viewer, request_id: str | None
) -> Step:
    history = aggregate.history
    if isinstance(command, commands.Amend):
        command = resolve_amendment(history, command)
    elif isinstance(command, commands.Start):
        raise Refused("the fight has already started", "invalid_start")
    elif not isinstance(command, commands.Undo | commands.Redo):
        state = history.current.state
        # In output that is shared, a hidden combatant must be named in full.
        hidden = (
            [c.name for c in state.combatants.values() if c.hidden] if viewer.is_redacted else ()
        )
        command = CommandResolver(history.ruleset, state, hidden).resolve_command(command)
    if isinstance(command, commands.Do) and _has_player_declaration(history):
        command = replace(command, defer=True)
    return aggregate.decide_step(command, request_id=request_id)


def _has_player_declaration(history: FightHistory) -> bool:
    """Return whether a player has declared in this round, which then waits for `next`."""
    state = history.current.state
    if not (state.intentions and any(c.player for c in state.combatants.values())):
        return False
    for step in reversed(history.timeline.live):
        if any(isinstance(event, RoundStarted) for event in step.events):
            break
        if step.author and any(isinstance(event, Intended) for event in step.events):
            return True
    return False


def _get_precondition(
    aggregate: FightAggregate, command: FightCommand, viewer: Viewer
) -> int | Question | None:
    """Return what must not have changed since the caller last read: the step, or the question."""
    history = aggregate.history
    if isinstance(command, commands.Undo | commands.Redo) and viewer.is_game_master:
        return len(history.steps)
    if not isinstance(command, commands.Answer) or command.question:
        return None
    questions = history.current.list_questions()
    if not viewer.is_game_master:
        authorizer = Authorizer(history.ruleset, history.current.state, viewer)
        questions = [question for question in questions if authorizer.can_answer(question.who)]
    return next(iter(questions), None)


def _create_moved_on_error(command: FightCommand, step: int) -> FightMovedOn:
    is_answer = isinstance(command, commands.Answer)
    reason = "the question has changed" if is_answer else "someone else has played"
    return FightMovedOn(f"{reason}: the fight is at step {step}", step=step)
