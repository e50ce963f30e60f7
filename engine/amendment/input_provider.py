"""Supplies an action's recorded rolls and choices when an amendment runs it again."""

from collections.abc import Callable, Iterable, Sequence

from ...events.dice import Dice, RollResult
from ...events.steps import Step
from ...events.vocabulary import Asked, Chose, Rolled
from ...rulesets.state import State
from ...rulesets.table import InputProvider, InputRequired
from ..inputs.providers import (
    InvalidAnswerError,
    LiveInputProvider,
    filter_input_events,
    is_manual_input,
    to_roll_result,
)
from ..inputs.question import format_question
from ..inputs.seeded_roller import SeededRoller


class NeedsAnswer(InvalidAnswerError):
    """The amended fight asks a question that was never asked before."""

    code = "needs_answer"

    def __init__(self, step: int, question: Asked) -> None:
        super().__init__(f"step {step} now needs {format_question(question)}", step=step)
        self.step = step
        self.question = question


class RecordedInputProvider(InputProvider):
    """Matches recorded inputs by roller and purpose, so that none shifts to another roll.

    The order of preference is `corrections`, then the record, then `new_inputs`.
    """

    def __init__(
        self,
        steps: Iterable[Step],
        roller: SeededRoller,
        new_inputs: LiveInputProvider,
        *,
        is_last_action: bool,
    ) -> None:
        self._unused_inputs = [
            (step.step, event) for step in steps for event in filter_input_events(step.events)
        ]
        self._roller = roller
        self._new_inputs = new_inputs
        self._is_last_action = is_last_action
        self.step_number = 0
        """The step being run. Manual input from a later step is not available yet."""
        self.corrections = LiveInputProvider(roller)

    def correct_inputs(self, values: Sequence[str], respondent: str) -> None:
        self.corrections = LiveInputProvider(self._roller, values, respondent)

    def discard_manual_inputs(self, step_number: int) -> None:
        self._unused_inputs = [
            (input_step, event)
            for input_step, event in self._unused_inputs
            if input_step != step_number or not is_manual_input(event)
        ]

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        def is_usable(event: Rolled | Chose) -> bool:
            return isinstance(event, Rolled) and (not event.entered or event.dice == dice.text)

        request = (state, who, purpose, dice, faces_needed)
        is_corrected = bool(self.corrections.values) and state.get_dice_mode(who) == "table"
        recorded = self._pop_recorded(Asked(who, purpose, dice.text), is_usable, is_corrected)
        if is_corrected:
            return self.corrections.roll_dice(*request)
        if not isinstance(recorded, Rolled):
            return self._request_new_input(lambda: self._new_inputs.roll_dice(*request))
        # A roll copied into a fork came from the parent's seed, which `_roller` does not have.
        if recorded.draw is None or recorded.dice == dice.text:
            return to_roll_result(recorded)
        return self._roller.roll_draw(who, purpose, dice, recorded.draw)

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        def is_usable(event: Rolled | Chose) -> bool:
            return isinstance(event, Chose) and event.option in options

        request = (state, who, purpose, options)
        is_corrected = bool(self.corrections.values)
        question = Asked(who, purpose, options=tuple(options))
        recorded = self._pop_recorded(question, is_usable, is_corrected)
        if is_corrected:
            return self.corrections.choose_option(*request)
        if isinstance(recorded, Chose):
            return recorded.option
        return self._request_new_input(lambda: self._new_inputs.choose_option(*request))

    def get_next_respondent(self) -> str | None:
        if self.corrections.values:
            return self.corrections.get_next_respondent()
        current_inputs = (
            event for input_step, event in self._unused_inputs if input_step == self.step_number
        )
        return next((event.who for event in filter(is_manual_input, current_inputs)), None)

    def _pop_recorded(
        self, question: Asked, is_usable: Callable[[Rolled | Chose], bool], is_corrected: bool
    ) -> Rolled | Chose | None:
        for index, (input_step, event) in enumerate(self._unused_inputs):
            if (event.who, event.purpose) == (question.who, question.purpose) and is_usable(event):
                if input_step > self.step_number and is_manual_input(event) and not is_corrected:
                    raise InputRequired(question)
                return self._unused_inputs.pop(index)[1]
        return None

    def _request_new_input[T](self, request: Callable[[], T]) -> T:
        """The fight's last action may be left open, provided that no manual input is lost."""
        try:
            return request()
        except InputRequired as required:
            has_manual_input = any(is_manual_input(event) for _, event in self._unused_inputs)
            if self._is_last_action and not has_manual_input:
                raise
            raise NeedsAnswer(self.step_number, required.question) from None
