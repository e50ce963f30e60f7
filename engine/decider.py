"""The decider: from a fight's state and a command to the events that follow. It stores nothing."""

from collections.abc import Sequence
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from ..common.errors import Refused
from ..common.name_matching import create_unknown_name_error, normalize_name
from ..events.commands import ActionCommand, Answer, Note, SetVisibility, Start, TimelineCommand
from ..events.steps import Step
from ..events.vocabulary import Asked, Chose, Event, FightStarted, Noted, Rolled
from ..rulesets.contract import Ruleset
from ..rulesets.handlers.dispatcher import run_command
from ..rulesets.state import State
from ..rulesets.table import InputProvider
from .event_comparison import are_equivalent, are_identical, upgrade_event
from .inputs.providers import (
    InvalidAnswerError,
    LiveInputProvider,
    ResumingInputProvider,
    RulesChangedError,
    filter_input_events,
)
from .inputs.question import Question, format_question
from .inputs.seeded_roller import SeededRoller

INTERJECTIONS = (Note, SetVisibility)
"""The commands that are allowed while a question is open, and leave it open."""


class OpenAction(Struct, frozen=True):
    """An action that waits for an answer, with what is needed to run it again from `before`."""

    before: State
    first_step: Step
    events: tuple[Event, ...]
    question: Asked

    @property
    def command(self) -> ActionCommand:
        return cast(ActionCommand, self.first_step.command)

    @property
    def asked_events(self) -> tuple[Asked, ...]:
        return (self.question, *self.question.concurrent)

    def create_question_id(self, who: str) -> str:
        """An id depends on no other combatant, so it is stable and reveals nobody hidden."""
        input_count = sum(event.who == who for event in filter_input_events(self.events))
        return f"{self.first_step.step}-{normalize_name(who)}-{input_count + 1}"

    def find_respondent(self, question_id: str | None) -> str:
        """Return whom the open question `question_id` is for. None means the first question."""
        if question_id is None:
            return self.question.who
        for asked in self.asked_events:
            if self.create_question_id(asked.who) == question_id:
                return asked.who
        raise create_unknown_name_error(question_id, (), "open question")


class AggregateState(Struct, frozen=True):
    state: State
    action: OpenAction | None = None

    def list_questions(self) -> tuple[Question, ...]:
        if (action := self.action) is None:
            return ()
        combatants = self.state.combatants
        return tuple(
            Question(
                asked.who,
                asked.purpose,
                asked.dice,
                asked.options,
                id=action.create_question_id(asked.who),
                player=combatants[asked.who].player if asked.who in combatants else None,
            )
            for asked in action.asked_events
        )


def decide_events(
    ruleset: Ruleset, current: AggregateState, command: TimelineCommand, roller: SeededRoller
) -> list[Event]:
    """Return the events of the step for the resolved `command`, or raise `Refused`."""
    action = current.action
    if isinstance(command, Note):
        return [Noted(command.text, command.secret)]
    if isinstance(command, Answer):
        if action is None:
            raise create_no_question_error()
        inputs = LiveInputProvider(roller, command.values, action.find_respondent(command.question))
        events = resume_action(ruleset, action, inputs)
        inputs.validate_all_used()
        return events
    if action and not isinstance(command, INTERJECTIONS):
        validate_no_open_question(action.asked_events)
    return run_command(ruleset, current.state, command, LiveInputProvider(roller)).events


def validate_no_open_question(questions: Sequence[Question | Asked]) -> None:
    if questions:
        raise Refused(f"the fight waits for {format_question(questions[0])}", "question_open")


def create_no_question_error() -> Refused:
    message = "there is nothing to answer: the fight is not waiting for a roll or choice"
    return Refused(message, "no_question")


def apply_step(ruleset: Ruleset, current: AggregateState, step: Step) -> AggregateState:
    state = ruleset.apply_events(current.state, step.events)
    return AggregateState(state, track_open_action(current, step))


def track_open_action(current: AggregateState, step: Step) -> OpenAction | None:
    """Return the action that is open once `step` follows `current`."""
    action = current.action
    if isinstance(step.command, INTERJECTIONS):
        return action
    if not step.events or not isinstance(question := step.events[-1], Asked):
        return None
    if action is None:
        return OpenAction(current.state, step, step.events[:-1], question)
    return replace(action, events=action.events + step.events[:-1], question=question)


def find_open_action_start(live: Sequence[Step], count: int) -> int:
    """Return the index of the step that began the action open after `live[:count]`, or `count`."""
    for index in reversed(range(count)):
        step = live[index]
        if isinstance(step.command, INTERJECTIONS):
            continue
        if not _ends_with_question(step):
            break
        if not isinstance(step.command, Answer):
            return index
    return count


def group_by_action(steps: Sequence[Step]) -> list[list[Step]]:
    """Group each step that opens an action with the answers and interjections that follow it."""
    groups: list[list[Step]] = []
    is_open = False
    for step in steps:
        is_interjection = isinstance(step.command, INTERJECTIONS)
        if groups and (isinstance(step.command, Answer | Note) or (is_open and is_interjection)):
            groups[-1].append(step)
        else:
            groups.append([step])
        is_open = is_open if is_interjection else _ends_with_question(step)
    return groups


def resume_action(ruleset: Ruleset, action: OpenAction, inputs: InputProvider) -> list[Event]:
    """Run an open action again from its start, and return only its new events."""
    command = action.command
    if isinstance(command, Start) and isinstance(start_event := action.events[0], FightStarted):
        # The recorded settings apply, even if a default has changed since.
        command = replace(command, settings=start_event.settings)
    try:
        resuming_inputs = ResumingInputProvider(action.events, inputs)
        events = run_command(ruleset, action.before, command, resuming_inputs).events
    except InvalidAnswerError:
        raise
    except Refused as refusal:
        # An action is validated before its first question, so only a changed rule refuses it now.
        raise RulesChangedError from refusal
    replayed, new_events = events[: len(action.events)], events[len(action.events) :]
    if not are_identical(replayed, action.events):
        upgraded = [upgrade_event(ruleset, event) for event in action.events]
        if not are_equivalent(replayed, upgraded):
            raise RulesChangedError
    # Otherwise the input would be applied to a question that the user has not seen.
    if not (new_events and any(_matches_question(new_events[0], q) for q in action.asked_events)):
        raise RulesChangedError
    return new_events


def _ends_with_question(step: Step) -> bool:
    return bool(step.events) and isinstance(step.events[-1], Asked)


def _matches_question(event: Event, question: Asked) -> bool:
    """Return whether `event` answers or repeats `question`."""
    if not isinstance(event, Asked | Rolled | Chose):
        return False
    dice = None if isinstance(event, Chose) else event.dice
    return (event.who, event.purpose, dice) == (question.who, question.purpose, question.dice)
