from datetime import UTC, datetime

import pytest

from combatlog.events.commands import Amend, Fork, Next, Redo, Undo
from combatlog.events.steps import Step
from combatlog.events.timeline import Timeline
from support.errors import expect_error

NOW = datetime(2025, 6, 1, tzinfo=UTC)
NEXT = Next()


def compute_live_step_numbers(commands):
    """An `Amend` in `commands` drops the step that it names."""
    timeline = Timeline()
    for step_number, command in enumerate(commands, 1):
        first_kept = command.step + 1 if isinstance(command, Amend) else step_number
        rewritten = tuple(step for step in timeline.live if step.step >= first_kept)
        timeline.add_steps([Step(step_number, NOW, command, rewritten=rewritten)])
    return [step.step for step in timeline.live]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([NEXT, NEXT, NEXT, Undo()], [1, 2]),
        ([NEXT, NEXT, NEXT, Undo(), Undo()], [1]),
        ([NEXT, NEXT, NEXT, Undo(2), Redo()], [1, 2]),
        ([NEXT, NEXT, NEXT, Undo(), Undo(), Redo(2)], [1, 2, 3]),
        ([NEXT, NEXT, Undo(), NEXT], [1, 4]),
        ([NEXT, NEXT, NEXT, Amend(2)], [1, 3]),
        ([NEXT, NEXT, NEXT, Amend(3), Undo()], [1, 2, 3]),
        ([NEXT, NEXT, NEXT, Amend(2), NEXT, Undo(3)], [1, 2]),
        ([NEXT, NEXT, NEXT, Amend(2), Undo(2), Redo(2)], [1, 3]),
        ([NEXT, NEXT, NEXT, Fork("b", "a"), Undo()], [1, 2]),
        ([NEXT, NEXT, NEXT, Fork("b", "a", at=2), NEXT], [1, 2, 5]),
    ],
)
def test_undo_redo_amend_and_fork_determine_the_live_steps(commands, expected):
    assert compute_live_step_numbers(commands) == expected


@pytest.mark.parametrize(
    ("commands", "code", "parameters"),
    [
        ([NEXT, Undo()], "nothing_to_undo", {}),
        ([NEXT, NEXT, Undo(2)], "too_few_steps", {"available": 1}),
        ([NEXT, NEXT, Undo(0)], "out_of_range", {}),
        ([NEXT, NEXT, Undo(), NEXT, Redo()], "nothing_to_redo", {}),
        ([NEXT, NEXT, Undo(), Redo(2)], "too_few_steps", {"available": 1}),
    ],
)
def test_undo_and_redo_are_refused_past_either_end(commands, code, parameters):
    with expect_error(code, **parameters):
        compute_live_step_numbers(commands)
