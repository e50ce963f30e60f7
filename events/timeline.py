"""Computes the live steps by applying undo, redo, fork and amend commands in order."""

from bisect import bisect_left
from collections.abc import Iterable

from ..common.errors import Refused
from ..common.name_matching import format_count
from .commands import Amend, Fork, Redo, Undo
from .steps import Step

REWRITING_COMMANDS = frozenset([Undo, Redo, Fork, Amend])
"""The commands that change which steps are live."""


class Timeline:
    """`live` has the steps that make up the fight, in order, with amended ones in their new form.

    `undo_stack` has the steps in effect, in which an amendment counts as one.
    """

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.live: list[Step] = []
        self.undo_stack: list[Step] = []
        self.redo_stack: list[Step] = []
        self.fork: Fork | None = None
        self.reseeding_forks: list[Fork] = []
        """The forks with `own_dice`, oldest first. Undo does not remove one."""
        self._replaced_steps: dict[int, list[Step]] = {}
        self.add_steps(steps)

    def add_steps(self, steps: Iterable[Step]) -> None:
        live, undo_stack, redo_stack = self.live, self.undo_stack, self.redo_stack
        for step in steps:
            if type(step.command) in REWRITING_COMMANDS:
                self._apply_rewriting_step(step)
            else:
                live.append(step)
                undo_stack.append(step)
                if redo_stack:
                    redo_stack.clear()

    def validate_command(self, command: Undo | Redo) -> None:
        """Refuse to go past either end of the timeline. Step 1 cannot be undone."""
        is_undo = isinstance(command, Undo)
        verb = "undo" if is_undo else "redo"
        available = len(self.undo_stack) - 1 if is_undo else len(self.redo_stack)
        if command.steps < 1:
            message = f"the number of steps to {verb} must be 1 or more, got {command.steps}"
            raise Refused(message, "out_of_range", steps=command.steps)
        if available < 1:
            reason = "the fight is at its start" if is_undo else "no step has just been undone"
            raise Refused(f"there is nothing to {verb}: {reason}", f"nothing_to_{verb}")
        if command.steps > available:
            message = f"cannot {verb} {command.steps}: only {format_count(available, 'step')} left"
            raise Refused(message, "too_few_steps", available=available)

    def find_index(self, step_number: int) -> int:
        """Return the index in `live` that step `step_number` has, or would have."""
        return bisect_left(self.live, step_number, key=lambda step: step.step)

    def _apply_rewriting_step(self, step: Step) -> None:
        match command := step.command:
            case Undo():
                self.validate_command(command)
                for _ in range(command.steps):
                    self._pop_step()
            case Redo():
                self.validate_command(command)
                for _ in range(command.steps):
                    self._push_step(self.redo_stack.pop())
            case Fork():
                self._apply_fork(command)
            case _:
                self._push_step(step)
                self.redo_stack.clear()

    def _apply_fork(self, fork: Fork) -> None:
        self.fork = fork
        if fork.own_dice:
            self.reseeding_forks.append(fork)
        if fork.at is not None:
            del self.live[self.find_index(fork.at + 1) :]
            self.undo_stack[:] = self.live
            self.redo_stack.clear()
            self._replaced_steps.clear()

    def _push_step(self, step: Step) -> None:
        if isinstance(step.command, Amend):
            start_index = self.find_index(step.command.step)
            self._replaced_steps[step.step] = self.live[start_index:]
            self.live[start_index:] = step.rewritten
        else:
            self.live.append(step)
        self.undo_stack.append(step)

    def _pop_step(self) -> None:
        step = self.undo_stack.pop()
        self.redo_stack.append(step)
        if (replaced_steps := self._replaced_steps.pop(step.step, None)) is None:
            self.live.pop()
        else:
            self.live[len(self.live) - len(step.rewritten) :] = replaced_steps
