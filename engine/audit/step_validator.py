"""Decodes untrusted steps, and validates that they form a timeline."""

from collections.abc import Sequence

import msgspec

from ...common.errors import Refused
from ...events.commands import Amend, Fork, Redo, Start, Undo
from ...events.steps import Step, decode_ruleset_name
from ...events.timeline import REWRITING_COMMANDS
from ...events.vocabulary import FightStarted
from ...rulesets.registry import list_registered_names, load_ruleset
from ..history import FightHistory
from .findings import Finding, InvalidStepError, format_error, format_excerpt

_DECODE_ERRORS = (msgspec.MsgspecError, ValueError, RecursionError)
# Any time in these years can be converted to any time zone.
_VALID_YEARS = range(1971, 3000)


def create_empty_history(first_body: bytes) -> FightHistory:
    """Return a history without steps, for the ruleset that a fight's first step names."""
    try:
        name = decode_ruleset_name(first_body)
    except _DECODE_ERRORS as error:
        raise _create_decode_error(1, error) from None
    try:
        return FightHistory(load_ruleset(name))
    except Refused as error:
        problem = "its ruleset is not installed; install the package that has it"
        if name in list_registered_names():
            problem, name = "its ruleset is installed but fails to load", f"{name} ({error})"
        raise InvalidStepError(Finding("ruleset", problem, None, format_excerpt(name))) from None


def decode_next_step(history: FightHistory, body: bytes) -> Step:
    """Return the step in `body`, if it can follow `history`. It is not added."""
    number = len(history.steps) + 1
    try:
        # The decoder does not validate the UTF-8 of unknown fields.
        step = history.ruleset.decoder.decode(body if body.isascii() else body.decode())
    except _DECODE_ERRORS as error:
        raise _create_decode_error(number, error) from None
    if step.step != number:
        numbers = f"step {step.step}", f"step {number}"
        raise InvalidStepError(Finding("format", "the step is out of order", number, *numbers))
    if problem := _find_step_problem(history, step):
        raise InvalidStepError(Finding("format", problem, number))
    return step


def add_untrusted_step(history: FightHistory, step: Step) -> None:
    try:
        history.add_step(step)
    except Exception as error:  # Reducers trust their events, which may be forged.
        problem = "its events do not fit the state of the fight"
        raise InvalidStepError(Finding("rules", problem, step.step, format_error(error))) from None


def get_recorded_name(history: FightHistory) -> str:
    """Return the name that the fight's steps give it."""
    command = history.timeline.fork or history.steps[0].command
    assert isinstance(command, Start | Fork)
    return command.name


def _find_step_problem(history: FightHistory, step: Step) -> str | None:
    command = step.command
    if step.amended_in is not None or (step.rewritten and type(command) is not Amend):
        return "it has fields that belong to an amendment"
    if problem := _find_header_problem(history, step):
        return problem
    if type(step.command) not in REWRITING_COMMANDS:
        return None
    if step.events:
        return "an undo, redo, amendment or fork cannot have events"
    match command:
        case Undo() | Redo():
            try:
                history.timeline.validate_command(command)
            except Refused:
                return "it undoes or redoes steps that the timeline does not have"
        case Fork(at=int(at)) if not 1 <= at < step.step:
            return "it forks at a step that the fight does not have"
        case Amend():
            return _find_amendment_problem(history, step.step, command.step, step.rewritten)
        case _:
            pass
    return None


def _find_header_problem(history: FightHistory, step: Step) -> str | None:
    """Check what applies to a stored step and to a rewritten one alike."""
    if step.time.tzinfo is None or step.time.year not in _VALID_YEARS:
        return "its time is out of range or has no time zone"
    command = step.command
    if (step.step == 1) != (type(command) is Start):
        return "step 1, and no other, starts a fight"
    if isinstance(command, Start):
        event = step.events[0] if step.events else None
        seed = history.start_event.seed if history.steps else command.seed
        if not isinstance(event, FightStarted):
            return "its first event is not the start of the fight"
        if (event.rules, event.seed, command.seed) != (history.ruleset.name, seed, seed):
            return "its ruleset or random seed is not the fight's"
    return None


def _find_amendment_problem(
    history: FightHistory, number: int, amended_number: int, rewritten: Sequence[Step]
) -> str | None:
    timeline = history.timeline
    replaced_numbers = [step.step for step in timeline.live[timeline.find_index(amended_number) :]]
    if amended_number not in replaced_numbers[:1]:
        return "it amends a step that is not live"
    numbers = [step.step for step in rewritten]
    lacks_start = amended_number == 1 and 1 not in numbers
    if lacks_start or numbers != sorted({*numbers} & {*replaced_numbers}):
        return "its rewritten steps are not the live ones"
    for step in rewritten:
        if step.amended_in != number or step.rewritten or type(step.command) in REWRITING_COMMANDS:
            return "it contains a step that it cannot have rewritten"
        if problem := _find_header_problem(history, step):
            return problem
    return None


def _create_decode_error(number: int, error: Exception) -> InvalidStepError:
    finding = Finding("format", "the step cannot be decoded", number, format_error(error))
    return InvalidStepError(finding)
