"""Amendments that succeed in any fight, for property tests."""

from combatlog import NeedsAnswer
from combatlog.events.commands import Answer
from combatlog.events.dice import parse


def list_action_steps(fight):
    """Return the live steps that `drop_step` removes. A dropped answer is asked for again."""
    return [step for step in fight.steps()[1:] if not isinstance(step.command, Answer)]


def drop_step(fight, step_number):
    """Drop a step and those that become illegal. New questions get the first option, or all 1s."""
    answers = []
    while True:
        try:
            return fight.amend(step_number, None, answers=answers, drop_illegal=True)
        except NeedsAnswer as error:
            options, dice = error.question.options, error.question.dice
            answers.append(options[0] if options else parse(dice).throw(lambda _: 1).faces)
