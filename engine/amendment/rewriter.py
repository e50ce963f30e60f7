"""Reruns an amended step and the later steps with their recorded dice. It stores nothing."""

from typing import cast

from msgspec.structs import replace

from ...common.errors import Refused
from ...events.commands import Amend, Answer, Note, Start, TimelineCommand
from ...events.steps import Step
from ...rulesets.contract import Ruleset
from ...rulesets.handlers.dispatcher import run_command
from ..decider import (
    AggregateState,
    OpenAction,
    apply_step,
    decide_events,
    group_by_action,
    resume_action,
)
from ..history import FightHistory
from ..inputs.providers import (
    InvalidAnswerError,
    LiveInputProvider,
    filter_input_events,
    format_input,
    is_manual_input,
)
from ..inputs.seeded_roller import SeededRoller
from .input_provider import RecordedInputProvider


class StepNowIllegal(Refused):
    """A later step cannot follow the amended one."""

    code = "step_now_illegal"

    def __init__(self, step: int, reason: Refused) -> None:
        message = f"step {step} would become illegal ({reason})"
        super().__init__(message, step=step, reason_code=reason.code)
        self.step = step


def find_live_index(history: FightHistory, step_number: int) -> int:
    live_steps, index = history.timeline.live, history.timeline.find_index(step_number)
    if index < len(live_steps) and live_steps[index].step == step_number:
        return index
    message = (
        f"cannot amend step {step_number}: it was undone, or is an undo, redo, amendment or fork"
    )
    raise Refused(message, "step_not_live", step=step_number)


def rewrite_steps(history: FightHistory, amend: Amend) -> tuple[tuple[Step, ...], tuple[int, ...]]:
    """Return the steps that replace those from `amend.step` on, and the numbers of illegal ones.

    New rolls use `history.seed`. In a fork it can differ from the seed in step 1, which is kept.
    """
    ruleset, first_index = history.ruleset, find_live_index(history, amend.step)
    if (first_index == 0) != isinstance(amend.command, Start):
        message = f"cannot amend step {amend.step}: the fight must start in step 1, and only there"
        raise Refused(message, "invalid_start", step=amend.step)
    if isinstance(amend.command, Start):
        amend = replace(amend, command=replace(amend.command, seed=history.start_command.seed))
    roller = history.create_roller()
    new_inputs = LiveInputProvider(roller, amend.answers)
    current = history.compute_state(first_index)
    groups = group_by_action(history.timeline.live[first_index:])
    steps: list[Step] = []
    dropped = list(amend.dropped)
    for group in groups:
        inputs = RecordedInputProvider(
            group, roller, new_inputs, is_last_action=group is groups[-1]
        )
        for step in group:
            is_amended = step.step == amend.step
            if is_amended and amend.command:
                step = replace(step, command=amend.command, author=None)
            elif is_amended and isinstance(step.command, Answer):
                # Its questions are open again, for later steps or `amend.answers` to answer.
                inputs.discard_manual_inputs(step.step)
                is_amended = False
            elif is_amended or step.step in dropped:
                continue
            inputs.step_number = step.step
            try:
                new_step = _rerun_step(ruleset, current, step, inputs, is_amended=is_amended)
            except Refused as refusal:
                if is_amended or isinstance(refusal, InvalidAnswerError):
                    raise
                if not amend.drop_illegal:
                    raise StepNowIllegal(step.step, refusal) from None
                dropped.append(step.step)
                continue
            if new_step is not None:
                steps.append(replace(new_step, amended_in=len(history.steps) + 1, version=None))
                current = apply_step(ruleset, current, new_step)
    new_inputs.validate_all_used()
    return tuple(steps), tuple(dropped)


def _rerun_step(
    ruleset: Ruleset,
    current: AggregateState,
    step: Step,
    inputs: RecordedInputProvider,
    *,
    is_amended: bool,
) -> Step | None:
    """Return `step` with its new events, or None for an answer that is no longer asked for."""
    command, action = cast(TimelineCommand, step.command), current.action
    if isinstance(command, Answer) and action:
        if is_amended:
            inputs.correct_inputs(command.values, action.find_respondent(command.question))
        return _rerun_answer(ruleset, action, step, inputs)
    if isinstance(command, Answer) and not is_amended:
        return None
    if isinstance(command, Answer | Note) or action:
        # No dice are rolled: this is an interjection, or the decider refuses it.
        events = decide_events(ruleset, current, command, SeededRoller(seed=""))
    else:
        events = run_command(ruleset, current.state, command, inputs).events
    return replace(step, events=tuple(events))


def _rerun_answer(
    ruleset: Ruleset, action: OpenAction, step: Step, inputs: RecordedInputProvider
) -> Step | None:
    events = resume_action(ruleset, action, inputs)
    inputs.corrections.validate_all_used()
    if not (manual_inputs := list(filter(is_manual_input, filter_input_events(events)))):
        return None
    who = manual_inputs[0].who
    is_concurrent = any(asked.who == who for asked in action.question.concurrent)
    question_id = action.create_question_id(who) if is_concurrent else None
    command = Answer(tuple(map(format_input, manual_inputs)), question_id)
    return replace(step, command=command, events=tuple(events))
